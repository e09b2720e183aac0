import type {Effect} from '../engine/index.js';
import {closes, parsePair} from '../pairs/half.js';
import {cached} from '../base/cached.js';

/**
 * An out step that is still in force. Some have no drain step behind them: a restart that failed,
 * and what was already out when the run started.
 */
export type OpenPair = Effect & {readonly cause?: 'failed-restart' | 'inherited'};

/**
 * A start or restart of the same service mends a failed restart, and so does a reboot or a return.
 */
export function mendsFailedRestart(
	{pair, affects}: Pick<Effect, 'pair' | 'affects'>,
	failed: OpenPair,
): boolean {
	const [mender, stopped] = [parsePair(pair), parsePair(failed.pair)];
	const isOtherService =
		mender.family === 'service' &&
		mender.detail &&
		stopped.detail &&
		mender.detail !== stopped.detail;
	return affects === 'serving' && !isOtherService;
}

function openAfter(open: readonly OpenPair[], effect: OpenPair): readonly OpenPair[] {
	if (effect.direction === 'out') {
		const isStoppedAlready =
			effect.cause === 'failed-restart' && open.some(({pair}) => pair === effect.pair);
		return isStoppedAlready ? open : [...open.filter(({pair}) => pair !== effect.pair), effect];
	}

	const isClosed = (out: OpenPair) =>
		out.cause === 'failed-restart'
			? mendsFailedRestart(effect, out)
			: effect.direction === 'back' && closes(effect, out);
	return open.filter(out => !isClosed(out));
}

/** Numbers each set of open pairs, so that a host's set fits in its word. 0 is the empty set. */
export class OpenPairs {
	private readonly sets: Array<readonly OpenPair[]> = [[]];
	private readonly numbers = new Map([['', 0]]);
	private readonly moves: Array<Map<Effect, number> | undefined> = [];
	private readonly starts = new Map<string, Effect>();

	/** A plain start, as an effect. Like a restart, it undoes nothing but a restart that failed. */
	startOf(pair: string): Effect {
		return cached(this.starts, pair, () => ({pair, direction: 'restart', affects: 'serving'}));
	}

	get(set: number): readonly OpenPair[] {
		return this.sets[set]!;
	}

	after(set: number, effect: OpenPair): number {
		const moves = this.moves[set] ?? new Map<Effect, number>();
		this.moves[set] = moves;
		let next = moves.get(effect);
		if (next === undefined) {
			next = this.numberOf(openAfter(this.get(set), effect));
			moves.set(effect, next);
		}

		return next;
	}

	private numberOf(open: readonly OpenPair[]): number {
		const key = open
			.map(({pair, affects, cause}) => `${pair} ${affects} ${cause ?? ''}`)
			.sort()
			.join('\n');
		if (!this.numbers.has(key)) {
			this.numbers.set(key, this.sets.push(open) - 1);
		}

		return this.numbers.get(key)!;
	}
}
