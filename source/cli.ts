import process from 'node:process';
import {isMainThread} from 'node:worker_threads';
import {exitCodes} from './base/input-error.js';
import {printable} from './base/printable.js';
import {processContext} from './commands/context.js';
import {main} from './commands/main.js';

async function runOnScreenThread(): Promise<number> {
	const supervisor = await import('./terminal/thread/supervisor.js');
	return supervisor.runOnScreenThread();
}

try {
	const context = processContext(isMainThread ? runOnScreenThread : undefined);
	process.exitCode = await main(process.argv.slice(2), context);
} catch (error) {
	console.error(
		process.env.ROLLSCOPE_DEBUG
			? error
			: `error: rollscope itself failed: ${printable(String(error))}\nhint: This is a bug. Set ROLLSCOPE_DEBUG=1 to see where.`,
	);
	process.exitCode = exitCodes.unexpected;
}

// A real run may be writing to our standard input, and no mistake of ours may cut it off.
const isOnPipe = process.argv[2] === 'replay' && process.argv.includes('-');
if (isOnPipe && process.exitCode !== exitCodes.ok) {
	const {copyRestOfPipe} = await import('./commands/replay/pipe.js');
	await copyRestOfPipe();
}
