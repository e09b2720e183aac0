import {type Datum, type Items, present} from '../datum.js';
import {indexIn} from '../python/compare.js';
import {isNumeric, numberOf} from '../python/types.js';

/**
A set by Python's equality. Strings and numbers are hashed, and anything else is searched for.
*/
class ValueSet {
	private readonly hashed = new Set<string | number>();
	private readonly others: Datum[] = [];

	constructor(items: Items = []) {
		for (const item of items) {
			this.add(item);
		}
	}

	has(item: Datum): boolean {
		const hash = hashOf(item);
		return hash === undefined ? indexIn(this.others, item) !== -1 : this.hashed.has(hash);
	}

	/** Whether the item is new. */
	add(item: Datum): boolean {
		const hash = hashOf(item);
		const isNew = !this.has(item);
		if (hash !== undefined) {
			this.hashed.add(hash);
		} else if (isNew) {
			this.others.push(item);
		}

		return isNew;
	}
}

function hashOf(item: Datum): string | number | undefined {
	if (typeof present(item) === 'string') {
		return item as string;
	}

	return isNumeric(item) ? numberOf(item) : undefined;
}

export function unique(items: Items, keyOf: (item: Datum) => Datum = item => item): Items {
	const seen = new ValueSet();
	return items.filter(item => seen.add(keyOf(item)));
}

/**
A set operation gives the order of a Python set. Ints come by their place in its table, which grows
fourfold. Strings come in a new order with each run, so theirs is kept.
*/
export function inSetOrder(items: Items): Items {
	if (!items.every(item => typeof item === 'number')) {
		return items;
	}

	let size = 8;
	while (items.length * 5 >= (size - 1) * 3) {
		size *= 4;
	}

	const placeOf = (item: number) => ((item % size) + size) % size;
	return items.toSorted((a, b) => placeOf(a) - placeOf(b));
}

export function filterBy(items: Items, others: Items, isWanted: boolean): Items {
	const set = new ValueSet(others);
	return unique(items.filter(item => set.has(item) === isWanted));
}
