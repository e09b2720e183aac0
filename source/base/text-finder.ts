import {cached} from './cached.js';

/** Finds any of a growing set of texts. A regular expression would be built anew for each, and refuses long ones. */
export class TextFinder {
	readonly #texts = new Set<string>();
	/** By first character, longest first. */
	readonly #lengths = new Map<string, number[]>();

	get isEmpty(): boolean {
		return this.#texts.size === 0;
	}

	has(text: string): boolean {
		return this.#texts.has(text);
	}

	add(text: string): void {
		this.#texts.add(text);
		const lengths = cached(this.#lengths, text[0]!, (): number[] => []);
		if (!lengths.includes(text.length)) {
			lengths.push(text.length);
			lengths.sort((first, second) => second - first);
		}
	}

	replace(text: string, replacementOf: (found: string, offset: number) => string): string {
		let replaced = '';
		let done = 0;
		for (let offset = 0; offset < text.length; offset = Math.max(offset + 1, done)) {
			const length = this.#lengths
				.get(text[offset]!)
				?.find(
					length =>
						offset + length <= text.length && this.#texts.has(text.slice(offset, offset + length)),
				);
			if (length) {
				replaced +=
					text.slice(done, offset) + replacementOf(text.slice(offset, offset + length), offset);
				done = offset + length;
			}
		}

		return replaced + text.slice(done);
	}
}
