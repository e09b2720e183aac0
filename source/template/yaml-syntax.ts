import {
	Composer, Lexer, LineCounter, Parser, type CST, type ParsedNode, type YAMLError,
} from 'yaml';
import {exitCodes, InputError} from '../base/input-error.js';
import {limits} from '../base/limits.js';
import type {Position, SourceFile} from '../base/position.js';

export const quoteHint = 'A value that starts with "{{" must be quoted as a whole: "{{ name }} and the rest".';

type Step = (this: LexerState) => Generator<string, unknown>;
type LexerState = {indentNext: number; parseQuotedScalar: Step; parseFlowCollection: Step};

/** PyYAML lets quoted text and bracketed lists go on at any indentation. The library has no option for that, so its lexer is told to expect none there. */
function lenientLexer(): Lexer {
	const lexer = new Lexer();
	const state = lexer as unknown as LexerState;
	for (const name of ['parseQuotedScalar', 'parseFlowCollection'] as const) {
		const step = state[name];
		state[name] = function * () {
			const {indentNext} = this;
			this.indentNext = 0;
			const next = yield * step.call(this);
			this.indentNext = indentNext;
			return next;
		};
	}

	return lexer;
}

function hintFor({code}: YAMLError, line: string): string | undefined {
	if (/^\s*\t/.test(line)) {
		return 'Indent with spaces, not tabs.';
	}

	if (line.includes('\u00A0')) {
		return 'This line holds a no-break space. Type an ordinary space in its place.';
	}

	if (/(?:: |- )\s*{{/.test(line)) {
		return quoteHint;
	}

	if (code === 'BLOCK_AS_IMPLICIT_KEY' && /: .*: /.test(line)) {
		return 'A value that holds ": " must be quoted as a whole.';
	}

	if (code === 'BAD_DQ_ESCAPE') {
		return 'Between double quotes a backslash starts an escape. Double it, or use single quotes.';
	}

	return /: +(["']).*\1.*\S/.test(line) ? 'A value that starts with a quote must end with it.' : 'Check the indentation, the quotes and the brackets here and just above.';
}

/** The YAML grammar for one file, with its faults as InputErrors. */
export class YamlSyntax {
	private lines = new LineCounter();

	constructor(private readonly file: SourceFile) {}

	parse(): ParsedNode | null {
		const strict = this.compose(new Lexer());
		const [fault] = strict.errors;
		if (!fault) {
			return strict.contents;
		}

		// The strict reading's fault is the one to show: the lenient one lets an open quote run on for many lines.
		const lenient = this.compose(lenientLexer());
		if (lenient.errors.length === 0) {
			return lenient.contents;
		}

		const line = this.file.text.split('\n')[this.positionOf(fault.pos[0]).line - 1] ?? '';
		throw this.error(`This is not valid YAML: ${fault.message.replace(/^[A-Z](?=[a-z ])/, letter => letter.toLowerCase())}.`, fault.pos[0], hintFor(fault, line));
	}

	positionOf(offset: number): Position {
		const {line, col} = this.lines.linePos(offset);
		return {file: this.file, line, column: col};
	}

	error(message: string, offset: number, hint?: string): InputError {
		return new InputError(message, {at: this.positionOf(offset), hint, exitCode: exitCodes.parseError});
	}

	pastLimit(message: string, offset: number): InputError {
		return new InputError(message, {at: this.positionOf(offset)});
	}

	tooDeep(offset: number): InputError {
		return this.pastLimit(`This is nested more than ${limits.nesting} levels deep.`, offset);
	}

	private compose(lexer: Lexer) {
		const composer = new Composer({schema: 'failsafe', uniqueKeys: false, resolveKnownTags: false});
		const [document, second] = composer.compose(this.tokens(lexer), true, this.file.text.length);
		if (second && document!.errors.length === 0) {
			throw this.error('A second YAML document starts here, and Ansible reads only files with one.', second.range[0], 'Remove this "---".');
		}

		return document!;
	}

	private * tokens(lexer: Lexer): Generator<CST.Token> {
		this.lines = new LineCounter();
		this.lines.addNewLine(0);
		const parser = new Parser(this.lines.addNewLine);
		let count = 0;
		for (const lexeme of lexer.lex(this.file.text)) {
			yield * parser.next(lexeme);
			if (parser.stack.length > limits.nesting + 2) {
				throw this.tooDeep(parser.offset);
			}

			if (++count > limits.yamlTokens) {
				throw this.pastLimit(`This file has more than the limit of ${limits.yamlTokens} YAML tokens.`, parser.offset);
			}
		}

		yield * parser.end();
	}
}
