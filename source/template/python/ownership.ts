import {spend} from '../budget.js';
import {
	type Datum, type Entries, type Items, isContainer, isItems, kindOf, tuple,
} from '../datum.js';
import {currentFrame} from '../frame.js';
import {emptyLike} from '../lazy.js';
import {forgetPositions} from './compare.js';

/** A deep copy that the current template may change in place, so that `list.append(x)` never reaches a stored value. */
export function own(value: Datum): Datum {
	const {owned} = currentFrame();
	if (!owned || !isContainer(value) || owned.has(value)) {
		return value;
	}

	const copy = isItems(value) ? ownItems(value) : ownEntries(value);
	owned.add(copy);
	return copy;
}

function ownItems(items: Items): Items {
	spend(items.length + 1);
	const copy = items.map(item => own(item));
	return kindOf(items) === 'tuple' ? tuple(copy) : copy;
}

function ownEntries(entries: Entries): Entries {
	spend(entries.size + 1);
	const copy = emptyLike(entries);
	for (const [key, member] of entries) {
		copy.set(key, own(member));
	}

	return copy;
}

export function changeableList(items: Items): Datum[] {
	forgetPositions(items);
	return (currentFrame().owned?.has(items) ? items : ownItems(items)) as Datum[];
}

export const changeableDict = (entries: Entries) => (currentFrame().owned?.has(entries) ? entries : ownEntries(entries)) as Map<Datum, Datum>;
