// Records the pictures in docs/media. With --verify it only says whether they are current.
import process from 'node:process';
import {fileURLToPath} from 'node:url';
import {processContext} from '../source/commands/context.js';
import {main} from '../source/commands/main.js';

const recordings = [
	['demo', '--size', '120x36', '--keys', 'b b n n n n l f n', '--at', 'end', '-o', 'screen.svg'],
	['../../tools/tour.yml', '--size', '90x26', '--speed', '1.2', '-o', 'demo.svg'],
	[
		'demo',
		'--size',
		'90x29',
		'--keys',
		'1s b 1s b 1s n 0.6s n 0.6s l 0.8s f 2.5s n 7s Enter 7s',
		'-o',
		'keys.svg',
	],
	['any-errors-fatal', '--compact', '--beats', '3-5', '--theme', 'light', '-o', 'compact.gif'],
];

const context = {
	...processContext(),
	folder: fileURLToPath(new URL('../docs/media', import.meta.url)),
};
for (const args of recordings) {
	// eslint-disable-next-line no-await-in-loop -- Their reports come in order.
	const exitCode = await main(['record', ...args, ...process.argv.slice(2)], context);
	if (exitCode !== 0) {
		process.exitCode = exitCode;
	}
}
