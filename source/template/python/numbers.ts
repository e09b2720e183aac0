import {LimitError, limits} from '../../base/limits.js';
import {type Datum, fail} from '../datum.js';
import {Float} from '../values.js';
import {integer, isNumeric, numberOf} from './types.js';

/** Python itself refuses to read or print an int with more digits. */
export function allowDigits(digits: number): void {
	if (digits > limits.digits) {
		throw new LimitError(`The template makes a number of more than ${limits.digits} digits.`);
	}
}

const prefixBases = new Map([
	['0x', 16],
	['0o', 8],
	['0b', 2],
]);

/** Python's `int(text, base)`. With base 0, the prefix decides. */
export function parseInteger(text: string, base = 10): number | bigint | undefined {
	if (base === 10 && /^\d{1,15}$/.test(text)) {
		return Number(text);
	}

	const [, sign, unsigned = ''] = /^([+-]?)(\w+)$/.exec(text.trim().toLowerCase()) ?? [];
	const prefixBase = prefixBases.get(unsigned.slice(0, 2));
	const hasPrefix = prefixBase !== undefined && (base === 0 || base === prefixBase);
	const radix = hasPrefix ? prefixBase : base || 10;
	const digits = hasPrefix ? unsigned.slice(2).replace(/^_/, '') : unsigned;
	if (digits.length > limits.digits || !/^[a-z\d]+(?:_[a-z\d]+)*$/.test(digits)) {
		return undefined;
	}

	let total = 0n;
	for (const character of digits.replaceAll('_', '')) {
		const digit = Number.parseInt(character, radix);
		if (Number.isNaN(digit)) {
			return undefined;
		}

		total = total * BigInt(radix) + BigInt(digit);
	}

	return integer(sign === '-' ? -total : total);
}

/** Python's `float(value)`. */
export function parseReal(value: Datum): number | undefined {
	if (typeof value !== 'string') {
		return isNumeric(value) ? numberOf(value) : undefined;
	}

	const text = value
		.trim()
		.toLowerCase()
		.replaceAll(/(?<=\d)_(?=\d)/g, '');
	if (/^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$|^[+-]?nan$/.test(text)) {
		return Number(text);
	}

	return /^[+-]?inf(?:inity)?$/.test(text) ? Number(text.replace(/inf.*/, 'Infinity')) : undefined;
}

export function truncate(value: number): number | bigint {
	return Number.isFinite(value)
		? integer(BigInt(Math.trunc(value)))
		: fail('Cannot convert infinity or NaN to an integer');
}

/** As `toFixed`, but a tie goes to the even digit, and large numbers get no exponent. */
export function fixedText(value: number, places: number): string {
	const digits = Math.min(places, 99);
	if (Math.abs(value) >= 1e21) {
		return `${BigInt(value)}${digits > 0 ? '.' : ''}${'0'.repeat(digits)}`;
	}

	const exact = value.toFixed(100);
	const cut = exact.indexOf('.') + 1 + digits;
	const kept = exact.slice(0, cut).replace(/\.$/, '');
	return /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(kept) ? kept : value.toFixed(digits);
}

export function roundHalfEven(value: number, places = 0): number {
	if (!Number.isFinite(value)) {
		return value;
	}

	const unit = 10 ** Math.min(-places, 308);
	return places >= 0 ? Number(fixedText(value, places)) : roundHalfEven(value / unit) * unit;
}

export const floatOrInteger = (value: number, isFloat: boolean): Datum =>
	isFloat ? new Float(value) : truncate(value);
