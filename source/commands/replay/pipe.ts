import {createReadStream, fstatSync} from 'node:fs';
import process from 'node:process';
import {Worker} from 'node:worker_threads';

/**
 * A full pipe would hold Ansible up. So it is emptied by a thread that does nothing else, however
 * long the main one takes over a frame or a simulation.
 */
const drainer = `
	const {parentPort} = require('node:worker_threads');
	new (require('node:net').Socket)({fd: 0, readable: true, writable: false})
		.on('data', bytes => parentPort.postMessage(new Uint8Array(bytes)))
		.on('error', () => {})
		.on('close', () => parentPort.postMessage(null));
`;

/** How much of the log is kept, to be printed when the screen goes. */
const mostKeptBytes = 16 * 1024 * 1024;

/* eslint-disable no-control-regex -- These are the codes that a terminal would obey. */
const controlsButColours =
	/\u001B(?!\[[\d;]*m)|[\u0000-\u0008\u000B\u000C\u000E-\u001A\u001C-\u001F\u007F-\u009F]/g;
const unfinishedColour = /\u001B(?:\[[\d;]{0,20})?$/;
/* eslint-enable no-control-regex */

/** Standard input, with a run's output coming through it. Nothing that comes is ever refused. */
export class Pipe {
	readonly ended: Promise<void>;
	hasEnded = false;
	onData?: (bytes: Uint8Array) => void;
	private readonly kept: Uint8Array[] = [];
	private keptBytes = 0;
	private isCopying = false;
	private readonly decoder = new TextDecoder();
	private heldBack = '';

	constructor() {
		const stats = fstatSync(0);
		// Ctrl+C is for Ansible, which then still has its last lines to write.
		const ignore = () => undefined;
		this.ended = new Promise<void>(resolve => {
			const end = () => {
				this.hasEnded = true;
				process.off('SIGINT', ignore);
				resolve();
			};

			if (stats.isFIFO() || stats.isSocket()) {
				process.on('SIGINT', ignore);
				new Worker(drainer, {eval: true}).on('message', (bytes: Uint8Array | null) => {
					if (bytes) {
						this.take(bytes);
					} else {
						end();
					}
				});
			} else {
				createReadStream('', {fd: 0, highWaterMark: 256 * 1024})
					.on('data', bytes => {
						this.take(bytes as Uint8Array);
					})
					.on('error', ignore)
					.on('close', end);
			}
		});
	}

	/** Prints what has come and has not been printed, and then all that comes. */
	startCopying(): void {
		this.isCopying = true;
		for (const bytes of this.kept.splice(0)) {
			this.copy(bytes);
		}

		this.keptBytes = 0;
	}

	stopCopying(): void {
		this.isCopying = false;
	}

	private take(bytes: Uint8Array): void {
		if (this.isCopying) {
			this.copy(bytes);
		} else {
			this.kept.push(bytes);
			this.keptBytes += bytes.length;
			while (this.keptBytes > mostKeptBytes) {
				this.keptBytes -= this.kept.shift()!.length;
			}
		}

		this.onData?.(bytes);
	}

	/** A terminal gets the log's colours, and no other code that it would obey. */
	private copy(bytes: Uint8Array): void {
		if (!process.stdout.isTTY) {
			process.stdout.write(bytes);
			return;
		}

		const text = this.heldBack + this.decoder.decode(bytes, {stream: true});
		this.heldBack = unfinishedColour.exec(text)?.[0] ?? '';
		process.stdout.write(
			text.slice(0, text.length - this.heldBack.length).replaceAll(controlsButColours, '\uFFFD'),
		);
	}
}

let pipe: Pipe | undefined;

export function standardInput(): Pipe {
	pipe ??= new Pipe();
	return pipe;
}

/** Whatever went wrong here, the run on the other side must be able to finish, and be seen to. */
export async function copyRestOfPipe(): Promise<void> {
	const stats = fstatSync(0);
	if (stats.isFIFO() || stats.isSocket()) {
		const input = standardInput();
		input.onData = undefined;
		input.startCopying();
		await input.ended;
	}
}
