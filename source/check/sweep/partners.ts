import {cached} from '../../base/cached.js';
import type {HarmCounts} from './harm-counts.js';
import type {Trials} from './trials.js';

/** What one thread has found, by the places of the trials in the sweep and of their hosts. */
export type SweptHarms = ReadonlyArray<ReadonlyArray<HarmCounts | undefined>>;

/** Other threads that sweep the same run. */
export type Partners = {
	/** Whether this thread is to try a share, which is so if it is the first to ask. */
	take(share: number, shares: number): boolean;
	/**
	 * Gives nothing while they work, and an empty list if any of them failed. A thread that only
	 * helps has no need of their results.
	 */
	results?(): readonly SweptHarms[] | undefined;
};

/** Numbers the shares. The trials of one fault at one task stay together, as they share runs. */
export function sharesOf(all: readonly Trials[]): Map<Trials, number> {
	const numbers = new Map<string, number>();
	const numberOf = ({step, kind, code, reference}: Trials) =>
		cached(numbers, `${step.batch.play.index} ${kind} ${code} ${reference}`, () => numbers.size);
	return new Map(all.map(trials => [trials, numberOf(trials)]));
}
