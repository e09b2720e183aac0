/** The values to cut out of a document, by the keys that lead to them. `*` is any element. */
const wanted = {
	'/*': 'event',
	'/results/*': 'event',
	'/plays/*/play': 'play',
	'/plays/*/tasks/*': 'task',
	'/stats': 'stats',
} as const;

export type PartKind = (typeof wanted)[keyof typeof wanted];

/** An object that has one of these keys is cut into parts. Any other is an event. */
const containers = new Set(['plays', 'results']);
const structure = /["[\]{}]/g;
const stringEnd = /["\\]/g;

/**
 * Cuts a JSON document into its plays, tasks or events as its text arrives, so that a large one is
 * never in memory whole. It follows only brackets and strings, and leaves the rest to JSON.parse.
 */
export class JsonScanner {
	/** The open brackets: the path that leads to each, and whether it is a list. */
	private readonly open: Array<{path: string; isList: boolean}> = [];
	/** The value that is being cut out, and how many brackets were open before it. */
	private part?: {readonly kind: PartKind; readonly depth: number; text: string};
	private depth = 0;
	private key = '';
	private isInString = false;
	private isEscaped = false;

	constructor(private readonly take: (kind: PartKind, text: string) => void) {}

	get isInside(): boolean {
		return this.depth > 0;
	}

	scan(text: string): void {
		let partStart = 0;
		let index = this.isInString ? this.skipString(text, 0) : 0;
		for (structure.lastIndex = index; structure.test(text); structure.lastIndex = index) {
			index = structure.lastIndex;
			const character = text[index - 1]!;
			if (character === '"') {
				this.key = '';
				index = this.skipString(text, index);
			} else if (character === '{' || character === '[') {
				partStart = this.enter(character === '[') ? index - 1 : partStart;
			} else {
				this.leave(text, partStart, index);
			}
		}

		if (this.part) {
			this.part.text += text.slice(partStart);
		}
	}

	/** Gives the index after the closing quote, or the text's end. */
	private skipString(text: string, start: number): number {
		stringEnd.lastIndex = this.isEscaped ? start + 1 : start;
		this.isInString = true;
		this.isEscaped = false;
		let end = text.length;
		while (this.isInString && stringEnd.test(text)) {
			if (text[stringEnd.lastIndex - 1] === '"') {
				this.isInString = false;
				end = stringEnd.lastIndex;
			} else {
				this.isEscaped = stringEnd.lastIndex++ === text.length;
			}
		}

		if (!this.part || this.depth === 1) {
			this.key += text.slice(start, this.isInString ? end : end - 1);
		}

		return end;
	}

	/** True if a wanted value starts here. */
	private enter(isList: boolean): boolean {
		if (this.depth++ === 1 && isList && containers.has(this.key)) {
			this.part = undefined;
		}

		if (this.part) {
			return false;
		}

		const parent = this.open.at(-1);
		const path = parent ? `${parent.path}/${parent.isList ? '*' : this.key}` : '';
		const kind = parent ? (wanted as Record<string, PartKind>)[path] : 'event';
		this.open.push({path, isList});
		this.part = kind && !isList ? {kind, depth: this.depth - 1, text: ''} : undefined;
		return this.part !== undefined;
	}

	private leave(text: string, partStart: number, end: number): void {
		this.depth = Math.max(0, this.depth - 1);
		this.open.length = Math.min(this.open.length, this.depth);
		if (this.part?.depth === this.depth) {
			const {kind, text: before} = this.part;
			this.part = undefined;
			this.take(kind, before + text.slice(partStart, end));
		}
	}
}
