import {allowText, repeatText} from '../budget.js';
import {type Datum, fail} from '../datum.js';
import {Float} from '../values.js';
import {fixedText} from './numbers.js';
import {floatText, padExponent, textOf} from './text.js';
import {type Numeric, characters, isNumeric, numberOf, typeOf} from './types.js';

/** Python's format specification, which `%` and `str.format` both come down to. */
export type Specification = {
	readonly fill?: string;
	readonly align?: string;
	readonly sign?: string;
	readonly isAlternate?: boolean;
	readonly width: number;
	readonly grouping?: string;
	readonly precision?: number;
	readonly type: string;
};

export function pad(text: string, width: number, align: string, fill = ' '): string {
	const room = width - characters(text).length;
	const before = align === '<' ? 0 : align === '^' ? Math.floor(room / 2) : room;
	return repeatText(fill, before) + text + repeatText(fill, room - before);
}

function generalText(value: number, precision: number): string {
	const [mantissa = '', exponentText] = value.toExponential(precision - 1).split('e');
	const exponent = Number(exponentText);
	const trim = (digits: string) => (digits.includes('.') ? digits.replace(/\.?0*$/, '') : digits);
	return exponent < -4 || exponent >= precision
		? padExponent(`${trim(mantissa)}e${exponentText}`)
		: trim(fixedText(value, precision - 1 - exponent));
}

function realDigits(size: number, {type, precision}: Specification): string {
	if (!Number.isFinite(size) || (type === '' && precision === undefined)) {
		return floatText(size);
	}

	const places = Math.min(precision ?? 6, 99);
	switch (type.toLowerCase()) {
		case 'f': {
			return fixedText(size, places);
		}

		case '%': {
			return `${fixedText(size * 100, places)}%`;
		}

		case 'e': {
			return padExponent(size.toExponential(places));
		}

		default: {
			if (type === '') {
				return generalText(size, places || 1).replace(/^\d+$/, '$&.0');
			}

			return /^[gn]$/i.test(type)
				? generalText(size, places || 1)
				: fail(`Unknown format code '${type}' for a float`);
		}
	}
}

const radixes = new Map([
	['', 10],
	['d', 10],
	['n', 10],
	['x', 16],
	['X', 16],
	['o', 8],
	['b', 2],
]);

function formatNumber(value: Numeric, specification: Specification): string {
	const {type, width, grouping, align = '>', fill} = specification;
	const radix = value instanceof Float ? undefined : radixes.get(type);
	let digits =
		radix && !(value instanceof Float)
			? BigInt(value)
					.toString(radix)
					.replace('-', '')
					.padStart(specification.precision ?? 0, '0')
			: realDigits(Math.abs(numberOf(value)), specification);
	if (grouping) {
		digits = digits.replace(/^\d+/, whole => whole.replaceAll(/\B(?=(?:\d{3})+$)/g, grouping));
	}

	const sign = numberOf(value) < 0 ? '-' : (specification.sign ?? '').replace('-', '');
	const prefix = sign + (specification.isAlternate && radix && radix !== 10 ? `0${type}` : '');
	digits = /[A-Z]/.test(type) ? digits.toUpperCase() : digits;
	return align === '='
		? prefix + pad(digits, width - prefix.length, '>', fill)
		: pad(prefix + digits, width, align, fill);
}

export function formatValue(value: Datum, specification: Specification): string {
	const {type, width, precision, align = '<', fill} = specification;
	allowText(Math.max(width, precision ?? 0));
	if (isNumeric(value) && type !== 's') {
		return formatNumber(value, specification);
	}

	const text = textOf(value);
	if (typeof value !== 'string' || (type !== '' && type !== 's')) {
		fail(`Unknown format code '${type}' for an object of type '${typeOf(value)}'`);
	}

	return pad(
		precision === undefined ? text : [...text].slice(0, precision).join(''),
		width,
		align,
		fill,
	);
}
