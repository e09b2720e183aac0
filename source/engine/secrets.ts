import {isDict, isList} from '../template/convert.js';
import type {Value} from '../template/values.js';

/** Shorter text is too common to be told from ordinary words. */
const shortestSecret = 4;

/** The variables that no_log tasks used or set, and their values. */
export class Secrets {
	readonly names = new Set<string>();
	readonly #texts = new Set<string>();
	#pattern: RegExp | undefined;

	add(name: string, value: Value): void {
		this.names.add(name);
		this.#addTexts(value);
	}

	redact(text: string): string {
		if (this.#texts.size === 0) {
			return text;
		}

		const escape = (secret: string) => secret.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);
		this.#pattern ??= new RegExp([...this.#texts].sort((first, second) => second.length - first.length).map(secret => escape(secret)).join('|'), 'g');
		return text.replace(this.#pattern, '********');
	}

	#addTexts(value: Value): void {
		if (isList(value) || isDict(value)) {
			for (const member of value.values()) {
				this.#addTexts(member);
			}
		} else if (typeof value === 'string' || typeof value === 'number') {
			const text = String(value);
			if (text.length >= shortestSecret && !this.#texts.has(text)) {
				this.#texts.add(text);
				this.#pattern = undefined;
			}
		}
	}
}
