import {Buffer} from 'node:buffer';
import {
	closeSync,
	createReadStream,
	fstatSync,
	openSync,
	readdirSync,
	readSync,
	statSync,
} from 'node:fs';
import path from 'node:path';
import {pipeline, type Readable} from 'node:stream';
import {StringDecoder} from 'node:string_decoder';
import {getSystemErrorMap} from 'node:util';
import {InputError} from '../../base/input-error.js';
import {checkLogSize, LogReader, readLog, type Log} from '../../replay/log/log-reader.js';
import type {CommandContext} from '../context.js';

const chunkBytes = 64 * 1024;

/** Feeds bytes to a reader. A log is UTF-8, or UTF-16 where PowerShell has redirected it. */
export class LogDecoder {
	private decoder?: StringDecoder;

	constructor(readonly reader: LogReader) {}

	write(bytes: Uint8Array): void {
		this.decoder ??= new StringDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
		this.reader.write(
			this.decoder.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)),
		);
	}
}

export function asReadError(error: unknown, name: string): unknown {
	const {errno, code, message} = error as NodeJS.ErrnoException;
	if (code === 'ENOENT') {
		return new InputError(`There is no log ${name}.`);
	}

	const reason = code?.startsWith('Z_') ? message : getSystemErrorMap().get(errno ?? 0)?.[1];
	return reason ? new InputError(`${name} cannot be read: ${reason}.`) : error;
}

/** Gives a decoder what a file holds from where it was last read. True if there was anything. */
export function readOn(descriptor: number, decoder: LogDecoder, mostChunks = Infinity): boolean {
	const buffer = Buffer.allocUnsafe(chunkBytes);
	let chunks = 0;
	for (let length; chunks < mostChunks && (length = readSync(descriptor, buffer)) > 0; chunks++) {
		decoder.write(buffer.subarray(0, length));
	}

	return chunks > 0;
}

function readFile(file: string, decoder: LogDecoder, mostChunks?: number): void {
	const descriptor = openSync(file, 'r');
	try {
		checkLogSize(decoder.reader.name, fstatSync(descriptor).size);
		readOn(descriptor, decoder, mostChunks);
	} finally {
		closeSync(descriptor);
	}
}

/** ansible-runner writes each event to a file of its own, whose name starts with its number. */
function readEvents(folder: string, decoder: LogDecoder): void {
	const inner = readdirSync(folder).includes('job_events')
		? path.join(folder, 'job_events')
		: folder;
	const names = readdirSync(inner).filter(name => /^\d+-.*\.json$/.test(name));
	if (names.length === 0) {
		throw new InputError(
			`${decoder.reader.name} is a folder, and has no events of ansible-runner.`,
			{
				hint: 'Name a log, or the folder that holds job_events.',
			},
		);
	}

	for (const name of names.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))) {
		readFile(path.join(inner, name), decoder);
		decoder.reader.write('\n');
	}
}

async function readGzipped(file: string, decoder: LogDecoder): Promise<void> {
	const {createGunzip} = await import('node:zlib');
	const text: Readable = pipeline(
		createReadStream(file),
		createGunzip({chunkSize: chunkBytes}),
		() => undefined,
	);
	for await (const bytes of text) {
		decoder.write(bytes as Uint8Array);
	}
}

/** Reads a log to its end: a file, a gzipped one, or a folder of ansible-runner's events. */
export async function readLogFile(
	name: string,
	{folder, files}: CommandContext,
	run?: number,
): Promise<Log> {
	if (files && Object.hasOwn(files, name)) {
		return readLog(name, files[name]!, run);
	}

	const file = path.resolve(folder, name);
	const decoder = new LogDecoder(new LogReader(name, run));
	try {
		if (statSync(file).isDirectory()) {
			readEvents(file, decoder);
		} else if (name.endsWith('.gz')) {
			await readGzipped(file, decoder);
		} else {
			readFile(file, decoder);
		}
	} catch (error) {
		throw asReadError(error, name);
	}

	return decoder.reader.end();
}

/** Whether a file that is not named as YAML is a log, by its name or by how it starts. */
export function isLogFile(name: string, {folder, files, machine}: CommandContext): boolean {
	if (/\.(?:log(?:[.-]\d+)?|gz|jsonl)$/.test(name)) {
		return true;
	}

	const file = path.resolve(folder, name);
	const decoder = new LogDecoder(new LogReader(name));
	if (files && Object.hasOwn(files, name)) {
		decoder.reader.write(files[name]!);
	} else if (machine.fileSystem.kindOf(file) === 'file') {
		readFile(file, decoder, 16);
	}

	return (
		decoder.reader.peek() !== undefined ||
		machine.fileSystem.kindOf(path.join(file, 'job_events')) === 'folder'
	);
}
