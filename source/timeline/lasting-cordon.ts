import {parsePair} from '../pairs/half.js';
import type {Pairs} from '../pairs/pairs.js';
import {sourceOf} from '../project/tasks/as-written.js';
import {cached} from '../base/cached.js';

const scheduling = 'Kubernetes scheduling';
const verdicts = new WeakMap<Pairs, boolean>();

/**
 * Whether a project cordons nodes, and never drains or uncordons one. That evicts nothing, and is
 * often meant to stay, as on a control plane.
 */
export const cordonsForGood = (pairs: Pairs): boolean =>
	cached(verdicts, pairs, () => {
		const steps = pairs.recognised.flatMap(({task}) =>
			pairs
				.halvesOf(task)
				.filter(({family}) => family === scheduling)
				.map(({direction}) => ({task, direction})),
		);
		return (
			steps.length > 0 &&
			steps.every(({task, direction}) => direction === 'out' && !/\bdrain\b/.test(sourceOf(task)))
		);
	});

export const isLastingCordon = (pairs: Pairs, pair: string): boolean =>
	cordonsForGood(pairs) && parsePair(pair).family === scheduling;
