import {allowItems, allowText, repeatText} from '../budget.js';
import {type Datum, fail, isItems, kindOf, present, sameKind} from '../datum.js';
import {noteJoin} from '../deep-search.js';
import {Float} from '../values.js';
import {allowDigits} from './numbers.js';
import {percentFormat} from './percent-format.js';
import {Timed} from './time.js';
import {expected, integer, isInteger, isNumeric, numberOf, typeOf} from './types.js';

export type Operation = (a: Datum, b: Datum) => Datum;

type Rules = {
	readonly real: (a: number, b: number) => number;
	/** Undefined where the result is a float. */
	readonly whole: (a: bigint, b: bigint) => bigint | undefined;
	readonly other?: (a: Datum, b: Datum) => Datum | undefined;
};

function operation(symbol: string, {real, whole, other}: Rules): Operation {
	const keepsIntegers = symbol !== '/' && symbol !== '**';
	return (a, b) => {
		if (keepsIntegers && typeof a === 'number' && typeof b === 'number') {
			const result = real(a, b);
			if (Number.isSafeInteger(result)) {
				// Adding zero turns -0 into 0.
				return result + 0;
			}
		}

		if (isNumeric(a) && isNumeric(b)) {
			const exact =
				a instanceof Float || b instanceof Float ? undefined : whole(BigInt(a), BigInt(b));
			return exact === undefined ? new Float(real(numberOf(a), numberOf(b))) : integer(exact);
		}

		return (
			other?.(a, b) ??
			fail(
				`Unsupported operand types for ${symbol}: ` +
					`'${typeOf(present(a))}' and '${typeOf(present(b))}'`,
			)
		);
	};
}

const divisor = <T extends number | bigint>(value: T): T =>
	Number(value) === 0 ? fail('Division by zero') : value;
const digitsOf = (value: bigint): number => value.toString().length;
const wholeModulo = (a: bigint, b: bigint): bigint => ((a % divisor(b)) + b) % b;

function concatenate(a: Datum, b: Datum): Datum | undefined {
	if (typeof a === 'string' && typeof b === 'string') {
		allowText(a.length + b.length);
		return a + b;
	}

	if (isItems(a) && isItems(b) && kindOf(a) === kindOf(b) && kindOf(a) !== 'range') {
		allowItems(a.length + b.length);
		// eslint-disable-next-line unicorn/prefer-spread -- `concat` copies a long list in one go.
		const joined = sameKind(a, a.concat(b));
		noteJoin(joined, a, b);
		return joined;
	}

	return a instanceof Timed ? a.plus(b, 1) : undefined;
}

function repeat(sequence: Datum, times: Datum): Datum | undefined {
	if (!isInteger(times) && typeof times !== 'boolean') {
		return undefined;
	}

	if (!isItems(sequence) || kindOf(sequence) === 'range') {
		return typeof sequence === 'string' ? repeatText(sequence, Number(times)) : undefined;
	}

	const length = sequence.length * Math.max(0, Number(times));
	allowItems(length);
	return sameKind(
		sequence,
		Array.from({length}, (_, index) => sequence[index % sequence.length]!),
	);
}

export const arithmetic = {
	'+': operation('+', {real: (a, b) => a + b, whole: (a, b) => a + b, other: concatenate}),
	'-': operation('-', {
		real: (a, b) => a - b,
		whole: (a, b) => a - b,
		other: (a, b) => (a instanceof Timed ? a.plus(b, -1) : undefined),
	}),
	'*': operation('*', {
		real: (a, b) => a * b,
		whole(a, b) {
			allowDigits(digitsOf(a) + digitsOf(b));
			return a * b;
		},
		other: (a, b) => repeat(a, b) ?? repeat(b, a),
	}),
	'/': operation('/', {real: (a, b) => a / divisor(b), whole: () => undefined}),
	'//': operation('//', {
		real: (a, b) => Math.floor(a / divisor(b)),
		whole: (a, b) => (a - wholeModulo(a, b)) / b,
	}),
	'%': operation('%', {
		real(a, b) {
			const remainder = a % divisor(b);
			return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
		},
		whole: wholeModulo,
		other: (a, b) => (typeof a === 'string' ? percentFormat(a, b) : undefined),
	}),
	'**': operation('**', {
		real: (a, b) => (b < 0 ? divisor(a) : a) ** b,
		whole(a, b) {
			if (b < 0n) {
				return undefined;
			}

			allowDigits(Math.log10(Math.abs(Number(a))) * Number(b));
			return a ** b;
		},
	}),
} satisfies Record<string, Operation>;

export function negate(value: Datum): Datum {
	if (value instanceof Float) {
		return new Float(-value.value);
	}

	return isNumeric(value) ? arithmetic['-'](0, value) : expected('a number', value);
}
