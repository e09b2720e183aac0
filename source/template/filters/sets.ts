import {type Datum, type Items, present} from '../datum.js';
import {indexIn} from '../python/compare.js';
import {isNumeric, numberOf} from '../python/types.js';

/** A set by Python's equality. Strings and numbers are hashed, and anything else is searched for. */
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

/** Ansible leaves the order of a set operation to Python's hashing. Here it is the order of the operands. */
export function filterBy(items: Items, others: Items, isWanted: boolean): Items {
	const set = new ValueSet(others);
	return unique(items.filter(item => set.has(item) === isWanted));
}
