import type {Draft, Entry} from './draft.js';

export const tagNames = ['config', 'deploy', 'lb'];

export function tags(draft: Draft, odds: number): string[] | undefined {
	return draft.maybe('tags', odds, () =>
		draft.dice.several([...tagNames, ...tagNames, 'always', 'never'], 2),
	);
}

/** One variable is set at every level of precedence, each time to a number of its own. */
export function tier(draft: Draft, odds: number): Entry | undefined {
	return draft.maybe('variables', odds, () => ({tier: draft.number()}));
}

function delegate(draft: Draft): string {
	return draft.dice.pick([
		'lb1',
		'lb1',
		'localhost',
		'{{ groups.lb[0] }}',
		'{{ groups.web | last }}',
		draft.dice.pick(draft.hosts),
	]);
}

/** What a task has for itself, and a block, a role or an import passes on. */
export function inheritedKeywords(draft: Draft, {fatalOdds = 0.08} = {}): Entry {
	const {dice} = draft;
	return {
		any_errors_fatal: draft.maybe('fatal', fatalOdds, () => dice.chance(0.85)),
		ignore_errors: draft.maybe('ignoring', 0.15, () => dice.chance(0.9)),
		ignore_unreachable: draft.maybe('ignoring', 0.15, () => dice.chance(0.9)),
		run_once: draft.isLockstep ? draft.maybe('runOnce', 0.17, () => true) : undefined,
		delegate_to: draft.maybe('delegation', 0.2, () => delegate(draft)),
		throttle: draft.sometimes(draft.mayQueue ? 0.02 : 0, () => 1),
		tags: tags(draft, 0.4),
	};
}
