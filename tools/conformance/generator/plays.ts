import {drainTask, returnTask} from '../case.js';
import type {Draft, Entry, Place} from './draft.js';
import {handlers} from './handlers.js';
import {tags, tier} from './keywords.js';
import {command, variableProbe} from './modules.js';
import {roleEntry} from './reuse.js';
import {block, task, tasks} from './tasks.js';

const serials = [
	1,
	2,
	2,
	2,
	3,
	3,
	3,
	4,
	4,
	'50%',
	'30%',
	'67%',
	'100%',
	[1, 2],
	[2, 1],
	[1, '50%', '100%'],
	['25%', 0],
	'{{ 1 + 1 }}',
];

function prompts(draft: Draft): Entry[] {
	const name = draft.has('variables') ? 'tier' : `answer${draft.number()}`;
	draft.questions.push(`${name} | default(0) | int is odd`, `${name} | default(0) is string`);
	const number = draft.number();
	return [
		{name, default: draft.dice.pick([String(number), number, `{{ ${number} }}`]), private: false},
	];
}

function policy(draft: Draft, odds: number): Entry {
	const {dice} = draft;
	return {
		serial: draft.sometimes(0.85 * odds, () => dice.pick(serials)),
		order: draft.maybe('order', odds, () =>
			dice.pick(['sorted', 'reverse_sorted', 'reverse_inventory', 'inventory']),
		),
		max_fail_percentage: draft.maybe('budgets', 0.75 * odds, () =>
			dice.pick([0, 0, 25, 33, 34, 49, 50, 67, 100]),
		),
		any_errors_fatal: draft.maybe('fatal', 0.55 * odds, () => true),
		ignore_errors: draft.maybe('ignoring', 0.05, () => true),
		ignore_unreachable: draft.maybe('ignoring', 0.1, () => true),
		gather_facts: draft.has('facts')
			? dice.pick([true, undefined, undefined, false])
			: dice.chance(0.06),
		tags: tags(draft, 0.15),
		vars: tier(draft, 0.4),
		vars_prompt: draft.maybe('prompts', odds, () => prompts(draft)),
		vars_files: draft.maybe('variables', 0.2, () => [
			draft.write(`vars/play${draft.number()}.yml`, tier(draft, 1)),
		]),
	};
}

function step(draft: Draft, name: string, keywords: Entry = {}): Entry {
	draft.targets.push({name, place: {depth: 0, topics: []}});
	return {
		name,
		...command,
		...keywords,
		tags: tags(draft, 0.5),
	};
}

/** The rest of the playbook's share of tasks. */
function body(draft: Draft, place: Place): Entry[] {
	const list = [];
	do {
		list.push(task(draft, place));
	} while (draft.tasksLeft > 0);

	return list;
}

/**
 * The sections of the rollout, with its drain and return steps in one of the places where people
 * put them.
 */
function sections(draft: Draft, place: Place): Entry {
	const first = [step(draft, drainTask, {delegate_to: 'lb1'})];
	const last = [step(draft, returnTask, {delegate_to: 'lb1'})];
	const few = (odds: number) => draft.sometimes(odds, () => tasks(draft, place, 1)) ?? [];
	const roles = () =>
		draft.maybe('roles', 0.55, () => draft.dice.times(1, 2, () => roleEntry(draft, place)));
	return draft.dice.weighted<Entry>([
		[3, () => ({roles: roles(), tasks: [...few(0.3), ...first, ...body(draft, place), ...last]})],
		[
			3,
			() => ({
				pre_tasks: [...few(0.3), ...first],
				roles: roles(),
				tasks: body(draft, place),
				post_tasks: [...last, ...few(0.2)],
			}),
		],
		[
			draft.weight('blocks', 3),
			() => ({
				roles: roles(),
				tasks: [
					block(draft, place, {first, last}),
					...(draft.dice.chance(0.6) ? body(draft, place) : []),
				],
			}),
		],
	]);
}

function rollout(draft: Draft): Entry {
	const own = draft.maybe('handlers', 1, () => handlers(draft, {depth: 0, topics: []}));
	draft.playTopics = own?.topics ?? [];
	return {
		name: 'Rollout',
		hosts: 'web',
		...policy(draft, 1),
		strategy: draft.maybe('free', 1, () => draft.dice.pick(['free', 'host_pinned'])),
		force_handlers: draft.maybe('handlers', 0.35, () => true),
		...sections(draft, {depth: 0, topics: draft.playTopics}),
		handlers: own?.list,
	};
}

/**
 * A short play before or after the rollout, which shows what carries over from one play to the
 * next.
 */
function sidePlay(draft: Draft, name: string, patterns: readonly string[]): Entry {
	const {dice} = draft;
	const roles =
		draft.roles.size > 0 && draft.playTopics.length === 0
			? draft.sometimes(0.3, () => [dice.pick([...draft.roles.keys()])])
			: undefined;
	return {
		name,
		hosts: dice.pick(patterns),
		...policy(draft, 0.3),
		roles,
		tasks: [
			...(draft.sometimes(0.3, () => tasks(draft, {depth: 3, topics: []}, 1)) ?? []),
			draft.has('variables') ? variableProbe(draft) : step(draft, draft.taskName()),
		],
	};
}

export function writePlaybook(draft: Draft): void {
	const before = draft.sometimes(0.3, () =>
		sidePlay(draft, 'Prepare', ['web', 'web', 'web', 'all', 'canary', 'lb']),
	);
	const main = rollout(draft);
	const patterns = ['web', 'web', 'web', 'web', 'all', 'web:!canary', 'localhost'];
	const after = draft.sometimes(draft.newGroups.length > 0 ? 1 : 0.55, () =>
		sidePlay(draft, 'Afterwards', draft.newGroups.length > 0 ? draft.newGroups : patterns),
	);
	const imported = draft.maybe('includes', 0.15, () => ({
		import_playbook: draft.write('rollout.yml', [main]),
		tags: tags(draft, 0.4),
		vars: tier(draft, 0.5),
	}));
	draft.write(
		'site.yml',
		[before, imported ?? main, after].filter(play => play !== undefined),
	);
}
