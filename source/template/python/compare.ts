import {spend} from '../budget.js';
import {
	type Datum,
	type Entries,
	type Items,
	fail,
	isEntries,
	isItems,
	isMapping,
	kindOf,
	present,
	refuse,
	UnknownUsed,
} from '../datum.js';
import {openMember} from '../symbolic/members.js';
import {isUnknownDefined, negation} from '../symbolic/operations.js';
import {Float, LazyDict, Template, type Unknown} from '../values.js';
import {Timed} from './time.js';
import {type Numeric, entriesOf, isNumeric, itemsOf, typeOf} from './types.js';

const magnitude = (value: Numeric): number | bigint =>
	value instanceof Float ? value.value : typeof value === 'boolean' ? Number(value) : value;

function order<T extends string | number | bigint>(a: T, b: T): number {
	if (a < b) {
		return -1;
	}

	// Not a number is neither less, more nor the same.
	return a > b ? 1 : a >= b ? 0 : Number.NaN;
}

function equalEntries(a: Entries, b: Entries): boolean {
	spend(a.size);
	return (
		a.size === b.size &&
		[...a].every(([key, member]) => {
			const other = b.get(keyIn(b, key));
			return other !== undefined && areEqual(member, other);
		})
	);
}

function equalItems(a: Items, b: Items): boolean {
	if (a.length !== b.length || kindOf(a) !== kindOf(b)) {
		return false;
	}

	spend(a.length);
	return a.every((item, index) => areEqual(item, b[index]!));
}

/** Python's `==`. */
export function areEqual(a: Datum, b: Datum): boolean {
	if (typeof a === typeof b && typeof a !== 'object') {
		return a === b;
	}

	if (present(a) === present(b)) {
		return true;
	}

	if (isItems(a) && isItems(b)) {
		return equalItems(a, b);
	}

	if (isMapping(a) && isMapping(b)) {
		return equalEntries(entriesOf(a), entriesOf(b));
	}

	if (a instanceof Template && b instanceof Template) {
		return a.source === b.source;
	}

	const areNumbers = isNumeric(a) && isNumeric(b);
	const areTimes = a instanceof Timed && typeOf(a) === typeOf(b);
	return (areNumbers || areTimes) && compare(a, b) === 0;
}

/** Python's `<`, as a sign. */
export function compare(a: Datum, b: Datum): number {
	if (typeof a === 'string' && typeof b === 'string') {
		return order(a, b);
	}

	if (isNumeric(a) && isNumeric(b)) {
		return order(magnitude(a), magnitude(b));
	}

	if (isItems(a) && isItems(b) && kindOf(a) === kindOf(b)) {
		spend(a.length);
		const index = a.findIndex((item, index) => index >= b.length || !areEqual(item, b[index]!));
		return index === -1 || index >= b.length ? a.length - b.length : compare(a[index]!, b[index]!);
	}

	if (a instanceof Timed && b instanceof Timed && a.type === b.type) {
		return order(a.seconds, b.seconds);
	}

	const types = `'${typeOf(present(a))}' and '${typeOf(present(b))}'`;
	return fail(`'<' is not supported between instances of ${types}`);
}

/** The key under which a dict holds `key`, or would: Python takes 1, 1.0 and True for one key. */
export function keyIn(dict: Entries, key: Datum): Datum {
	if (typeof key === 'string' || dict.has(key)) {
		return key;
	}

	const isHashableObject = key === null || key instanceof Float || key instanceof Timed;
	if (typeof present(key) === 'object' && !isHashableObject) {
		fail(`Cannot use '${typeOf(key)}' as a dict key`);
	}

	if (typeof key === 'number') {
		return (key === 0 || key === 1) && dict.has(key === 1) ? key === 1 : key;
	}

	spend(dict.size);
	return [...dict.keys()].find(other => areEqual(other, key)) ?? key;
}

export function dictOf(entries: Iterable<readonly [Datum, Datum]>): Map<Datum, Datum> {
	const dict = new Map<Datum, Datum>();
	for (const [key, value] of entries) {
		dict.set(keyIn(dict, key), value);
	}

	return dict;
}

/**
Where each string first stands in a long list of strings, such as a group. It is built when a list
is searched a second time.
*/
const positions = new WeakMap<Items, ReadonlyMap<Datum, number> | 'searched once' | 'mixed'>();

export function forgetPositions(items: Items): void {
	positions.delete(items);
}

function positionsIn(items: Items): ReadonlyMap<Datum, number> | undefined {
	let known = positions.get(items);
	if (known === undefined) {
		positions.set(items, 'searched once');
	} else if (known === 'searched once') {
		const isText = items.every(item => typeof item === 'string');
		known = isText
			? new Map(items.map((item, index) => [item, index] as const).reverse())
			: 'mixed';
		positions.set(items, known);
	}

	return typeof known === 'object' ? known : undefined;
}

/** The index of the first equal item, or -1. */
export function indexIn(items: Items, wanted: Datum): number {
	const known = items.length > 32 && typeof wanted === 'string' ? positionsIn(items) : undefined;
	if (known) {
		return known.get(wanted) ?? -1;
	}

	spend(items.length / 8);
	return items.findIndex(item => areEqual(item, wanted));
}

function listContains(items: Items, wanted: Datum): boolean {
	try {
		return indexIn(items, wanted) !== -1;
	} catch (error) {
		// A known item further on settles it.
		if (error instanceof UnknownUsed && typeof wanted !== 'object' && items.includes(wanted)) {
			return true;
		}

		throw error;
	}
}

/** Python's `in`. */
export function contains(container: Datum, wanted: Datum): boolean | Unknown {
	if (typeof container === 'string') {
		spend(container.length / 32);
		return typeof wanted === 'string'
			? container.includes(wanted)
			: refuse(wanted, `'in <string>' requires a string on its left, not '${typeOf(wanted)}'`);
	}

	if (container instanceof LazyDict) {
		return typeof present(wanted) === 'string' && container.get(wanted as string) !== undefined;
	}

	if (isEntries(container)) {
		if (container.has(keyIn(container, wanted))) {
			return true;
		}

		const member = openMember(container, wanted);
		return member ? isUnknownDefined(member) : false;
	}

	return listContains(itemsOf(container), wanted);
}

export const comparisons = {
	'==': areEqual,
	'!=': (a, b) => !areEqual(a, b),
	'<': (a, b) => compare(a, b) < 0,
	'<=': (a, b) => compare(a, b) <= 0,
	'>': (a, b) => compare(a, b) > 0,
	'>=': (a, b) => compare(a, b) >= 0,
	in: (a, b) => contains(b, a),
	'not in': (a, b) => negation(contains(b, a)),
} satisfies Record<string, (a: Datum, b: Datum) => boolean | Unknown>;
