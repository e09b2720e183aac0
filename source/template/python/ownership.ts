import {spend} from '../budget.js';
import {
	type Datum, type Entries, type Items, isContainer, isItems, kindOf, tuple,
} from '../datum.js';
import {currentFrame, isOwned} from '../frame.js';
import {emptyLike} from '../lazy.js';
import {forgetPositions} from './compare.js';

function copy(container: Items | Entries, copyMember: (member: Datum) => Datum): Items | Entries {
	if (isItems(container)) {
		spend(container.length + 1);
		const items = container.map(item => copyMember(item));
		return kindOf(container) === 'tuple' ? tuple(items) : items;
	}

	spend(container.size + 1);
	const entries = emptyLike(container);
	for (const [key, member] of container) {
		entries.set(key, copyMember(member));
	}

	return entries;
}

/** A deep copy that the current template may change in place, so that `list.append(x)` never reaches a stored value. */
export function own(value: Datum): Datum {
	const {owned} = currentFrame();
	if (!owned || !isContainer(value) || owned.has(value)) {
		return value;
	}

	const result = copy(value, own);
	owned.add(result);
	return result;
}

/** The value as it is now, whatever is done to it later. */
export const snapshot = (value: Datum): Datum => isContainer(value) && isOwned(value) ? copy(value, snapshot) : value;

export function changeableList(items: Items): Datum[] {
	forgetPositions(items);
	return (isOwned(items) ? items : copy(items, own)) as Datum[];
}

export const changeableDict = (entries: Entries) => (isOwned(entries) ? entries : copy(entries, own)) as Map<Datum, Datum>;
