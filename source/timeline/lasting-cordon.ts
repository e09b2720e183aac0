import {parsePair} from '../pairs/half.js';
import type {Pairs} from '../pairs/pairs.js';
import {sourceOf} from '../project/tasks/as-written.js';
import {cached} from '../base/cached.js';

const scheduling = 'Kubernetes scheduling';
const verdicts = new WeakMap<Pairs, boolean>();

/**
 * Whether an out step only cordons a node, in a project that never drains or uncordons one. That
 * evicts nothing, and is often meant to stay, as on a control plane.
 */
export const isLastingCordon = (pairs: Pairs, pair: string): boolean =>
	pair.startsWith(scheduling) &&
	parsePair(pair).family === scheduling &&
	cached(verdicts, pairs, () =>
		pairs.recognised.every(({task}) =>
			pairs
				.halvesOf(task)
				.filter(({family}) => family === scheduling)
				.every(({direction}) => direction === 'out' && !/\bdrain\b/.test(sourceOf(task))),
		),
	);
