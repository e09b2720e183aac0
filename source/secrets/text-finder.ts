import {cached} from '../base/cached.js';

/**
 * Finds any of a growing set of texts. A regular expression would have to be built anew for each
 * text that is added, and refuses long ones.
 */
export class TextFinder {
	private readonly texts = new Set<string>();
	/** By first character, longest first. */
	private readonly lengths = new Map<string, number[]>();

	get size(): number {
		return this.texts.size;
	}

	has(text: string): boolean {
		return this.texts.has(text);
	}

	add(text: string): void {
		this.texts.add(text);
		const lengths = cached(this.lengths, text[0]!, (): number[] => []);
		if (!lengths.includes(text.length)) {
			lengths.push(text.length);
			lengths.sort((first, second) => second - first);
		}
	}

	replace(text: string, replacementOf: (found: string, offset: number) => string): string {
		let replaced = '';
		let done = 0;
		for (let offset = 0; offset < text.length; offset = Math.max(offset + 1, done)) {
			const length = this.lengths
				.get(text[offset]!)
				?.find(
					length =>
						offset + length <= text.length && this.texts.has(text.slice(offset, offset + length)),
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
