import type {Effect} from '../engine/index.js';
import {closes} from '../pairs/half.js';

/** Numbers each set of open pairs, so that a host's set fits in its word. 0 is the empty set. */
export class OpenPairs {
	private readonly sets: Array<readonly Effect[]> = [[]];
	private readonly numbers = new Map([['', 0]]);
	private readonly moves: Array<Map<Effect, number> | undefined> = [];

	get(set: number): readonly Effect[] {
		return this.sets[set]!;
	}

	after(set: number, effect: Effect): number {
		const moves = this.moves[set] ?? new Map<Effect, number>();
		this.moves[set] = moves;
		let next = moves.get(effect);
		if (next === undefined) {
			const open = this.get(set);
			next = this.numberOf(
				effect.direction === 'back'
					? open.filter(out => !closes(effect, out))
					: [...open.filter(out => out.pair !== effect.pair), effect],
			);
			moves.set(effect, next);
		}

		return next;
	}

	private numberOf(open: readonly Effect[]): number {
		const key = open
			.map(({pair}) => pair)
			.sort()
			.join('\n');
		if (!this.numbers.has(key)) {
			this.numbers.set(key, this.sets.push(open) - 1);
		}

		return this.numbers.get(key)!;
	}
}
