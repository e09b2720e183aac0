import {cached} from '../../base/cached.js';
import type {Harm} from '../finding-rule.js';

/** A harm with its hosts only counted, so that faults which are alike have the same one. */
export type HarmCount = Pick<Harm, 'kind' | 'cause' | 'at' | 'isMild'> & {readonly count: number};

/** All that one fault does. */
export type HarmCounts = readonly HarmCount[];

export const harmless: HarmCounts = [];

/** Keeps one copy of each list of counts, so that equal lists can be compared by identity. */
export class HarmCounter {
	private readonly lists = new Map<string, HarmCounts>([['', harmless]]);

	count(harms: readonly Harm[], countOf = (harm: Harm) => harm.hosts.length): HarmCounts {
		const counts = harms.map(harm => {
			const {kind, cause, at, isMild} = harm;
			return {kind, cause, at, isMild, count: countOf(harm)};
		});
		const lines = counts.map(({cause, count, isMild}) => `${cause} ${count} ${isMild}`);
		return cached(this.lists, lines.sort().join('\n'), () => counts);
	}
}
