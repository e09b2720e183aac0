import {when} from './conditions.js';
import type {Draft, Entry, Place} from './draft.js';
import {inheritedKeywords, tags, tier} from './keywords.js';
import {moduleTask, someNotify, variableProbe} from './modules.js';
import {roleTask, taskFile} from './reuse.js';
import {unknownTasks} from './unknowns.js';

const deepest = 4;

const mayEndRole = ({release}: Draft, {role, isHandler}: Place) =>
	release.has('endRole') && role !== undefined && !isHandler;

export function metaVerbsFor(draft: Draft, place: Place): string[] {
	return [
		'end_host',
		...(draft.isLockstep
			? ['end_batch', 'end_play', 'clear_host_errors', 'clear_host_errors']
			: []),
		...(mayEndRole(draft, place) ? ['end_role', 'end_role'] : []),
		...(draft.has('handlers') && !place.isHandler ? ['flush_handlers'] : []),
	];
}

function meta(draft: Draft, place: Place, verb: string): Entry {
	return {
		name: `Meta ${verb}`,
		'ansible.builtin.meta': verb,
		when: when(draft, place, verb.startsWith('end_') ? 0.85 : 0.2),
		tags: tags(draft, 0.3),
	};
}

/** `first` opens its body and `last` closes its always, as a drain step and a return step do. */
export function block(
	draft: Draft,
	place: Place,
	{first = [], last = []}: {first?: Entry[]; last?: Entry[]} = {},
): Entry {
	const inner = {...place, depth: place.depth + 1};
	const keywords = {
		when: when(draft, place, 0.1),
		notify: someNotify(draft, place, 0.05),
		vars: tier(draft, 0.3),
		...(draft.dice.chance(0.6) ? inheritedKeywords(draft, {fatalOdds: 0.35}) : {}),
	};
	const body = [...first, ...tasks(draft, inner, 3)];
	const rescue = draft.sometimes(0.5, () => tasks(draft, {...inner, isRescue: true}, 2));
	const always = [
		...(draft.sometimes(last.length > 0 ? 0.2 : 0.5, () =>
			tasks(draft, {...inner, isAlways: true}, 2),
		) ?? []),
		...last,
	];
	return {
		...keywords,
		block: body,
		rescue,
		always: always.length > 0 ? always : undefined,
	};
}

export function task(draft: Draft, place: Place): Entry {
	const nests = place.depth < deepest && draft.tasksLeft > 1;
	const leaf = (make: () => Entry) => () => {
		draft.tasksLeft--;
		return make();
	};

	const canFlush = place.topics.length > 0 && !place.isHandler;
	return draft.dice.weighted([
		[20, leaf(() => moduleTask(draft, place))],
		...unknownTasks(draft, place).map(([weight, make]) => [weight, leaf(make)] as const),
		[1 + draft.weight('variables', 9), leaf(() => variableProbe(draft))],
		[
			draft.weight('meta', 6),
			leaf(() => meta(draft, place, draft.dice.pick(['noop', ...metaVerbsFor(draft, place)]))),
		],
		[canFlush ? 3 : 0, leaf(() => meta(draft, place, 'flush_handlers'))],
		[mayEndRole(draft, place) ? 2 : 0, leaf(() => meta(draft, place, 'end_role'))],
		[nests ? draft.weight('blocks', 9) : 0, () => block(draft, place)],
		[nests ? draft.weight('includes', 7) : 0, () => taskFile(draft, place)],
		[nests && !place.isHandler ? draft.weight('roles', 5) : 0, () => roleTask(draft, place)],
	]);
}

/** At least one task, and fewer once the playbook has had its share. */
export function tasks(draft: Draft, place: Place, most: number): Entry[] {
	const list = [task(draft, place)];
	for (let more = draft.dice.between(0, most - 1); more > 0 && draft.tasksLeft > 0; more--) {
		list.push(task(draft, place));
	}

	return list;
}
