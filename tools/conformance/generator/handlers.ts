import path from 'node:path';
import {when} from './conditions.js';
import type {Draft, Entry, Place} from './draft.js';
import {inheritedKeywords} from './keywords.js';
import {command, someNotify} from './modules.js';
import {tasks} from './tasks.js';

function handler(draft: Draft, name: string, place: Place): Entry {
	const plain = () => {
		draft.targets.push({name, place});
		return {
			...command,
			notify: someNotify(draft, place, 0.3),
			...draft.sometimes(0.3, () => inheritedKeywords(draft)),
		};
	};

	const included = () => ({
		'ansible.builtin.include_tasks': draft.write(
			`handler${draft.number()}.yml`,
			tasks(draft, {...place, depth: 3}, 2),
		),
	});
	const meta = () => ({
		'ansible.builtin.meta': draft.isLockstep
			? draft.dice.pick(['end_host', 'end_batch', 'clear_host_errors'])
			: 'end_host',
	});
	return {
		name,
		when: when(draft, place, 0.12),
		...draft.dice.weighted<Entry>([
			[14, plain],
			[draft.weight('includes', 2), included],
			[draft.weight('meta', 1), meta],
		]),
	};
}

/**
 * Handlers, and the names and topics that notify them. A handler notifies only those made before
 * it, so no chain is endless.
 */
export function handlers(draft: Draft, place: Place): {list: Entry[]; topics: string[]} {
	const topic =
		place.role && draft.dice.chance(0.5) ? `${path.basename(place.role)} changed` : 'services';
	const names: string[] = [];
	const list = draft.dice.times(1, place.role ? 2 : 3, () => {
		const name = `${draft.dice.pick(['Restart', 'Reload', 'Announce'])} ${draft.number()}`;
		const entry = handler(draft, name, {...place, topics: [...names], isHandler: true});
		names.push(name);
		return {...entry, listen: draft.sometimes(0.5, () => topic)};
	});
	const isHeard = list.some(entry => entry.listen);
	const unnamed = draft.sometimes(isHeard ? 0.2 : 0, () => ({...command, listen: topic}));
	// Out of lockstep, each round of results that includes a role adds its handlers once more.
	const isRace = place.role !== undefined && !draft.isLockstep;
	const all = unnamed && !isRace ? [...list, unnamed] : list;
	const plain = isHeard ? [...names, topic] : names;
	const withRole = (name: string) => `${path.basename(place.role!)} : ${name}`;
	const qualified = draft.sometimes(place.role ? 0.4 : 0, () => plain.map(name => withRole(name)));
	// Mostly a handler stands before those that it notifies.
	return {
		list: draft.dice.chance(0.7) ? all.toReversed() : draft.dice.shuffle(all),
		topics: [...plain, ...(qualified ?? [])],
	};
}
