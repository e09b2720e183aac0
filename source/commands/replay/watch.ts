import {openSync} from 'node:fs';
import process from 'node:process';
import {ReadStream} from 'node:tty';
import {setTimeout as sleep} from 'node:timers/promises';
import {exitCodes} from '../../base/input-error.js';
import type {Log} from '../../replay/log/log-reader.js';
import {atEndOfLog} from '../../session/real-run.js';
import {openSession, type Session} from '../../session/session.js';
import type {Feed, LiveOptions} from '../../terminal/live.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {CommandContext} from '../context.js';
import {showSession} from '../open/show-session.js';
import {PipedLog, type GrowingLog} from './growing-log.js';
import type {Pipe} from './pipe.js';

export type Replayer = (log: Log, isLive: boolean) => Timeline;

/** In milliseconds. A large run is looked at less often, so that it takes little of the machine. */
const shortestPause = 150;
const restPerWork = 4;
const patience = 3000;

/** The run as its log now shows it, once that has a result. */
function latest(log: GrowingLog, replayer: Replayer): Timeline | undefined {
	const read = log.hasEnded ? log.reader.end() : log.reader.peek();
	const hasStarted = read !== undefined && (log.hasEnded || read.run.hosts.length > 0);
	return hasStarted ? replayer(read, !log.hasEnded) : undefined;
}

async function until<Found>(look: () => Found | undefined): Promise<Found> {
	for (let found = look(); ; found = look()) {
		if (found !== undefined) {
			return found;
		}

		// eslint-disable-next-line no-await-in-loop -- It polls.
		await sleep(shortestPause);
	}
}

/** Keeps the screen up with a log. It closes the screen for a question, and for an error. */
class LogFeed {
	failure?: Error;
	isAsked = false;

	constructor(
		private readonly log: GrowingLog,
		private readonly replayer: Replayer,
	) {}

	readonly start: Feed = (send, controls) => {
		this.isAsked = false;
		const look = () => {
			const start = performance.now();
			try {
				const isNews = this.log.read() || this.log.hasEnded;
				const timeline = isNews ? latest(this.log, this.replayer) : undefined;
				if (timeline) {
					send({kind: 'log-grew', timeline});
					// Ansible's warnings go to standard error, and so straight over the picture.
					controls.redraw();
				}
			} catch (error) {
				this.failure = error as Error;
			}

			this.isAsked = this.log instanceof PipedLog && this.log.isAsking;
			if (this.failure ?? this.isAsked) {
				controls.leave(exitCodes.error);
			} else if (!this.log.hasEnded) {
				timer = setTimeout(
					look,
					Math.max(shortestPause, (performance.now() - start) * restPerWork),
				);
			}
		};

		let timer = this.log.hasEnded ? undefined : setTimeout(look, shortestPause);
		return () => {
			clearTimeout(timer);
		};
	};
}

/** Opens on the run's latest step, and shows it until the user leaves. */
async function show(session: Session, feed: LogFeed, screen: LiveOptions) {
	const left = await showSession(session, {...screen, feed: feed.start});
	if (feed.failure) {
		throw feed.failure;
	}

	return left;
}

async function firstSight(
	log: GrowingLog,
	replayer: Replayer,
	onSilence: () => void,
): Promise<Session> {
	const hint = setTimeout(onSilence, patience);
	try {
		const timeline = await until(() =>
			log.read() || log.hasEnded ? latest(log, replayer) : undefined,
		);
		return atEndOfLog(openSession(timeline));
	} finally {
		clearTimeout(hint);
	}
}

/** It opens at the end, since the first question is how things stand now. */
export async function showLog(timeline: Timeline, screen: LiveOptions): Promise<number> {
	const {exitCode} = await showSession(atEndOfLog(openSession(timeline)), screen);
	return exitCode;
}

export async function watchFile(
	log: GrowingLog,
	replayer: Replayer,
	screen: LiveOptions,
	context: CommandContext,
): Promise<number> {
	const session = await firstSight(log, replayer, () => {
		context.warn(`Waiting for a run to show in ${log.reader.name}.`);
	});
	const {exitCode} = await show(session, new LogFeed(log, replayer), screen);
	return exitCode;
}

/** The terminal, to read keys from while standard input is a pipe. */
export function openKeyboard(): ReadStream | undefined {
	try {
		return new ReadStream(openSync('/dev/tty', 'r'));
	} catch {
		return undefined;
	}
}

/** Gives the terminal back in the mode that a stream found it in, however the work ends. */
async function releasing<Result>(keys: ReadStream, work: Promise<Result>): Promise<Result> {
	try {
		return await work;
	} finally {
		keys.setRawMode(false);
		keys.destroy();
	}
}

/**
 * Shows the run that comes through a pipe. Whenever the screen is not up, the log is copied to the
 * terminal: until the first result, so that prompts for passwords work; while Ansible asks a
 * question; and from when the user leaves until the run ends.
 */
export async function watchPipe(
	{pipe, log, keyboard}: {pipe: Pipe; log: PipedLog; keyboard: ReadStream},
	replayer: Replayer,
	screen: LiveOptions,
	context: CommandContext,
): Promise<number> {
	pipe.startCopying();
	const feed = new LogFeed(log, replayer);
	const visit = async (opening: Session): Promise<{session: Session; exitCode: number}> => {
		const keys = openKeyboard()!;
		pipe.stopCopying();
		const {session, exitCode} = await releasing(keys, show(opening, feed, {...screen, keys}));
		if (!feed.isAsked) {
			return {session, exitCode};
		}

		pipe.startCopying();
		await until(() => ((log.read() || log.hasEnded) && !log.isAsking) || undefined);
		return visit(atEndOfLog(session, latest(log, replayer)));
	};

	const opening = await firstSight(log, replayer, () => {
		context.warn(
			'Waiting for the run. If its output comes late, set PYTHONUNBUFFERED=1 for Ansible.',
		);
	});
	// After a question, Ansible puts back the mode that it found. So raw mode is held throughout.
	keyboard.setRawMode(true);
	const {session, exitCode} = await releasing(keyboard, visit(opening));
	if (!pipe.hasEnded) {
		pipe.onData = undefined;
		pipe.startCopying();
		if (session.request?.kind === 'interrupt') {
			// Raw mode made a key of Ctrl+C. This is what the terminal would have sent to the job.
			process.kill(0, 'SIGINT');
		}

		await pipe.ended;
	}

	return exitCode;
}
