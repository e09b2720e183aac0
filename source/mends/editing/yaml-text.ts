import {parseDocument, stringify, type YAMLError} from 'yaml';
import {CannotMend} from './cannot-mend.js';
import {indentOf, isBlank, isComment, shifted} from './lines.js';

type Splice = {readonly start: number; readonly end: number; readonly text: string};

/** The commonest of some numbers. */
function commonest(numbers: readonly number[], fallback: number): number {
	const countOf = (wanted: number) => numbers.filter(number => number === wanted).length;
	return [...new Set(numbers)].sort((a, b) => countOf(b) - countOf(a))[0] ?? fallback;
}

const mostJoinedLines = 200;

/**
 * Ansible lets a text in quotes, or a list in brackets, go on at any indentation, and standard YAML
 * does not. Such a line is read as part of the one above, which moves no offset.
 */
function parseLeniently(name: string, saved: string): unknown {
	let text = saved;
	for (let joined = 0; joined < mostJoinedLines; joined++) {
		const {contents, errors} = parseDocument(text, {schema: 'failsafe', uniqueKeys: false});
		if (errors.length === 0) {
			return contents;
		}

		const [{code, pos}] = errors as [YAMLError];
		const end = code === 'BAD_INDENT' ? text.lastIndexOf('\n', pos[0]) : text.indexOf('\n', pos[0]);
		if (end === -1 || !['MISSING_CHAR', 'BAD_INDENT'].includes(code)) {
			break;
		}

		text = text.slice(0, end).replace(/\r$/, ' ') + ' ' + text.slice(end + 1);
	}

	throw new CannotMend(`${name} is not standard YAML, though Ansible reads it`);
}

/**
 * A YAML file as it was saved, and the changes to make to it. Changes are splices of the text, and
 * never a rewrite from a tree, so that all else keeps its comments, quotes and line ends.
 */
export class YamlText {
	/** Without their line ends. */
	readonly lines: readonly string[];
	/** Every scalar in it is text, so that a node can be written out again as it was spelled. */
	readonly root: unknown;
	/** How far a list stands in from its key, and a mapping. */
	readonly listIndent: number;
	readonly mappingIndent: number;
	private readonly text: string;
	private readonly lineEnd: string;
	private readonly lineStarts: readonly number[];
	private readonly splices: Splice[] = [];

	constructor(
		readonly name: string,
		private readonly saved: string,
	) {
		this.lineEnd = /\r?\n/.exec(saved)?.[0] ?? '\n';
		const body = saved.replace(/^\uFEFF/, '');
		this.text = body.endsWith('\n') ? body : body + this.lineEnd;
		// Writing would lose the bytes that were not UTF-8, and Ansible counts these other line ends.
		if (/\uFFFD|\r(?!\n)|[\u0085\u2028\u2029]/.test(body)) {
			throw new CannotMend(`${name} is not UTF-8 with ordinary line ends`);
		}

		this.root = parseLeniently(name, this.text);
		this.lines = this.text.split(/\r?\n/).slice(0, -1);
		this.lineStarts = [0, ...[...this.text.matchAll(/\n/g)].map(({index}) => index + 1)];
		this.listIndent = commonest(this.indentsUnderKeys(true), 2);
		this.mappingIndent = commonest(this.indentsUnderKeys(false), 2);
	}

	get isChanged(): boolean {
		return this.splices.length > 0;
	}

	/** The text with the changes made. */
	get result(): string {
		let result = '';
		let done = 0;
		for (const {start, end, text} of this.splices.toSorted(
			(a, b) => a.start - b.start || a.end - b.end,
		)) {
			if (start < done) {
				throw new CannotMend('its changes would overlap');
			}

			result += this.text.slice(done, start) + text;
			done = end;
		}

		result += this.text.slice(done);
		const mark = this.saved.startsWith('\uFEFF') ? '\uFEFF' : '';
		return mark + (this.saved.endsWith('\n') ? result : result.replace(/\r?\n$/, ''));
	}

	/** Lines are counted from 0. */
	offsetOf(line: number): number {
		return this.lineStarts[line]!;
	}

	lineOf(offset: number): number {
		let [low, high] = [0, this.lines.length];
		while (low < high) {
			const middle = Math.ceil((low + high) / 2);
			[low, high] = this.lineStarts[middle]! <= offset ? [middle, high] : [low, middle - 1];
		}

		return low;
	}

	slice(start: number, end: number): string {
		return this.text.slice(start, end);
	}

	splice(start: number, end: number, text: string): void {
		this.splices.push({start, end, text});
	}

	/** Replaces the lines from `from` up to, but not including, `to`. */
	replaceLines(from: number, to: number, lines: readonly string[]): void {
		const text = lines.map(line => line + this.lineEnd).join('');
		this.splice(this.offsetOf(from), this.offsetOf(to), text);
	}

	/** The first of the comment lines that stand right above a line, and no further in. */
	topOf(line: number): number {
		const column = indentOf(this.lines[line]!);
		const isOwn = (above = '') => isComment(above) && indentOf(above) === column;
		let top = line;
		while (isOwn(this.lines[top - 1])) {
			top--;
		}

		return top;
	}

	/** Where what starts at `line` ends, given a test of the lines that belong to it. */
	endOf(line: number, belongs: (line: string) => boolean): number {
		let end = line + 1;
		for (let next = end; next < this.lines.length; next++) {
			const text = this.lines[next]!;
			if (!isBlank(text) && belongs(text)) {
				end = next + 1;
			} else if (!isBlank(text) && !isComment(text)) {
				break;
			}
		}

		return end;
	}

	/** Data as lines in this file's style. It may hold nodes of a file, which keep their spelling. */
	linesFor(data: unknown): string[] {
		const options = {schema: 'failsafe', lineWidth: 0, indentSeq: this.listIndent > 0} as const;
		const lines = stringify(data, {
			...options,
			indent: this.mappingIndent,
			flowCollectionPadding: false,
		}).trimEnd();
		return lines.split('\n');
	}

	/** Lines as one item of a list, with as much room after the dash as the file leaves. */
	itemLines([first, ...rest]: readonly string[]): string[] {
		const widths = this.lines.flatMap(line => /^ *(- +)\w+:/.exec(line)?.[1]?.length ?? []);
		const width = commonest(widths, 2);
		return ['-'.padEnd(width) + first, ...shifted(rest, width)];
	}

	/** `true` or `false`, or `yes` or `no` where that is how the file spells them. */
	spell(value: boolean): string {
		const countOf = (pattern: RegExp) => this.text.match(pattern)?.length ?? 0;
		const saysYes = countOf(/: (?:yes|no)\s/g) > countOf(/: (?:true|false)\s/gi);
		return saysYes ? (value ? 'yes' : 'no') : String(value);
	}

	private indentsUnderKeys(isList: boolean): number[] {
		const lines = this.lines.filter(line => !isBlank(line) && !isComment(line));
		return lines.flatMap((line, index) => {
			const next = lines[index + 1] ?? '';
			const keyColumn = /^( *(?:- +)?)[\w.]+:\s*$/.exec(line)?.[1]?.length ?? Infinity;
			const indent = indentOf(next) - keyColumn;
			const fits = isList ? indent >= 0 : indent > 0;
			return fits && /^ *- /.test(next) === isList ? [indent] : [];
		});
	}
}
