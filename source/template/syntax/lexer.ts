import {spend} from '../budget.js';
import {fail} from '../datum.js';

export type Token = {
	readonly kind: 'text' | 'name' | 'string' | 'integer' | 'float' | 'symbol' | 'end';
	readonly text: string;
};

export type LexerOptions = {
	/**
	Ansible keeps backslashes as written inside `{{ }}` in a playbook, but not in `{% %}`,
	conditionals or template files.
	*/
	readonly keepsBackslashes: boolean;
	readonly trimBlocks: boolean;
	readonly lstripBlocks: boolean;
};

export const syntaxError = (message: string): never => fail(`Syntax error in template: ${message}`);

const wordPatterns: ReadonlyArray<readonly [Token['kind'], RegExp]> = [
	['name', /[a-z_\u00C0-\u1FFF\u3040-\uD7FF][\w\u00C0-\u1FFF\u3040-\uD7FF]*/iy],
	['float', /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[+-]?\d+|\.\d+(?:_\d+)*)/iy],
	['integer', /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy],
	['string', /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy],
	['symbol', /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y],
];
/** What one token costs against the operations budget, with its node and compiled closure. */
const operationsPerWord = 20;
const spaces = /\s*/y;
const closers = {'}}': /-?}}/y, '%}': /[-+]?%}/y};
const rawOpening = /\s*raw\s*(?:-%}\s*|%})/y;

const letterEscapes = new Map(
	[...'\n\\\'"abfnrtv'].map((letter, index) => [
		letter,
		['', ...'\\\'"\u0007\b\f\n\r\t\v'][index]!,
	]),
);

function unescape(text: string): string {
	return text.replaceAll(
		/\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})|(.))/gs,
		(whole, octal?: string, hex?: string, letter?: string) => {
			if (letter === undefined) {
				return String.fromCodePoint(
					hex ? Number.parseInt(hex.slice(1), 16) : Number.parseInt(octal!, 8),
				);
			}

			return 'xuUN'.includes(letter)
				? syntaxError(`truncated ${whole} escape`)
				: (letterEscapes.get(letter) ?? whole);
		},
	);
}

class Lexer {
	readonly tokens: Token[] = [];
	private index = 0;

	constructor(
		private readonly source: string,
		private readonly options: LexerOptions,
	) {}

	readTemplate(): void {
		while (this.index < this.source.length) {
			const opener = this.readText(/{[{%#]([-+]?)/g)?.slice(0, 2);
			if (opener === '{#') {
				this.afterTag(this.find(/[-+]?#}/g)?.[0] ?? syntaxError('missing end of comment tag'));
			} else if (opener === '{%' && this.take(rawOpening)) {
				this.afterTag(
					this.readText(/{%([-+]?)\s*endraw\s*[-+]?%}/g) ??
						syntaxError('missing end of raw directive'),
				);
			} else if (opener) {
				this.tokens.push({kind: 'symbol', text: opener});
				this.readWords(opener === '{{' ? '}}' : '%}');
			}
		}
	}

	readWords(closer?: '}}' | '%}'): void {
		let depth = 0;
		for (this.take(spaces); this.index < this.source.length; this.take(spaces)) {
			const ending = closer && depth <= 0 ? this.take(closers[closer]) : undefined;
			if (ending) {
				this.tokens.push({kind: 'symbol', text: closer!});
				this.afterTag(ending);
				return;
			}

			const token = this.readWord(closer === '}}' && this.options.keepsBackslashes);
			if (token.kind === 'symbol') {
				depth += Number('([{'.includes(token.text)) - Number(')]}'.includes(token.text));
			}

			this.tokens.push(token);
		}
	}

	private readWord(keepsBackslashes: boolean): Token {
		spend(operationsPerWord);
		for (const [kind, pattern] of wordPatterns) {
			const text = this.take(pattern);
			if (text && kind === 'string') {
				return {kind, text: keepsBackslashes ? text.slice(1, -1) : unescape(text.slice(1, -1))};
			}

			if (text) {
				return {kind, text};
			}
		}

		return syntaxError(`unexpected character '${this.source[this.index]}'`);
	}

	/** Reads the text up to a tag, and gives that tag. */
	private readText(tag: RegExp): string | undefined {
		const start = this.index;
		const match = this.find(tag);
		let text = this.source.slice(start, match?.index);
		if (match?.[1] === '-') {
			text = text.trimEnd();
		} else if (match?.[1] === '' && this.options.lstripBlocks && !match[0].startsWith('{{')) {
			const lineStart = text.lastIndexOf('\n') + 1;
			const startsLine = lineStart > 0 || start === 0 || this.source[start - 1] === '\n';
			text = startsLine && text.slice(lineStart).trim() === '' ? text.slice(0, lineStart) : text;
		}

		if (text !== '') {
			this.tokens.push({kind: 'text', text});
		}

		return match?.[0];
	}

	private afterTag(tag: string): void {
		if (tag.at(-3) === '-') {
			this.take(spaces);
		} else if (
			this.options.trimBlocks &&
			tag.at(-3) !== '+' &&
			!tag.endsWith('}}') &&
			this.source[this.index] === '\n'
		) {
			this.index++;
		}
	}

	private find(pattern: RegExp): RegExpExecArray | undefined {
		pattern.lastIndex = this.index;
		const match = pattern.exec(this.source) ?? undefined;
		this.index = match ? pattern.lastIndex : this.source.length;
		return match;
	}

	private take(pattern: RegExp): string | undefined {
		pattern.lastIndex = this.index;
		const text = pattern.exec(this.source)?.[0];
		this.index += text?.length ?? 0;
		return text;
	}
}

export function lexTemplate(source: string, options: LexerOptions): Token[] {
	const lexer = new Lexer(source, options);
	lexer.readTemplate();
	return lexer.tokens;
}

export function lexExpression(source: string): Token[] {
	const lexer = new Lexer(source, {
		keepsBackslashes: false,
		trimBlocks: false,
		lstripBlocks: false,
	});
	lexer.readWords();
	return lexer.tokens;
}
