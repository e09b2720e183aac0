import {allowText} from '../budget.js';
import {type Datum, fail, isItems, isMapping, kindOf} from '../datum.js';
import {Float} from '../values.js';
import {formatValue} from './format-spec.js';
import {truncate} from './numbers.js';
import {repr, textOf} from './text.js';
import {asEntries, asInteger, asNumber, isInteger} from './types.js';

function convert(value: Datum, type: string): readonly [Datum, string] {
	if ('sra'.includes(type)) {
		return [type === 's' ? textOf(value) : repr(value), 's'];
	}

	if ('diu'.includes(type)) {
		return [isInteger(value) ? value : truncate(asNumber(value)), 'd'];
	}

	if ('xXo'.includes(type)) {
		return [isInteger(value) ? value : asInteger(value), type];
	}

	if (type === 'c') {
		return [typeof value === 'string' ? value : String.fromCodePoint(asInteger(value)), 's'];
	}

	return 'eEfFgG'.includes(type)
		? [new Float(asNumber(value)), type]
		: fail(`Unsupported format character '${type}'`);
}

const conversion =
	/%(?:\((?<key>[^()]*)\))?(?<flags>[-+ #0]*)(?<width>\*|\d*)(?:\.(?<precision>\*|\d*))?[hlL]?(?<type>.?)/gs;
type Conversion = {key?: string; flags: string; width: string; precision?: string; type: string};

/** Python's `text % values`. */
export function percentFormat(text: string, values: Datum): string {
	const waiting = isItems(values) && kindOf(values) === 'tuple' ? [...values] : [values];
	const next = (): Datum =>
		waiting.length > 0 ? waiting.shift()! : fail('Not enough arguments for the format string');
	const size = (written: string) => (written === '*' ? asInteger(next()) : Number(written));
	const named = (key: string): Datum => {
		const entries = asEntries(values);
		return entries.has(key)
			? entries.get(key)!
			: fail(`The format string has no value for '${key}'`);
	};

	let length = 0;
	const result = text.replaceAll(conversion, (whole, ...rest: unknown[]) => {
		if (whole === '%%') {
			return '%';
		}

		const written = rest.at(-1) as Conversion;
		const {key, flags} = written;
		const width = size(written.width);
		const precision = written.precision === undefined ? undefined : size(written.precision);
		const [value, type] = convert(
			key === undefined ? next() : named(key),
			written.type || fail('Incomplete format'),
		);
		const hasZeros = flags.includes('0') && !flags.includes('-') && type !== 's';
		const piece = formatValue(value, {
			fill: hasZeros ? '0' : ' ',
			align: hasZeros ? '=' : flags.includes('-') ? '<' : '>',
			sign: ['+', ' '].find(sign => flags.includes(sign)),
			isAlternate: flags.includes('#'),
			width,
			precision,
			type,
		});
		length += piece.length;
		allowText(length, piece.length);
		return piece;
	});
	const isSubscriptable = isMapping(values) || (isItems(values) && kindOf(values) === 'list');
	return waiting.length > 0 && !isSubscriptable
		? fail('Not all arguments were converted during string formatting')
		: result;
}
