import {
	type Datum,
	type Entries,
	type Items,
	Instance,
	Undefined,
	PartlyUnknown,
	isContainer,
	isItems,
	kindOf,
} from './datum.js';
import {changesInPlace, isOwned} from './render-state.js';
import {Timed} from './python/time.js';
import {Template} from './values.js';

type JoinListener = (joined: Items, first: Items, second: Items) => void;

const joinListeners: JoinListener[] = [];

/**
Lets every deep search carry its answer over to a list that was made by adding to another. A list
that grows by one item at a time is then not searched again from its start.
*/
export function noteJoin(joined: Items, first: Items, second: Items): void {
	// A template that changes containers in place may yet change a member.
	if (kindOf(joined) === 'list' && !changesInPlace()) {
		for (const listener of joinListeners) {
			listener(joined, first, second);
		}
	}
}

/**
A deep search that caches its answer for each container that took `worthKeeping` steps. Smaller ones
are quicker to walk again.
*/
export function deepSearch<Found extends Datum>(
	matches: (value: Datum) => Found | undefined,
	worthKeeping = 64,
): (value: Datum) => Found | undefined {
	const verdicts = new WeakMap<Items | Entries, Found | undefined | false>();
	let steps = 0;

	function search(value: Datum): Found | undefined {
		steps++;
		if (typeof value !== 'object' || value === null) {
			return undefined;
		}

		const match = matches(value);
		if (match !== undefined || !isContainer(value)) {
			return match;
		}

		const verdict = verdicts.get(value);
		if (verdict !== undefined) {
			return verdict === false ? undefined : verdict;
		}

		const before = steps;
		let found: Found | undefined;
		for (const member of isItems(value) ? value : value.values()) {
			found = search(member);
			if (found !== undefined) {
				break;
			}
		}

		if (steps - before >= worthKeeping && !isOwned(value)) {
			verdicts.set(value, found ?? false);
		}

		return found;
	}

	joinListeners.push((joined, first, second) => {
		const verdict = verdicts.get(first);
		if (verdict !== undefined) {
			verdicts.set(joined, verdict === false ? (search(second) ?? false) : verdict);
		}
	});
	return search;
}

export const findTemplate = deepSearch(
	value => (value instanceof Template ? value : undefined),
	12,
);

/** Finds what cannot be handed out of a template as it is. */
export const findUnfinished = deepSearch(value => {
	const isUnfinished = isItems(value)
		? kindOf(value) !== 'list'
		: value instanceof Template ||
			value instanceof Undefined ||
			(value instanceof Instance && !(value instanceof Timed)) ||
			value instanceof PartlyUnknown;
	return isUnfinished ? value : undefined;
});
