import {allowDepth} from '../budget.js';
import {type Token, syntaxError} from './lexer.js';

const end: Token = {kind: 'end', text: ''};

/** A parser's place among the tokens. */
export class TokenReader {
	/** Whether a `do` tag has been read, which Jinja has only as an extension. */
	hasReadDo = false;
	private index = 0;
	private depth = 0;

	constructor(private readonly tokens: readonly Token[]) {}

	peek(ahead = 0): Token {
		return this.tokens[this.index + ahead] ?? end;
	}

	next(): Token {
		return this.tokens[this.index++] ?? end;
	}

	/** Whether a keyword or symbol comes next. */
	sees(text: string, ahead = 0): boolean {
		const token = this.peek(ahead);
		return token.text === text && (token.kind === 'name' || token.kind === 'symbol');
	}

	accept<Text extends string>(...texts: readonly Text[]): Text | undefined {
		const found = texts.find(text => this.sees(text));
		if (found) {
			this.index++;
		}

		return found;
	}

	expect(text: string): void {
		if (!this.accept(text)) {
			this.unexpected(`'${text}'`);
		}
	}

	name(): string {
		return this.peek().kind === 'name' ? this.next().text : this.unexpected('a name');
	}

	unexpected(wanted: string): never {
		const {kind, text} = this.peek();
		return syntaxError(`expected ${wanted}, got ${kind === 'end' ? 'the end' : `'${text}'`}`);
	}

	/** Reads up to `closer`, allowing a last comma. */
	separated<Item>(closer: string, read: () => Item): Item[] {
		const items: Item[] = [];
		while (!this.accept(closer)) {
			items.push(read());
			if (!this.sees(closer) && !this.accept(',')) {
				this.unexpected(`',' or '${closer}'`);
			}
		}

		return items;
	}

	nested<Result>(read: () => Result): Result {
		allowDepth(++this.depth);
		const result = read();
		this.depth--;
		return result;
	}
}
