import {allowItems, spend} from '../budget.js';
import {
	type Datum,
	type Entries,
	type Items,
	Instance,
	Undefined,
	UnknownUsed,
	isEntries,
	isItems,
	kindOf,
	nothing,
	present,
	refuse,
} from '../datum.js';
import {lazyEntries} from '../lazy.js';
import {Float, LazyDict, OpenDict} from '../values.js';

export type Numeric = boolean | number | bigint | Float;

export const isInteger = (value: Datum): value is number | bigint =>
	typeof value === 'number' || typeof value === 'bigint';
export const isNumeric = (value: Datum): value is Numeric =>
	isInteger(value) || typeof value === 'boolean' || value instanceof Float;
export const numberOf = (value: Numeric): number =>
	value instanceof Float ? value.value : Number(value);

/** A Python int is a JavaScript number where that is exact, and otherwise a bigint. */
export const integer = (value: bigint): number | bigint =>
	Number.isSafeInteger(Number(value)) ? Number(value) : value;

export function typeOf(value: Datum): string {
	if (typeof value !== 'object') {
		return typeof value === 'string' ? 'str' : typeof value === 'boolean' ? 'bool' : 'int';
	}

	if (isItems(value)) {
		return kindOf(value);
	}

	if (value instanceof Instance) {
		return value.type;
	}

	if (value instanceof Undefined) {
		return 'UndefinedMarker';
	}

	return value === null ? 'NoneType' : value instanceof Float ? 'float' : 'dict';
}

export const expected = (what: string, value: Datum): never =>
	refuse(value, `Expected ${what}, not '${typeOf(value)}'`);

export const asString = (value: Datum): string =>
	typeof value === 'string' ? value : expected('a string', value);
export const asNumber = (value: Datum): number =>
	isNumeric(value) ? numberOf(value) : expected('a number', value);
export const asInteger = (value: Datum): number =>
	typeof value === 'number' || typeof value === 'boolean'
		? Number(value)
		: expected('an integer of at most 53 bits', value);
export const expectList = (value: Datum): Items =>
	isItems(value) ? value : expected('a list', value);

/** All the entries of a dict. Those of an open dict are unknown. */
export function entriesOf(value: Datum): Entries {
	if (value instanceof OpenDict) {
		throw new UnknownUsed(value.rest);
	}

	if (value instanceof LazyDict) {
		return lazyEntries(value);
	}

	return isEntries(value) ? value : expected('a dictionary', value);
}

/** As `entriesOf`, for an operation that reads each value. */
export function asEntries(value: Datum): Entries {
	const entries = entriesOf(value);
	spend(entries.size);
	for (const member of entries.values()) {
		if (member instanceof Undefined) {
			throw member.toError();
		}
	}

	return entries;
}

const surrogates = /[\uD800-\uDFFF]/;

/** A string that can be indexed by code point, as Python's are. */
export const characters = (text: string): string | string[] =>
	surrogates.test(text) ? [...text] : text;

/** What a `for` would go through, without the cost of going through it. */
export function itemsOf(value: Datum): Items {
	if (isItems(value)) {
		return value;
	}

	if (typeof value === 'string') {
		allowItems(value.length);
		return [...value];
	}

	if (value instanceof LazyDict || isEntries(value)) {
		const keys = [...(value instanceof LazyDict ? value : entriesOf(value)).keys()];
		spend(keys.length);
		return keys;
	}

	return value === nothing ? [] : refuse(value, `'${typeOf(value)}' object is not iterable`);
}

export function iterate(value: Datum): Items {
	const items = itemsOf(value);
	spend(items.length);
	return items;
}

export function lengthOf(value: Datum): number {
	if (typeof value === 'string') {
		spend(value.length / 32);
		return characters(value).length;
	}

	return isEntries(value) ? entriesOf(value).size : itemsOf(value).length;
}

export function isTruthy(value: Datum): boolean {
	if (typeof value !== 'object' || value === null) {
		return Boolean(value);
	}

	if (isItems(value)) {
		return value.length > 0;
	}

	if (isEntries(value)) {
		return value.size > 0 || lengthOf(value) > 0;
	}

	if (value instanceof LazyDict) {
		return !value.keys()[Symbol.iterator]().next().done;
	}

	return value instanceof Float ? value.value !== 0 : present(value) !== nothing;
}
