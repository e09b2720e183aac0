import {cached} from '../../base/cached.js';
import type {FindingKind, Harm} from './harms.js';

/** What one fault does, with the hosts only counted, so that faults which are alike have the same. */
export type Verdict = ReadonlyArray<{
	readonly kind: FindingKind;
	readonly cause: string;
	readonly count: number;
}>;

export const harmless: Verdict = [];

/** Keeps one copy of each verdict. */
export class Verdicts {
	readonly #known = new Map<string, Verdict>([['', harmless]]);

	of(harms: readonly Harm[], countOf = (harm: Harm) => harm.hosts.length): Verdict {
		const entries = harms.map(harm => ({kind: harm.kind, cause: harm.cause, count: countOf(harm)}));
		return cached(
			this.#known,
			entries
				.map(({kind, cause, count}) => `${kind} ${cause} ${count}`)
				.sort()
				.join('\n'),
			() => entries,
		);
	}
}
