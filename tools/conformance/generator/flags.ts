import type {Draft} from './draft.js';
import {tagNames} from './keywords.js';
import {metaVerbsFor} from './tasks.js';

/**
 * A fault at the top level mostly just ends the run, so those inside blocks, includes and handlers
 * come up more often.
 */
function target({dice, targets}: Draft): string {
	return dice.weighted(
		targets.map(({name, place}) => [place.depth > 0 || place.isHandler ? 4 : 1, () => name]),
	);
}

function failure(draft: Draft): string[] {
	const {dice, hosts} = draft;
	const name = target(draft);
	return dice
		.several(hosts, dice.pick([1, 1, 1, 1, 2, hosts.length]))
		.flatMap(host => ['--fail', `${host}@${name}`]);
}

function outage(draft: Draft): string[] {
	const {dice, hosts} = draft;
	const host = dice.chance(0.1) ? 'lb1' : dice.pick(hosts);
	// Out of lockstep, the moment at which a task first starts finds the other hosts anywhere.
	if (!draft.isLockstep) {
		return ['--unreachable', host];
	}

	const down = host !== 'lb1' && dice.chance(0.25) ? host : `${host}@${target(draft)}`;
	const up = draft.sometimes(0.3, () => `${host}@${target(draft)}`);
	// Up at the very task where it goes down is no outage.
	return ['--unreachable', down, ...(up === undefined || up === down ? [] : ['--reachable', up])];
}

/**
 * None stands before the task that the run starts at, since Ansible would start past the twin's.
 * Nor where a blown budget sends hosts for one last step: the twin's verb would be that step, even
 * in a batch that it is not meant for.
 */
function injectedMeta(draft: Draft): string[] {
	const {dice, hosts, targets} = draft;
	const {name, place} = dice.pick(targets.filter(target => !target.place.isHandler));
	if (draft.args.includes(name)) {
		return [];
	}

	const fault = `${dice.pick(metaVerbsFor(draft, place))}:${dice.pick(hosts)}@${name}`;
	const mayFollowBudget = draft.has('budgets') && (place.isRescue ?? place.isAlways);
	return mayFollowBudget ? [] : ['--meta', fault];
}

export function someFaults(draft: Draft): string[] {
	return [
		...draft.dice.times(draft.dice.chance(0.85) ? 1 : 0, 3, () => failure(draft)).flat(),
		...(draft.maybe('unreachable', 1, () =>
			draft.dice.times(1, draft.dice.pick([1, 1, 2]), () => outage(draft)).flat(),
		) ?? []),
		...(draft.maybe('injectedMeta', 1, () => injectedMeta(draft)) ?? []),
	];
}

export function someOptions(draft: Draft): string[] {
	const {dice, hosts} = draft;
	const someTags = (special: string[]) =>
		dice.several([...tagNames, ...tagNames, ...special], 2).join(',');
	const wantsTags = draft.maybe('tags', 0.6, () => [
		'--tags',
		someTags(['all', 'tagged', 'untagged', 'never']),
	]);
	const options = [
		wantsTags,
		draft.maybe('tags', wantsTags ? 0.3 : 0.8, () => [
			'--skip-tags',
			someTags(draft.has('startAtTask') ? ['untagged'] : ['always', 'tagged', 'untagged']),
		]),
		draft.maybe('startAtTask', 1, () => [
			'--start-at-task',
			dice.pick(draft.targets.filter(target => !target.place.isHandler)).name,
		]),
		draft.maybe('limit', 1, () => [
			'--limit',
			dice.pick([
				`web:!${dice.pick(hosts)}`,
				`!${dice.pick(hosts)}`,
				'canary,lb',
				dice.several(hosts).join(','),
			]),
		]),
		draft.mayQueue
			? draft.sometimes(0.1, () => ['--forks', dice.pick(['2', '3', '10'])])
			: ['--forks', '10'],
		draft.maybe('handlers', 0.06, () => ['--force-handlers']),
		draft.maybe('variables', 0.06, () => ['-e', `tier=${draft.number()}`]),
		draft.maybe('facts', 1, () =>
			[
				'os_family=Debian',
				'ansible_memtotal_mb=2048',
				`${dice.pick(hosts)}@os_family=RedHat`,
				`${dice.pick(hosts)}@memtotal_mb=8192`,
			].flatMap(fact => ['--fact', fact]),
		),
	];
	return options.flatMap(words => words ?? []);
}
