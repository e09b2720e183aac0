/**
 * A phrase is words to find in a text, in order, with only spaces and punctuation between them.
 * `a|b` is either word, `*` the rest of a word, `!a` any other word, and `...` any stretch of text.
 * `<which>` and `<host>` stand for a name. Users write phrases, so none can backtrack for long.
 */
export type PhraseMatch = {readonly index: number; readonly which?: string; readonly host?: string};

const longestGap = 400;
const between = String.raw`\W{1,40}?`;
const name = String.raw`(?:[\w@.$-]|\{\{[^{}]{0,200}\}\}){1,200}`;

export const wordsOf = (pattern: string): string[] => pattern.split(/\s+/).filter(Boolean);

const escape = (text: string) => text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);

/** One word's choices as a regular expression. `*` counts only at either end of a choice. */
export const choicesSource = (word: string, anything: string): string =>
	`(?:${word
		.split('|')
		.map(choice => escape(choice).replaceAll(/^\\\*|\\\*$/g, anything))
		.join('|')})`;

function wordSource(word: string): string {
	if (word.startsWith('!')) {
		return String.raw`(?!${wordSource(word.slice(1))}\b)\w+`;
	}

	return word
		.split(/<(which|host)>/)
		.map((part, index) =>
			index % 2 === 1 ? `(?<${part}>${name})` : choicesSource(part, String.raw`\w{0,60}`),
		)
		.join('');
}

export class Phrase {
	/** How much it asks for. Of two that match in one place, the one that asks for more wins. */
	readonly weight: number;
	/** For each word, what a text must hold one of. Most do not, and then nothing is compiled. */
	private readonly stems: readonly string[][];
	/** Its longest plain word. */
	private readonly keyword: string;
	private stretches?: readonly RegExp[];

	constructor(private readonly source: string) {
		const words = wordsOf(source.toLowerCase());
		this.weight = words.length;
		this.stems = words
			.filter(word => !/^!|<|\.{3}/.test(word))
			.map(word => word.replaceAll('*', '').split('|'));
		const plain = words.filter(word => /^[\w-]+$/.test(word));
		this.keyword = plain.sort((a, b) => b.length - a.length)[0] ?? '';
	}

	/** Whether the text has something of it, so that the rest may come once it is rendered. */
	isHintedAt(text: string): boolean {
		return text.toLowerCase().includes(this.keyword);
	}

	isIn(text: string): boolean {
		const isOneWord = this.weight === 1 && this.stems[0]?.includes(text) === true;
		return isOneWord || this.matchesIn(text).length > 0;
	}

	matchesIn(text: string): PhraseMatch[] {
		const lower = text.toLowerCase();
		if (!this.stems.every(choices => choices.some(stem => lower.includes(stem)))) {
			return [];
		}

		this.stretches ??= this.source.split('...').map(stretch => {
			const words = wordsOf(stretch).map(word => wordSource(word));
			return new RegExp(String.raw`(?<!\w)${words.join(between)}(?!\w)`, 'gi');
		});
		const [first, ...later] = this.stretches;
		return [...text.matchAll(first!)].flatMap(start => {
			let names = {...start.groups};
			let end = start.index + start[0].length;
			for (const stretch of later) {
				const [next] = text.slice(end, end + longestGap).matchAll(stretch);
				if (!next) {
					return [];
				}

				names = {...names, ...next.groups};
				end += next.index + next[0].length;
			}

			return [{index: start.index, ...names}];
		});
	}
}
