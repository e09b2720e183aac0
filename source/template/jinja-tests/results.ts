import {type Datum, isEntries, isItems, isMapping, refuse} from '../datum.js';
import {findMember} from '../python/member.js';
import {isTruthy} from '../python/types.js';
import {type Builtins, aliases, define} from '../signature.js';

/**
The engine decides these flags itself, so one that an open result lacks is absent, not unknown.
*/
function flagOf(result: Datum, name: string): boolean | undefined {
	if (!isMapping(result)) {
		refuse(result, `The '${name}' test expects a dictionary`);
	}

	const flag = isEntries(result) ? result.get(name) : findMember(result, name);
	return flag === undefined ? undefined : isTruthy(flag);
}

function hasChanged(result: Datum): boolean {
	const items = isEntries(result) ? result.get('results') : undefined;
	return (
		flagOf(result, 'changed') ??
		(isItems(items) && items.some(item => isMapping(item) && flagOf(item, 'changed')))
	);
}

const whenFlag = (name: string, wanted: boolean, otherwise = false) =>
	define('', (result: Datum) => (flagOf(result, name) ?? otherwise) === wanted, 'arguments');

export const resultTests: Builtins = {
	...aliases('failed failure', whenFlag('failed', true)),
	...aliases('succeeded success successful', whenFlag('failed', false)),
	...aliases('changed change', define('', hasChanged, 'arguments')),
	...aliases('skipped skip', whenFlag('skipped', true)),
	unreachable: whenFlag('unreachable', true),
	reachable: whenFlag('unreachable', false),
	timedout: whenFlag('timedout', true),
	started: whenFlag('started', true, true),
	finished: whenFlag('finished', true, true),
};
