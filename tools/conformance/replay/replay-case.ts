import {readFileSync, rmSync} from 'node:fs';
import {isDeepStrictEqual} from 'node:util';
import {capture} from '../../../source/commands/capture.js';
import type {CompletedRun, Files, Invocation} from '../case.js';
import {differenceBetween} from '../compare.js';
import {splitCues} from '../cues.js';
import {scratchFolder, writeProject} from '../folders.js';
import {recordLog} from '../record.js';
import {runRollscope} from '../run-rollscope.js';
import {twinOf} from '../twin.js';

type Replayed = CompletedRun & {
	readonly reproduce: readonly string[];
	readonly diverges: {readonly what: string; readonly why: string} | null;
};

const plugin = {
	'callback_plugins/printing.py': readFileSync(new URL('printing.py', import.meta.url), 'utf8'),
};

/** The seeds take turns at these. */
const verbosities = [[], ['-v'], [], ['-vv'], [], ['-vvv']];

async function replay(files: Files, args: readonly string[]): Promise<Replayed | string> {
	const folder = scratchFolder();
	writeProject(folder, files);
	const {stdout, stderr} = await capture(['replay', 'run.log', ...args, '--json'], {folder});
	rmSync(folder, {recursive: true});
	return stdout ? (JSON.parse(stdout) as Replayed) : stderr;
}

/** For each host, what it changed and failed, in order. Any log shows that much. */
function eventsOf({batches}: CompletedRun): Map<string, string[]> {
	const events = new Map<string, string[]>();
	for (const [host, status] of batches.flatMap(({tasks}) =>
		tasks.flatMap(({results}) => Object.entries(results)),
	)) {
		if (status !== 'ok' && status !== 'skipped') {
			events.set(host, [...(events.get(host) ?? []), status]);
		}
	}

	return events;
}

/**
 * The first way in which the replay of Ansible's own output differs from the run that it came from:
 * alone, with the playbook, or when the flags that it gives are simulated. The replay is told none
 * of the faults, facts and results that were acted out.
 */
export async function replayDifference(
	invocation: Invocation,
	seed: number,
): Promise<string | undefined> {
	const {faults, rest, version} = splitCues(invocation.args);
	const {log, recording} = await recordLog({
		files: {...invocation.files, ...plugin},
		args: [...invocation.args, ...verbosities[seed % verbosities.length]!],
	});
	// Where Ansible dies, the callback records nothing to hold a replay against.
	if ('error' in recording) {
		return undefined;
	}

	const files = {...twinOf(invocation.files, faults), 'run.log': log};
	const args = [...rest, ...(version ? ['--ansible-version', version] : [])];
	const [alone, retraced] = [await replay(files, []), await replay(files, args)];
	if (typeof alone === 'string' || typeof retraced === 'string') {
		return `The log is refused: ${typeof alone === 'string' ? alone : (retraced as string)}`;
	}

	if (!isDeepStrictEqual([alone.recap, eventsOf(alone)], [recording.recap, eventsOf(recording)])) {
		return 'The log alone gives other results or another recap.';
	}

	if (retraced.diverges) {
		return `${retraced.diverges.what} ${retraced.diverges.why}`;
	}

	const again = {...invocation, files, args: [...args, ...retraced.reproduce]};
	return differenceBetween(again, recording, await runRollscope(again));
}
