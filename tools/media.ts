// Records the pictures in docs/media. With --verify it only says whether they are current.
import process from 'node:process';
import {fileURLToPath} from 'node:url';
import {processContext} from '../source/commands/context.js';
import {main} from '../source/commands/main.js';

const recordings = [
	['demo', '--size', '100x31', '--keys', 'n 0.8s n 0.8s Space 3.2s Space 0.3s n 0.6s n 0.6s n 0.6s l 0.8s f 2.5s n 6s Enter 6s Esc 0.5s G 7s', '-o', 'demo.svg'],
	['any-errors-fatal', '--compact', '--beats', '3-5', '--theme', 'light', '-o', 'compact.gif'],
];

const context = {...processContext(), folder: fileURLToPath(new URL('../docs/media', import.meta.url))};
for (const args of recordings) {
	// eslint-disable-next-line no-await-in-loop -- Their reports come in order.
	const exitCode = await main(['record', ...args, ...process.argv.slice(2)], context);
	if (exitCode !== 0) {
		process.exitCode = exitCode;
	}
}
