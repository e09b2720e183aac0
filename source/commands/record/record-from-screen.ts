import process from 'node:process';
import {InputError} from '../../base/input-error.js';
import {printable} from '../../base/printable.js';
import {writeFiles, type OutputFile} from '../../screencast/files.js';
import {formatOf} from '../../screencast/formats.js';
import type {RecordOptions, ProgressWatcher} from '../../screencast/record.js';
import {keyRows, titleOf} from '../../screencast/storyboard.js';
import {explorationScript} from '../../screencast/scripts/exploration.js';
import type {SaveRequest} from '../../session/lesson/saving.js';
import {isTaken, locate} from '../../disk/typed-path.js';
import {sceneOf, smallest} from '../../ui/display.js';
import type {Snapshot, Store} from '../../ui/store.js';
import {barOf} from '../progress.js';
import {untilSignal} from '../until-signal.js';

type Exploration = Snapshot & Pick<Store, 'opening' | 'log'>;

/** As the screen is now, in colour, with one more row for the keys. */
function directionOf({session, display}: Snapshot): RecordOptions {
	const size = {
		columns: Math.max(display.columns, smallest.width),
		rows: Math.max(display.rows, smallest.height) + keyRows,
	};
	return {
		display: {...size, theme: {...sceneOf(session, display).theme, hasColour: true}},
		scale: 1,
		speed: 1,
		loops: true,
	};
}

function progressOn(store: Store): ProgressWatcher['onProgress'] {
	let shown = '';
	return share => {
		const bar = barOf('Recording', share);
		if (bar !== shown) {
			shown = bar;
			store.send({kind: 'message', text: bar, isError: false});
		}
	};
}

async function write(
	exploration: Exploration,
	target: OutputFile,
	watcher: ProgressWatcher,
): Promise<string> {
	const {opening, log} = exploration;
	const script = explorationScript(
		titleOf(opening.timeline.setup, opening.lesson?.scenario),
		opening,
		log,
	);
	const [report] = await writeFiles(script, directionOf(exploration), [target], watcher);
	return [report!.text, report!.warning].filter(Boolean).join(' ');
}

/**
 * Serves the `R` key, while the screen goes on answering. Gives what is still worth printing once
 * the screen has gone.
 */
export async function recordLive(
	store: Store,
	exploration: Exploration,
	request: SaveRequest,
	cancelled: AbortSignal,
): Promise<string> {
	const report = (text: string, isError = false) => {
		store.send({kind: 'message', text, isError});
		return `${printable(text)}\n`;
	};

	try {
		const target = {
			name: request.file,
			file: locate(request.file, process.cwd()),
			format: formatOf(request.file),
		};
		if (!request.mayReplace && isTaken(target.file)) {
			store.send({kind: 'file-exists', request});
			return '';
		}

		const text = await untilSignal(async signal =>
			write(exploration, target, {
				signal: AbortSignal.any([signal, cancelled]),
				onProgress: progressOn(store),
			}),
		);
		return typeof text === 'string' ? report(text) : '';
	} catch (error) {
		if (error instanceof InputError) {
			return report(error.message, true);
		}

		if (cancelled.aborted) {
			return '';
		}

		throw error;
	}
}
