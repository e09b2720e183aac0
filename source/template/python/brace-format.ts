import {allowText} from '../budget.js';
import {type Datum, type Items, type Keywords, fail} from '../datum.js';
import {formatValue} from './format-spec.js';
import {memberAt} from './member.js';
import {repr, textOf} from './text.js';

const specification = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([a-zA-Z%]?)$/su;

function formatWith(value: Datum, written: string): string {
	if (written === '') {
		return textOf(value);
	}

	const [, fill, align, sign, hash, zero, width, grouping, precision, type = ''] =
		specification.exec(written) ?? fail(`Invalid format specifier '${written}'`);
	return formatValue(value, {
		fill: fill ?? zero,
		align: align ?? (zero && typeof value !== 'string' ? '=' : undefined),
		sign,
		isAlternate: hash !== undefined,
		width: Number(width),
		grouping,
		precision: precision === undefined ? undefined : Number(precision),
		type,
	});
}

const replacement = /{{|}}|{([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|{[^{}]*})*))?}|[{}]/g;

/** Python's `str.format`. */
export function braceFormat(text: string, positional: Items, named: Keywords): string {
	let automatic = 0;
	let length = 0;

	function valueOf(field: string): Datum {
		const [first = '', ...path] = field.replaceAll(']', '').split(/[.[]/);
		const value = /^\d*$/.test(first)
			? positional[first === '' ? automatic++ : Number(first)]
			: named.get(first);
		return value === undefined
			? fail(`format() has no value for '{${field}}'`)
			: memberAt(
					value,
					path.map(key => (/^\d+$/.test(key) ? Number(key) : key)),
				);
	}

	const expand = (source: string): string =>
		source.replaceAll(
			replacement,
			(whole, field?: string, conversion?: string, written?: string) => {
				if (field === undefined) {
					return whole.length === 2
						? whole[0]!
						: fail(`Single '${whole}' encountered in a format string`);
				}

				const value = valueOf(field);
				const piece = formatWith(
					conversion ? (conversion === 's' ? textOf : repr)(value) : value,
					expand(written ?? ''),
				);
				length += piece.length;
				allowText(length, piece.length);
				return piece;
			},
		);
	return expand(text);
}
