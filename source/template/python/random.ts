/* eslint-disable no-bitwise -- The Mersenne Twister is defined on the bits of 32-bit words. */
const size = 624;

const scramble = (word: number, factor: number) => Math.imul(word ^ (word >>> 30), factor);

/**
The Mersenne Twister, seeded and drawn from as Python does, so that `random(seed=...)` picks what
Ansible would.
*/
export class Random {
	private readonly state = new Uint32Array(size);
	private index = 0;

	constructor(seed: bigint) {
		const key = [Number(seed & 0xff_ff_ff_ffn)];
		for (let rest = seed >> 32n; rest > 0n; rest >>= 32n) {
			key.push(Number(rest & 0xff_ff_ff_ffn));
		}

		const {state} = this;
		state[0] = 19_650_218;
		for (let index = 1; index < size; index++) {
			state[index] = scramble(state[index - 1]!, 1_812_433_253) + index;
		}

		const keyRounds = Math.max(size, key.length);
		for (let round = 0; round < keyRounds + size - 1; round++) {
			const index = (round % (size - 1)) + 1;
			const isKeyRound = round < keyRounds;
			const mixed =
				state[index]! ^ scramble(state[index - 1]!, isKeyRound ? 1_664_525 : 1_566_083_941);
			state[index] =
				mixed + (isKeyRound ? key[round % key.length]! + (round % key.length) : -index);
			if (index === size - 1) {
				state[0] = state[index]!;
			}
		}

		state[0] = 0x80_00_00_00;
	}

	/** A whole number from 0 up to but not including `limit`. */
	below(limit: number): number {
		const bits = limit.toString(2).length;
		let drawn;
		do {
			drawn =
				bits <= 32
					? this.word() >>> (32 - bits)
					: this.word() + (this.word() >>> (64 - bits)) * 2 ** 32;
		} while (drawn >= limit);

		return drawn;
	}

	private word(): number {
		const {state, index} = this;
		this.index = (index + 1) % size;
		const joined = (state[index]! & 0x80_00_00_00) | (state[this.index]! & 0x7f_ff_ff_ff);
		let word = state[(index + 397) % size]! ^ (joined >>> 1) ^ (joined & 1 ? 0x99_08_b0_df : 0);
		state[index] = word;
		word ^= word >>> 11;
		word ^= (word << 7) & 0x9d_2c_56_80;
		word ^= (word << 15) & 0xef_c6_00_00;
		return (word ^ (word >>> 18)) >>> 0;
	}
}
