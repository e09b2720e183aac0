const secondsInDay = 86_400;
const timeOfDay = /(?<![\d:])\d{1,2}:\d\d:\d\d/;

/** What `log_path` writes before each message. Its fields have changed from release to release. */
const logPathPrefix = /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d+ [^|\n]{1,200}\| {0,2}/y;

/** The parts of a prefix that differ from line to line, and the pattern that stands for each. */
const changingParts: ReadonlyArray<readonly [RegExp, string]> = [
	// GitLab's stream mark: standard output or error, and whether the line goes on.
	[/\b\d\d[OE][ +]/y, String.raw`\d\d[OE][ +]?`],
	[/\d+(?:[.,]\d+)?/y, String.raw`\d+(?:[.,]\d+)?`],
	[/\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b/y, '[A-Z][a-z]{2}'],
	[/\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b/y, '[A-Z][a-z]{2}'],
	[/\b[AP]M\b/y, '[AP]M'],
	[/\b(?:DEBUG|INFO|WARNING|WARN|ERROR)\b/y, '[A-Z]{4,7}'],
	// Padding before a number. Spaces at the end stay exact, since indenting marks a payload.
	[/ +(?=\S)/y, ' +'],
];

/** A pattern for every text that has the form of this one. */
function shapeOf(text: string): string {
	let shape = '';
	for (let index = 0; index < text.length;) {
		const part = changingParts.find(([pattern]) => matchEnd(pattern, text, index) > index);
		shape += part ? part[1] : text[index]!.replace(/[$()*+.?[\\\]^{|}]/, String.raw`\$&`);
		index = part ? part[0].lastIndex : index + 1;
	}

	return shape;
}

function matchEnd(sticky: RegExp, text: string, from = 0): number {
	sticky.lastIndex = from;
	return sticky.test(text) ? sticky.lastIndex : -1;
}

function digitAt(line: string, index: number): number {
	// eslint-disable-next-line unicorn/prefer-code-point -- It is quicker, and digits are ASCII.
	const digit = line.charCodeAt(index) - 48;
	return digit >= 0 && digit <= 9 ? digit : -1;
}

const pairAt = (line: string, index: number) =>
	Math.max(0, digitAt(line, index)) * 10 + digitAt(line, index + 1);

/** Reads H:MM:SS and any fraction. It runs for every line, and so makes no string. */
function secondsAt(line: string, start: number): number {
	const colon = line.indexOf(':', start);
	let seconds =
		pairAt(line, colon - 2) * 3600 + pairAt(line, colon + 1) * 60 + pairAt(line, colon + 4);
	if (line[colon + 6] === '.' || line[colon + 6] === ',') {
		for (let index = colon + 7, unit = 0.1; digitAt(line, index) >= 0; index++, unit /= 10) {
			seconds += digitAt(line, index) * unit;
		}
	}

	return seconds;
}

/** Turns times of day into seconds that go on counting past midnight, or noon. */
export class LogClock {
	private offset = secondsInDay;
	private last = 0;

	read(line: string, start: number): number {
		const seconds = secondsAt(line, start);
		// A 12-hour clock falls back by half a day. Lines that are only out of order fall back less.
		while (seconds + this.offset < this.last - secondsInDay / 24) {
			this.offset += secondsInDay / 2;
		}

		this.last = seconds + this.offset;
		return this.last;
	}
}

/** What a CI system or a logger puts before each line, learnt from one line that has it. */
export class Prefix {
	private readonly whole: RegExp;
	private readonly beforeTime?: RegExp;

	constructor(example: string) {
		const time = timeOfDay.exec(example);
		this.whole = new RegExp(shapeOf(example), 'y');
		// The digit keeps padding before the time from being taken for the prefix's end.
		this.beforeTime = time
			? new RegExp(
					shapeOf(`${example.slice(0, time.index)}#`).slice(0, -1) + String.raw`(?=\d)`,
					'y',
				)
			: undefined;
	}

	/** Where the line's own text starts, or -1 if it lacks the prefix. */
	lengthIn(line: string): number {
		return matchEnd(this.whole, line);
	}

	/** Where the time of day stands in a line with the prefix, or -1. */
	timeIn(line: string): number {
		return this.beforeTime ? matchEnd(this.beforeTime, line) : -1;
	}
}

/** Where the message starts in a line of a `log_path` file, or -1. */
export const logPathLength = (line: string): number => matchEnd(logPathPrefix, line);

/** In such a line: where the time of day stands, and where the fields that name the process do. */
export const logPathColumns = {time: 11, process: 24} as const;
