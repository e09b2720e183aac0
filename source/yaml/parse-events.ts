import {parseEvents, YAMLException, type Event} from 'js-yaml';
import {exitCodes, InputError} from '../base/input-error.js';
import {LimitError, limits} from '../base/limits.js';
import type {Position, SourceFile} from '../base/position.js';

export const quoteHint =
	'A value that starts with "{{" must be quoted as a whole: "{{ name }} and the rest".';

type Hints = ReadonlyArray<readonly [sign: RegExp, hint: string]>;

/** Leftovers of pasting from a web page. The parser may trip over them only on the next line. */
const pasteHints: Hints = [
	[
		/\u00A0/,
		'There is a no-break space on this line or the one above. Type an ordinary space in its place.',
	],
	[/^```/m, 'Remove the ``` lines that came along from Markdown.'],
];

const hints: Hints = [
	[/^ *\t/, 'Indent with spaces, not tabs.'],
	[/(?:: |- ) *{{/, quoteHint],
	[
		/: +"[^"\\]*\\[^"\\nt]/,
		'Between double quotes a backslash starts an escape. Double it, or use single quotes.',
	],
	[/: +(?:"[^"]*"|'[^']*') *[^\s#]/, 'A value that starts with a quote must end with it.'],
	[/: [^"'[{].*: /, 'A value that holds ": " must be quoted as a whole.'],
	[/^/, 'Check the indentation, the quotes and the brackets here and just above.'],
];

/** How much text may be parsed again while blanks are inserted. */
const mostParsedAgain = 50_000_000;
const padding = ' '.repeat(32);

/**
 * PyYAML takes two things that the YAML standard does not: quoted text or a bracketed list that
 * goes on at any indentation, and a comment with no blank before it. Inserting blanks makes both
 * valid, and moves nothing to another line.
 */
function withBlanksInserted(text: string, reason: string, offset: number): string | undefined {
	const isOutdented = reason === 'deficient indentation' && offset < text.length;
	if (!isOutdented && !/^["'\]}]#/.test(text.slice(offset - 1, offset + 1))) {
		return undefined;
	}

	const place = isOutdented ? text.lastIndexOf('\n', offset - 1) + 1 : offset;
	const isHopeless = text.startsWith(padding.repeat(8), place);
	return isHopeless
		? undefined
		: text.slice(0, place) + (isOutdented ? padding : ' ') + text.slice(place);
}

/**
 * Parses one file into events, and turns syntax errors into InputErrors. Offsets count in `text`.
 * The parser is js-yaml, because it is several times faster than the `yaml` package on large
 * inventories and gives exact offsets. It cannot write a file back with its comments, so `yaml`
 * does all writing, and is loaded only then.
 */
export class YamlSyntax {
	text: string;
	private lineStarts?: number[];

	constructor(private readonly file: SourceFile) {
		this.text = file.text;
	}

	parse(): Event[] {
		this.checkSize();
		let firstFault: InputError | undefined;
		for (let spent = 0; ; spent += this.text.length + 1000) {
			try {
				return parseEvents(this.text, {maxDepth: limits.nesting + 1});
			} catch (error) {
				if (!(error instanceof YAMLException)) {
					throw error;
				}

				// Where blanks do not help, a quote or a bracket was left open, and the first fault is
				// the nearest to it.
				const offset = error.mark?.position ?? 0;
				firstFault ??= this.explain(error.reason, offset);
				const spaced =
					spent < mostParsedAgain ? withBlanksInserted(this.text, error.reason, offset) : undefined;
				if (spaced === undefined) {
					throw firstFault;
				}

				this.text = spaced;
				this.lineStarts = undefined;
			}
		}
	}

	positionOf(offset: number): Position {
		this.lineStarts ??= this.findLineStarts();
		let [low, high] = [0, this.lineStarts.length];
		while (high - low > 1) {
			const middle = Math.floor((low + high) / 2);
			if (this.lineStarts[middle]! <= offset) {
				low = middle;
			} else {
				high = middle;
			}
		}

		return {file: this.file, line: low + 1, column: offset - this.lineStarts[low]! + 1};
	}

	error(message: string, offset: number, hint?: string): InputError {
		return new InputError(message, {
			at: this.positionOf(offset),
			hint,
			exitCode: exitCodes.parseError,
		});
	}

	pastLimit(message: string, offset: number): InputError {
		return new LimitError(message, {at: this.positionOf(offset)});
	}

	tooDeep(offset: number): InputError {
		return this.pastLimit(`This is nested more than ${limits.nesting} levels deep.`, offset);
	}

	private findLineStarts(): number[] {
		const starts = [0];
		for (let end = this.text.indexOf('\n'); end !== -1; end = this.text.indexOf('\n', end + 1)) {
			starts.push(end + 1);
		}

		return starts;
	}

	/** Counted before parsing, because the parser holds a whole file's events in memory. */
	private checkSize() {
		const entries = /[,[{](?:\s*"[^"\n]{0,200}":)?|[-:?]\s/g;
		for (let count = 0; this.text.length > limits.yamlEntries && entries.test(this.text); count++) {
			if (count > limits.yamlEntries) {
				throw new LimitError(
					`${this.file.name} has more than the limit of ${limits.yamlEntries} entries.`,
				);
			}
		}
	}

	private explain(reason: string, offset: number): InputError {
		if (reason.startsWith('nesting exceeded')) {
			return this.tooDeep(offset);
		}

		const place = Math.min(offset, this.text.trimEnd().length);
		const start = this.text.lastIndexOf('\n', place - 1) + 1;
		const [line = ''] = this.text.slice(start, start + 1000).split('\n');
		const nearby = this.text.slice(
			Math.max(0, this.text.lastIndexOf('\n', start - 2)),
			start + line.length,
		);
		const hint =
			pasteHints.find(([sign]) => sign.test(nearby)) ?? hints.find(([sign]) => sign.test(line));
		const problem =
			reason === 'deficient indentation' ? 'a quote or a bracket is still open here' : reason;
		return this.error(`This is not valid YAML: ${problem}.`, place, hint?.[1]);
	}
}
