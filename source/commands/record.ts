import path from 'node:path';
import process from 'node:process';
import {usageError} from '../analysis/fault-flags.js';
import {openTimeline} from '../analysis/timeline.js';
import {exitCodes} from '../base/input-error.js';
import {printable} from '../base/printable.js';
import {cut} from '../screencast/cut.js';
import {
	targetOf, verifyFiles, writeFiles, type Report, type Target,
} from '../screencast/files.js';
import type {Direction} from '../screencast/record.js';
import type {Script} from '../screencast/script.js';
import {keysScript} from '../screencast/scripts/keys.js';
import {runScript} from '../screencast/scripts/run.js';
import {openSession} from '../session/session.js';
import {signalCodes} from '../ui/terminal/with-terminal.js';
import type {Context} from './context.js';
import type {Arguments} from './parse-arguments.js';
import {progressBar} from './progress.js';
import {readSetup} from './read-setup.js';
import {readDirection, readPresses, readRange} from './record-flags.js';

function readTargets(args: Arguments, {folder}: Context): Target[] {
	const targets = [...new Map(args.all('output').map(name => targetOf(name, folder)).map(target => [target.file, target])).values()];
	if (targets.length === 0) {
		throw usageError('Name a file to write, with -o.', 'For example: rollscope record any-errors-fatal -o demo.gif');
	}

	if (args.has('at') && !targets.some(({format}) => format.canBeStill)) {
		throw usageError('--at chooses the moment of a still, so it needs a .png or an .svg.', 'For part of a screencast, use --beats or --batches.');
	}

	return targets;
}

async function readScript(args: Arguments, context: Context, {display}: Direction): Promise<Script> {
	const range = readRange(args);
	const setup = await readSetup(args, context);
	const title = printable(setup.sources.playbooks.map(name => path.basename(name)).join(' '));
	const opening = openSession(openTimeline(setup));
	const script = args.has('keys') ? keysScript(title, opening, readPresses(args.all('keys').join(' ')), display) : runScript(title, opening);
	return range ? cut(script, range) : script;
}

/** A signal stops the work between two frames, so that it can clear up. */
async function untilSignal(work: (signal: AbortSignal) => Promise<number>): Promise<number> {
	const controller = new AbortController();
	const abort = (name: keyof typeof signalCodes) => {
		controller.abort(signalCodes[name]);
	};

	for (const name of Object.keys(signalCodes)) {
		process.on(name, abort);
	}

	try {
		return await work(controller.signal);
	} catch (error) {
		if (error !== controller.signal.reason) {
			throw error;
		}

		return error as number;
	} finally {
		for (const name of Object.keys(signalCodes)) {
			process.off(name, abort);
		}
	}
}

/** `rollscope record`: screencasts and stills, with no terminal. */
export default async function record(args: Arguments, context: Context): Promise<number> {
	const targets = readTargets(args, context);
	const direction = readDirection(args);
	const script = await readScript(args, context, direction);
	const progress = progressBar('Recording', context);
	const perform = args.has('verify') ? verifyFiles : writeFiles;
	return untilSignal(async signal => {
		const reports: Report[] = await perform(script, direction, targets, {signal, onProgress: progress.show}).finally(progress.clear);
		for (const warning of reports.flatMap(report => report.warning ?? [])) {
			context.warn(`warning: ${printable(warning)}`);
		}

		await context.print(reports.map(({text}) => `${printable(text)}\n`));
		if (reports.every(({isCurrent}) => isCurrent)) {
			return exitCodes.ok;
		}

		context.warn('hint: Run the same command without --verify to record it again.');
		return exitCodes.error;
	});
}
