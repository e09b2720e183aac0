import {
	LineCounter, parseDocument, type ParsedNode, type YAMLError,
} from 'yaml';
import {exitCodes, InputError} from '../base/input-error.js';
import {limits} from '../base/limits.js';
import type {Position, SourceFile} from '../base/position.js';

export const quoteHint = 'A value that starts with "{{" must be quoted as a whole: "{{ name }} and the rest".';

/** The YAML grammar for one file, with its faults as InputErrors. */
export class YamlSyntax {
	private lines = new LineCounter();

	constructor(private readonly file: SourceFile) {}

	parse(): ParsedNode | null {
		this.lines = new LineCounter();
		const {contents, errors} = parseDocument(this.file.text, {
			schema: 'failsafe', uniqueKeys: false, prettyErrors: false, lineCounter: this.lines,
		});
		if (errors[0]) {
			throw this.explain(errors[0]);
		}

		return contents;
	}

	positionOf(offset: number): Position {
		const {line, col} = this.lines.linePos(offset);
		return {file: this.file, line: Math.max(line, 1), column: col};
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

	private explain({message, pos: [offset]}: YAMLError): InputError {
		return this.error(`This is not valid YAML: ${message}.`, offset);
	}
}
