import {createHash} from 'node:crypto';

/** Random choices that depend on the seed alone. */
export class Dice {
	private rolls = 0;

	constructor(private readonly seed: number) {}

	chance(odds: number): boolean {
		return this.roll() < odds;
	}

	/** Both ends are included. */
	between(low: number, high: number): number {
		return low + Math.floor(this.roll() * (high - low + 1));
	}

	pick<Item>(items: readonly Item[]): Item {
		return items[this.between(0, items.length - 1)]!;
	}

	/** Calls one of the makers, each as often as its weight says. */
	weighted<Item>(makers: ReadonlyArray<readonly [weight: number, make: () => Item]>): Item {
		return this.pick(
			makers.flatMap(([weight, make]) => Array.from({length: weight}, () => make)),
		)();
	}

	shuffle<Item>(items: readonly Item[]): Item[] {
		return items
			.map(item => ({item, rank: this.roll()}))
			.sort((a, b) => a.rank - b.rank)
			.map(({item}) => item);
	}

	/** At least one of the items. */
	several<Item>(items: readonly Item[], most = items.length): Item[] {
		return this.shuffle(items).slice(0, this.between(1, Math.max(1, most)));
	}

	times<Item>(low: number, high: number, make: () => Item): Item[] {
		return Array.from({length: this.between(low, high)}, make);
	}

	private roll(): number {
		return (
			createHash('sha256').update(`${this.seed}/${this.rolls++}`).digest().readUInt32BE() / 2 ** 32
		);
	}
}
