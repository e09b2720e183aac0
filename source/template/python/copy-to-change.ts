import {spend} from '../budget.js';
import {type Datum, type Entries, type Items, isContainer, isItems, sameKind} from '../datum.js';
import {currentFrame, isOwned} from '../render-state.js';
import {mapMembers, sizeOf} from '../lazy.js';
import {forgetPositions} from './compare.js';

function copy(container: Items | Entries, copyMember: (member: Datum) => Datum): Items | Entries {
	spend(sizeOf(container) + 1);
	const result = mapMembers(container, copyMember);
	return isItems(container) ? sameKind(container, result as Datum[]) : result;
}

/**
A deep copy that the current template may change in place, so that `list.append(x)` never reaches a
stored value.
*/
export function own(value: Datum): Datum {
	const {owned} = currentFrame();
	if (!owned || !isContainer(value) || owned.has(value)) {
		return value;
	}

	const result = copy(value, own);
	owned.add(result);
	return result;
}

/** A copy that later changes to the value do not reach. */
export const snapshot = (value: Datum): Datum =>
	isContainer(value) && isOwned(value) ? copy(value, snapshot) : value;

export function changeableList(items: Items): Datum[] {
	forgetPositions(items);
	return (isOwned(items) ? items : copy(items, own)) as Datum[];
}

export const changeableDict = (entries: Entries) =>
	(isOwned(entries) ? entries : copy(entries, own)) as Map<Datum, Datum>;
