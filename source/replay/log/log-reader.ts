import {InputError} from '../../base/input-error.js';
import {LimitError, limits} from '../../base/limits.js';
import {JsonReader} from './json-reader.js';
import {JsonScanner} from './json-scanner.js';
import {LineSplitter, type LineSink} from './lines.js';
import type {LoggedRun} from './logged-run.js';
import {LogClock, logPathColumns, logPathLength, Prefix} from './prefix.js';
import {Refusals} from './not-a-log.js';
import {Runs} from './choose-run.js';
import {TextReader} from './text-reader.js';

/** The run that was asked for, and which of the log's runs it is. */
export type Log = {
	readonly name: string;
	readonly run: LoggedRun;
	readonly number: number;
	readonly runCount: number;
};

const longestPrefix = 300;
const firstBanner = /(?:< |\/ )?\b(?:(?:PLAY|TASK|RUNNING HANDLER):? \[|PLAY RECAP\b|DRY RUN \*)/;
const jsonStart = /^(\[?\d{4}-\d\d-\d\dT[\d:.]+Z]? (?:\d\d[OE] )?)?(?:\[?{\s*(?:"|$)|\[$)/;

/** Runs that write to one `log_path` at the same time. Any more are long over. */
const mostProcesses = 16;

/** Reads a log of any form as its text arrives, and keeps no more of it than one run's results. */
export class LogReader implements LineSink {
	private readonly runs: Runs;
	private readonly text: TextReader;
	private readonly json: JsonReader;
	private readonly lines = new LineSplitter(this);
	private readonly refusals = new Refusals();
	private readonly clock = new LogClock();
	private scanner?: JsonScanner;
	private prefix?: Prefix;
	/** In a `log_path` file: a reader for each process, and the one that wrote last. */
	private readonly processes = new Map<string, TextReader>();
	private writer?: {readonly process: string; readonly reader: TextReader};
	private isAfterEmptyMessage = false;
	private lineNumber = 0;
	private length = 0;

	/** `wanted` is the number of a run, from 1. Without it, the last run is read. */
	constructor(
		readonly name: string,
		private readonly wanted?: number,
	) {
		this.runs = new Runs(wanted);
		this.text = new TextReader(this.runs);
		this.json = new JsonReader(this.runs);
	}

	write(chunk: string): void {
		this.length += chunk.length;
		checkLogSize(this.name, this.length);
		this.lines.write(chunk);
	}

	/** What has been read so far, once that is enough to show. */
	peek(): Log | undefined {
		for (const reader of [this.text, this.json, ...this.processes.values()]) {
			reader.flush();
		}

		const {kept, count} = this.runs;
		return kept && kept.batches.length > 0
			? {name: this.name, run: kept.snapshot(), number: this.wanted ?? count, runCount: count}
			: undefined;
	}

	/** Throws an InputError that names the cause if the log has no run to show. */
	end(): Log {
		this.lines.end();
		this.runs.joinPlaybooks();
		const log = this.peek();
		const {count, kept} = this.runs;
		if (log) {
			return log;
		}

		if (count > 0 && !kept) {
			throw new InputError(`${this.name} has no run ${this.wanted}.`, {
				hint: count === 1 ? 'It holds one run.' : `It holds ${count} runs, numbered from 1.`,
			});
		}

		throw this.refusals.explain(this.name, {isEmpty: this.length === 0, hasRecap: count > 0});
	}

	line(line: string): void {
		this.lineNumber++;
		if (this.scanner?.isInside && this.continuesJson(line)) {
			return;
		}

		if (this.runs.count === 0) {
			this.refusals.note(line);
		}

		const {isMidRun} = this.text;
		if (!isMidRun && (this.readLogPath(line) || this.startsJson(line))) {
			return;
		}

		// ansible-runner lets a few lines of plain output through among its events.
		if (this.json.isMidRun) {
			return;
		}

		if (!isMidRun) {
			this.learnPrefix(line);
		}

		const start = this.prefix?.lengthIn(line) ?? 0;
		if (start === -1) {
			this.text.continue(line);
		} else if (start === 0) {
			this.text.read(line, this.lineNumber);
		} else {
			const column = this.prefix!.timeIn(line);
			const time = column === -1 ? undefined : this.clock.read(line, column);
			this.text.read(line.slice(start), this.lineNumber, time);
		}
	}

	more(piece: string): void {
		if (this.scanner?.isInside) {
			this.scanner.scan(piece);
		}
	}

	/** Until a run shows results, each banner shows what stands before Ansible's own text. */
	private learnPrefix(line: string): void {
		const index = firstBanner.exec(line.slice(0, longestPrefix))?.index;
		const example = line.slice(0, index);
		// A banner within quotes is a line of some result, such as the output of another playbook.
		if (index !== undefined && !/["']\s*$|\\n$/.test(example)) {
			this.prefix = index === 0 ? undefined : new Prefix(example);
		}
	}

	private readLogPath(line: string): boolean {
		const start = logPathLength(line);
		if (start === -1) {
			return this.continuesMessage(line);
		}

		const {time, process: column} = logPathColumns;
		// V8 does this several times faster than startsWith.
		if (!this.writer || line.indexOf(this.writer.process, column) !== column) {
			const process = /^(?:p=\S+ u=\S+|\S+) /.exec(line.slice(column))?.[0] ?? '';
			this.writer = {process, reader: this.readerFor(process)};
		}

		this.isAfterEmptyMessage = start === line.length;
		this.writer.reader.read(line.slice(start), this.lineNumber, this.clock.read(line, time));
		return true;
	}

	/** Only a message's first line has the prefix. Some releases start a banner with a line end. */
	private continuesMessage(line: string): boolean {
		if (!this.writer || this.runs.count === 0) {
			return false;
		}

		if (this.isAfterEmptyMessage) {
			this.writer.reader.read(line, this.lineNumber);
		} else {
			this.writer.reader.continue(line);
		}

		this.isAfterEmptyMessage = false;
		return true;
	}

	private readerFor(process: string): TextReader {
		const reader = this.processes.get(process) ?? new TextReader(this.runs, true);
		// Ansible's workers log under ids of their own, and never start a run.
		for (const [other, {run}] of this.processes) {
			const isIdle = run === undefined && other !== this.writer?.process;
			if (isIdle || other === process || this.processes.size > mostProcesses) {
				this.processes.get(other)!.flush();
				this.processes.delete(other);
			}
		}

		this.processes.set(process, reader);
		return reader;
	}

	private startsJson(line: string): boolean {
		const match = jsonStart.exec(line);
		if (!match) {
			return false;
		}

		const text = line.slice(match[1]?.length ?? 0);
		const isEvent = text.length < 100_000 && /^{"(?:_event|uuid|counter|event)"/.test(text);
		this.prefix = match[1] ? new Prefix(match[1]) : undefined;
		if (isEvent && text.endsWith('}')) {
			this.json.read('event', text, this.lineNumber);
			return true;
		}

		this.scanner = new JsonScanner((kind, part) => {
			this.json.read(kind, part, this.lineNumber);
		});
		this.scanner.scan(text);
		return true;
	}

	/** A line that JSON cannot hold ends the document, which was cut short or was none. */
	private continuesJson(line: string): boolean {
		const text = this.prefix ? line.slice(Math.max(0, this.prefix.lengthIn(line))) : line;
		if (/^(?:[A-Za-z]|{"(?:_event|uuid)")/.test(text)) {
			this.scanner = undefined;
			return false;
		}

		if (!/^\[[A-Z]/.test(text)) {
			this.scanner!.scan(text);
		}

		return true;
	}
}

export function checkLogSize(name: string, bytes: number): void {
	if (bytes > limits.logBytes) {
		throw new LimitError(`${name} is larger than ${limits.logBytes / 2 ** 30} GB.`, {
			hint: 'Cut out the run that you want, as with tail, and replay that.',
		});
	}
}

export function readLog(name: string, text: string, wanted?: number): Log {
	const reader = new LogReader(name, wanted);
	reader.write(text);
	return reader.end();
}
