import process from 'node:process';
import {InputError} from '../base/input-error.js';

/** All that a command knows of the world outside, so that it can run inside another program. */
export type Context = {
	readonly folder: string;
	/** Files by relative name that stand in for the disk. */
	readonly files?: Readonly<Record<string, string>>;
	/** Whether someone is there to press keys. */
	readonly isInteractive: boolean;
	readonly hasColour: boolean;
	/** Rewrites the terminal's last line, where standard error has one. */
	readonly status?: (text: string) => void;
	/** Writes to standard output, taking the pieces only as fast as they are read. */
	print(pieces: Iterable<string>): Promise<void>;
	warn(text: string): void;
};

const chunkLength = 65_536;

async function write(text: string): Promise<NodeJS.ErrnoException | null | undefined> {
	return new Promise(resolve => {
		process.stdout.write(text, resolve);
	});
}

function * inChunks(pieces: Iterable<string>): Generator<string> {
	let chunk = '';
	for (const piece of pieces) {
		chunk += piece;
		if (chunk.length >= chunkLength) {
			yield chunk;
			chunk = '';
		}
	}

	yield chunk;
}

async function print(pieces: Iterable<string>): Promise<void> {
	for (const chunk of inChunks(pieces)) {
		// eslint-disable-next-line no-await-in-loop -- Waiting for each chunk keeps memory level.
		const error = await write(chunk);
		if (error?.code === 'EPIPE') {
			// The reader, such as head, has all that it wants.
			return;
		}

		if (error) {
			throw new InputError(`The output could not be written: ${error.code === 'ENOSPC' ? 'the disk is full' : error.message}.`);
		}
	}
}

export function processContext(): Context {
	// A failed write is also an event, which would otherwise end the process with a stack trace.
	process.stdout.on('error', () => undefined);
	const isTerminal = Boolean(process.stdout.isTTY) && process.env.TERM !== 'dumb';
	return {
		folder: process.cwd(),
		isInteractive: isTerminal && Boolean(process.stdin.isTTY),
		hasColour: isTerminal && !process.env.NO_COLOR,
		print,
		warn(text) {
			console.error(text);
		},
		status: process.stderr.isTTY && process.env.TERM !== 'dumb' ? text => process.stderr.write(`\r${text}\u001B[K`) : undefined,
	};
}
