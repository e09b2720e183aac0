import {cached} from '../../base/cached.js';
import {formatPosition} from '../../base/position.js';
import type {Harm} from '../finding-rule.js';

/** A harm with its hosts only counted, so that faults which are alike have the same one. */
export type HarmCount = Pick<Harm, 'kind' | 'cause' | 'isMild'> & {
	/** The line to mend, as FILE:LINE. */
	readonly place?: string;
	readonly count: number;
};

/** All that one fault does. */
export type HarmCounts = readonly HarmCount[];

export const harmless: HarmCounts = [];

/** Keeps one copy of each list of counts, so that equal lists can be compared by identity. */
export class HarmCounter {
	private readonly lists = new Map<string, HarmCounts>([['', harmless]]);
	private readonly interned = new WeakMap<HarmCounts, HarmCounts>();

	count(harms: readonly Harm[], countOf = (harm: Harm) => harm.hosts.length): HarmCounts {
		return this.byContent(
			harms.map(harm => {
				const {kind, cause, at, isMild} = harm;
				return {kind, cause, place: at && formatPosition(at), isMild, count: countOf(harm)};
			}),
		);
	}

	intern(counts: HarmCounts): HarmCounts {
		return cached(this.interned, counts, () => this.byContent(counts));
	}

	private byContent(counts: HarmCounts): HarmCounts {
		const lines = counts.map(({cause, count, isMild}) => `${cause} ${count} ${isMild}`);
		return cached(this.lists, lines.sort().join('\n'), () => counts);
	}
}
