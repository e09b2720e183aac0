import type {Draft, Place} from './draft.js';
import {aboutUnknowns} from './unknowns.js';

export function someHosts({dice, hosts}: Draft): string {
	return `inventory_hostname in ['${dice
		.several(hosts, hosts.length - 1)
		.sort()
		.join("', '")}']`;
}

function aboutTheRun({dice, hosts}: Draft): string {
	return dice.pick([
		'inventory_hostname == ansible_play_hosts_all[0]',
		'inventory_hostname == ansible_play_hosts_all | last',
		'inventory_hostname == groups.web[0]',
		`groups.web.index('${dice.pick(hosts)}') is even`,
		"'canary' in group_names",
		'shard | default(0) | int == 1',
	]);
}

/**
 * These shrink as hosts fail. Only a task that cannot fail may ask, or it would race with its own
 * failures.
 */
export function aboutSurvivors({dice, hosts}: Draft): string {
	return dice.pick([
		`'${dice.pick(hosts)}' in ansible_play_hosts`,
		`'${dice.pick(hosts)}' in ansible_play_batch`,
		'ansible_play_hosts | length == ansible_play_hosts_all | length',
		"inventory_hostname == ansible_play_batch | first | default('')",
		'ansible_play_batch | length is odd',
	]);
}

function aboutFacts({dice}: Draft): string {
	return dice.pick([
		"ansible_facts.os_family | default('') == 'Debian'",
		"ansible_facts['os_family'] == 'RedHat'",
		'ansible_os_family is defined',
		'ansible_memtotal_mb | default(0) > 4000',
	]);
}

/** A condition that hosts may answer differently. */
export function condition(draft: Draft, place: Place): string {
	const {dice, questions} = draft;
	return dice.weighted([
		[10, () => someHosts(draft)],
		[2, () => aboutTheRun(draft)],
		[draft.probes.length > 0 ? 25 : 0, () => aboutUnknowns(draft)],
		[1, () => dice.pick(['true', 'false', `inventory_hostname != '${dice.pick(draft.hosts)}'`])],
		[questions.length > 0 ? 14 : 0, () => dice.pick(questions.slice(-6))],
		[
			draft.weight('variables', 8),
			() =>
				dice.pick([
					'tier | default(0) | int is odd',
					'tier | default(0) | int is even',
					'tier | int % 3 > 0',
				]),
		],
		[draft.weight('facts', 10), () => aboutFacts(draft)],
		[place.round ? 8 : 0, () => `${place.round} == '${dice.pick(['a', 'b'])}'`],
		[
			place.isRescue ? 2 : 0,
			() =>
				dice.pick(['ansible_failed_task is defined', 'ansible_failed_result.rc | default(0) == 1']),
		],
	]);
}

export function when(draft: Draft, place: Place, odds: number): string | string[] | undefined {
	return draft.sometimes(odds, () =>
		draft.dice.chance(0.1)
			? [condition(draft, place), condition(draft, place)]
			: condition(draft, place),
	);
}
