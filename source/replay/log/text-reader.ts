import type {Host} from '../../project/project.js';
import {opensHeading, parseBubble, parseHeading, type Heading} from './banners.js';
import type {LoggedResult} from './logged-run.js';
import {failureIn, parsePayload} from './result-fields.js';
import {parseIncludeLine, parseRecapLine, parseResultLine} from './result-lines.js';
import {isLoss} from './results.js';
import {copyOf, type RunBuilder} from './run-builder.js';
import type {Runs} from './choose-run.js';

type Reported = {readonly host: Host; readonly result: LoggedResult};

/** A line that has been read before, and the one that last came after it. */
type Seen = Reported & {readonly text: string; next?: Seen};

/** A failure whose payload may go on in the next lines. */
type OpenFailure = Reported & {
	readonly line: number;
	readonly time?: number;
	readonly first: string;
	readonly rest: string[];
};

const mostPayloadLines = 400;
const mostNameLines = 20;

/** Most lines of a large log have been seen before. Longer ones seldom have. */
const remembered = {lines: 200_000, length: 200};

const profileLine = /^\w+ \d\d \w+ \d{4} .*\(\d+:[\d:.]+\) +(\d+):(\d\d):([\d.]+) \*/;
const releaseLine = /^ansible-playbook (?:\[core )?(\d+\.\d+\.\d+)/;
const errorLine = /^ ?(?:\[ERROR]:|ERROR!) (.*)/;
const sectionLine = /^(?:STDOUT|STDERR|MSG):$/;

/** Reads the output of Ansible's default callback, line by line, from one process. */
export class TextReader {
	run?: RunBuilder;
	private failure?: OpenFailure;
	private readonly seen = new Map<string, Seen>();
	private lastSeen?: Seen;
	/** The lines so far of a banner that takes several. */
	private heading?: {readonly lines: string[]; readonly isBubble: boolean};
	/** The debug callback prints texts with no indent, and one may be another playbook's output. */
	private quoting?: 'section' | 'playbook';
	private showsArguments = false;
	private profiledAt?: number;
	/** What was printed before the run's first banner. */
	private preamble: {release?: string; isCheck?: boolean} = {};

	/** Where all lines are known to come from one process, a recap ends only one of its playbooks. */
	constructor(
		private readonly runs: Runs,
		private readonly isOneProcess = false,
	) {}

	/** Whether a run is under way and has shown results, so that the form of its lines is known. */
	get isMidRun(): boolean {
		return this.run !== undefined && this.run.hasResults && !this.isOver(this.run);
	}

	read(text: string, line: number, time?: number): void {
		if (text === '') {
			return;
		}

		if (this.heading ?? this.quoting) {
			this.readUnusual(text, line, time);
			return;
		}

		const isIndented = text.startsWith(' ');
		const isRead = isIndented
			? false
			: this.readResult(text, line, time) || this.readHeading(text, line, time);
		if (!isRead) {
			this.readOther(text, isIndented);
		}
	}

	/** A line that can only be part of the last message. */
	continue(text: string): void {
		if (this.failure && this.failure.rest.length < mostPayloadLines) {
			this.failure.rest.push(text);
		}
	}

	/** Enters a failure that waits for more of its payload. */
	flush(): void {
		if (this.failure) {
			const {host, result, line, time, first, rest} = this.failure;
			const run = this.run!;
			this.failure = undefined;
			run.add(
				host,
				run.pool.share({...result, ...failureIn(parsePayload(first, rest))}),
				line,
				time,
			);
		}
	}

	private isOver({ending}: RunBuilder): boolean {
		return ending.kind === 'recap' || ending.kind === 'interrupted';
	}

	/** The run that a banner or a result belongs to, which is a new one if the last is over. */
	private currentRun(): RunBuilder {
		this.flush();
		if (!this.run || (this.isOver(this.run) && !this.isOneProcess)) {
			this.run = Object.assign(this.runs.start(), this.preamble);
			this.preamble = {};
			this.profiledAt = undefined;
			this.showsArguments = false;
			this.seen.clear();
			this.lastSeen = undefined;
		}

		return this.run;
	}

	/** Hosts report in much the same order at each task, and to compare is quicker than to look up. */
	private recall(text: string): Seen | undefined {
		const {lastSeen} = this;
		const seen = lastSeen?.next?.text === text ? lastSeen.next : this.seen.get(text);
		if (lastSeen && seen) {
			lastSeen.next = seen;
		}

		this.lastSeen = seen;
		return seen;
	}

	private readResult(text: string, line: number, time: number | undefined): boolean {
		const isShort = text.length <= remembered.length;
		const known = isShort && this.run?.ending.kind === 'cut' ? this.recall(text) : undefined;
		if (known) {
			this.flush();
			this.run!.add(known.host, known.result, line, time);
			return true;
		}

		const parsed = parseResultLine(text);
		// What follows a recap is some other program's output, until a banner starts the next run.
		if (!parsed || (this.run && this.isOver(this.run))) {
			return this.readInclude(text, line, time);
		}

		const run = this.currentRun();
		const host = run.host(parsed.host);
		run.ending = {kind: 'cut'};
		if (isLoss(parsed.result)) {
			const first = text.slice(parsed.payloadStart).trim();
			this.failure = {host, result: parsed.result, line, time, first, rest: []};
			return true;
		}

		const result = run.pool.share(parsed.result);
		if (isShort && this.seen.size < remembered.lines) {
			const copy = copyOf(text);
			this.seen.set(copy, {host, result, text: copy});
		}

		run.add(host, result, line, time);
		return true;
	}

	private readInclude(text: string, line: number, time: number | undefined): boolean {
		const parsed = text.startsWith('included: ') ? parseIncludeLine(text) : undefined;
		if (!parsed || !this.run || this.isOver(this.run)) {
			return false;
		}

		const run = this.currentRun();
		const result = run.pool.share(parsed.result);
		for (const name of parsed.hosts) {
			run.add(run.host(name), result, line, time);
		}

		return true;
	}

	private readHeading(text: string, line: number, time: number | undefined): boolean {
		const heading = /^[DGNPRT]/.test(text) ? parseHeading(text) : undefined;
		if (heading) {
			this.announce(heading, line, time);
			return true;
		}

		if (opensHeading(text)) {
			this.heading = {lines: [text], isBubble: false};
			return true;
		}

		const bubble = /^[</] [A-Z]{3}/.test(text) ? parseBubble(text) : undefined;
		if (bubble) {
			this.heading = {lines: [], isBubble: true};
			this.readUnusual(text, line, time);
		}

		return bubble !== undefined;
	}

	private announce(heading: Heading, line: number, time: number | undefined): void {
		if (heading.kind === 'check') {
			// Ansible prints it before the first play, and again after the recap.
			this.preamble.isCheck = !this.run?.isCheck;
			return;
		}

		const run = this.currentRun();
		switch (heading.kind) {
			case 'play': {
				run.ending = {kind: 'cut'};
				run.startBatch(heading.name, line);
				break;
			}

			case 'recap': {
				run.startRecap(time);
				break;
			}

			case 'no-more-hosts': {
				Object.assign(run.batches.at(-1) ?? {}, {ranOutOfHosts: true});
				break;
			}

			default: {
				const name = this.withoutArguments(heading.name);
				const start = time ?? this.profiledAt;
				this.profiledAt = undefined;
				run.startTask({name, isHandler: heading.kind === 'handler', line, start});
			}
		}
	}

	/** With display_args_to_stdout, a name is followed by a space and then any arguments. */
	private withoutArguments(name: string): string {
		this.showsArguments ||= name === 'Gathering Facts ' || name.includes(' _raw_params=');
		return (this.showsArguments ? name.replace(/ \w+=.*/s, '') : name).trim();
	}

	private readUnusual(text: string, line: number, time: number | undefined): void {
		if (this.heading) {
			this.continueHeading(text, line, time);
		} else if (this.quoting === 'playbook') {
			this.continue(text);
			this.quoting = parseHeading(text)?.kind === 'recap' ? undefined : 'playbook';
		} else if (parseHeading(text)?.kind === 'play') {
			this.quoting = 'playbook';
		} else {
			this.quoting = undefined;
			this.continue(text);
		}
	}

	private continueHeading(text: string, line: number, time: number | undefined): void {
		const {lines, isBubble} = this.heading!;
		const bubble = isBubble ? parseBubble(text) : undefined;
		// A banner that a narrow terminal cut short has no end, and its results follow at once.
		if (isBubble ? !bubble : (parseResultLine(text) ?? parseHeading(text))) {
			this.heading = undefined;
			const cutShort = parseHeading(`${lines[0]!}]`);
			if (cutShort) {
				this.announce(cutShort, line - lines.length, time);
			}

			this.read(text, line, time);
			return;
		}

		lines.push(bubble?.text ?? text);
		const isLast = bubble?.isLast ?? true;
		const heading = isLast ? parseHeading(lines.join(isBubble ? ' ' : '\n')) : undefined;
		if (heading ?? (bubble?.isLast === true || lines.length > mostNameLines)) {
			this.heading = undefined;
		}

		if (heading) {
			this.announce(heading, line - lines.length + 1, time);
		}
	}

	private readOther(text: string, isIndented: boolean): void {
		const {run} = this;
		const row = run?.ending.kind === 'recap' ? parseRecapLine(text) : undefined;
		if (row) {
			run!.recap!.set(run!.host(row.host), row.recap);
			run!.hasShortRecap = row.isShort;
			return;
		}

		this.continue(text);
		if (isIndented && !text.startsWith(' [ERROR]')) {
			return;
		}

		if (text.startsWith('...ignoring')) {
			this.ignoreFailure();
		} else if (text.startsWith('skipping: no hosts matched')) {
			Object.assign(run?.batches.at(-1) ?? {}, {matchedNoHosts: true});
		} else if (sectionLine.test(text)) {
			this.quoting = 'section';
		} else {
			this.readProfile(text);
			this.readRelease(text);
			this.readError(text);
		}
	}

	private ignoreFailure(): void {
		const {run, failure} = this;
		if (run?.pool.isCrowded && failure) {
			const changed = /\bchanged"?: true/.test([failure.first, ...failure.rest].join(' '));
			this.failure = undefined;
			run.add(
				failure.host,
				run.pool.share({...failure.result, changed}),
				failure.line,
				failure.time,
			);
		}

		this.flush();
		run?.ignoreFailure();
	}

	/** profile_tasks prints after a task's banner or, where results are hidden, before it. */
	private readProfile(text: string): void {
		const [, hours, minutes, seconds] = profileLine.exec(text) ?? [];
		if (this.run && seconds !== undefined) {
			const elapsed = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
			this.flush();
			this.run.endedAt = Math.max(this.run.endedAt ?? 0, elapsed);
			if (this.run.isAwaitingResults) {
				this.run.setTaskStart(elapsed);
			} else {
				this.profiledAt = elapsed;
			}
		}
	}

	/** A verbose run opens with its release, so whatever ran before it is over. */
	private readRelease(text: string): void {
		const release = releaseLine.exec(text)?.[1];
		if (release) {
			this.flush();
			this.run = undefined;
			this.preamble = {release: copyOf(release)};
		}
	}

	/** An error ends the run only if nothing follows it: since 2.19, each failure prints one too. */
	private readError(text: string): void {
		const message = errorLine.exec(text)?.[1];
		if (this.run && !this.isOver(this.run) && message !== undefined) {
			this.flush();
			if (message.startsWith('User interrupted execution')) {
				this.run.ending = {kind: 'interrupted'};
			} else if (!message.startsWith('Task failed')) {
				this.run.ending = {kind: 'error', message: copyOf(message.slice(0, 500))};
			}
		}
	}
}
