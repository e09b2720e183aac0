import path from 'node:path';
import {isatty} from 'node:tty';
import {setTimeout as sleep} from 'node:timers/promises';
import {exitCodes} from '../../base/input-error.js';
import {setupWithoutSecrets} from '../../explain/masked-setup.js';
import type {Log} from '../../replay/log/log-reader.js';
import {adviseRecovery} from '../../replay/recovery/advice.js';
import {flagsOf} from '../../replay/replay.js';
import {usageError} from '../../setup/fault-flags.js';
import type {Timeline} from '../../timeline/timeline.js';
import {warningsAt} from '../../timeline/warnings.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import {readCount} from '../arguments/read-setup.js';
import type {CommandContext} from '../context.js';
import {readScreenOptions, wantsScreen} from '../open/open.js';
import {runAsJson} from '../run/json.js';
import {runAsText} from '../run/text.js';
import {warnOf} from '../warnings.js';
import {FollowedLog, PipedLog} from './growing-log.js';
import {readLogFile} from './log-file.js';
import {readReplayer} from './read-replay.js';

const pollMilliseconds = 200;

function jsonAdditions(timeline: Timeline): Record<string, unknown> {
	const {simulated, divergence, notes} = timeline.source.log!;
	return {
		reproduce: simulated ? flagsOf(setupWithoutSecrets(simulated)) : null,
		diverges: divergence,
		recovery: adviseRecovery(timeline),
		notes,
	};
}

async function print(
	timeline: Timeline,
	args: Arguments,
	context: CommandContext,
): Promise<number> {
	warnOf(warningsAt(timeline.at(Infinity)), context);
	await context.print(
		args.has('json')
			? runAsJson(timeline, jsonAdditions(timeline))
			: runAsText(timeline, {isVerbose: args.has('verbose'), hasColour: context.hasColour}),
	);
	return exitCodes.ok;
}

/** Without a screen to draw on, a file is followed until its run is over and it has gone quiet. */
async function untilOver(log: FollowedLog): Promise<Log> {
	const isOver = () =>
		['recap', 'interrupted', 'error'].includes(log.reader.peek()?.run.ending.kind ?? '');
	while (log.read() || !isOver()) {
		// eslint-disable-next-line no-await-in-loop -- It polls.
		await sleep(pollMilliseconds);
	}

	return log.reader.end();
}

async function replayPipe(args: Arguments, context: CommandContext): Promise<number> {
	if (isatty(0)) {
		throw usageError(
			'- reads a log from a pipe, and there is none.',
			'For example: ansible-playbook site.yml | rollscope replay -',
		);
	}

	const {standardInput} = await import('./pipe.js');
	const pipe = standardInput();
	const log = new PipedLog(pipe, readCount(args, 'run'));
	const replayer = await readReplayer(args, context);
	if (wantsScreen(args, {...context, isInteractive: context.hasTerminal === true})) {
		const {openKeyboard, watchPipe} = await import('./watch.js');
		const keyboard = openKeyboard();
		if (keyboard) {
			return watchPipe({pipe, log, keyboard}, replayer, readScreenOptions(args), context);
		}
	}

	while (!log.hasEnded) {
		// eslint-disable-next-line no-await-in-loop -- It reads the log as it comes.
		await Promise.race([pipe.ended, sleep(pollMilliseconds / 10)]);
		log.read();
	}

	return print(replayer(log.reader.end(), false), args, context);
}

/** `rollscope replay`: a real run, from its log. It exits with 0 whenever the log could be read. */
export default async function replayCommand(
	args: Arguments,
	context: CommandContext,
): Promise<number> {
	const [name] = args.positionals;
	if (name === undefined) {
		throw usageError(
			'Name a log, or - for a pipe.',
			'For example: rollscope replay run.log site.yml -i hosts.ini',
		);
	}

	if (name === '-') {
		return replayPipe(args, context);
	}

	const run = readCount(args, 'run');
	const followed = args.has('follow')
		? new FollowedLog(path.resolve(context.folder, name), name, run)
		: undefined;
	if (followed && wantsScreen(args, context)) {
		const {watchFile} = await import('./watch.js');
		return watchFile(followed, await readReplayer(args, context), readScreenOptions(args), context);
	}

	const log = await (followed ? untilOver(followed) : readLogFile(name, context, run));
	const replayer = await readReplayer(args, context);
	const timeline = replayer(log, false);
	if (!wantsScreen(args, context)) {
		return print(timeline, args, context);
	}

	const {showLog} = await import('./watch.js');
	return showLog(timeline, readScreenOptions(args));
}
