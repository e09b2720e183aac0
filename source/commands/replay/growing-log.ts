import {closeSync, fstatSync, openSync, statSync} from 'node:fs';
import {LogReader} from '../../replay/log/log-reader.js';
import {asReadError, LogDecoder, readOn} from './log-file.js';
import type {Pipe} from './pipe.js';

/** A log that is still being written. */
export type GrowingLog = {
	readonly reader: LogReader;
	/** Nothing more can come. */
	readonly hasEnded: boolean;
	/** Takes in what has come since the last call, and says whether anything has. */
	read(): boolean;
};

/** `pause` prints its task's name in brackets, and then a prompt that ends in a colon. */
const promptAtEnd = /(?:^|\n)\[[^\n]*]\r?\n(?:[^\n]*\n){0,20}?[^\n]*:\s*$/;

export class PipedLog implements GrowingLog {
	readonly reader: LogReader;
	private readonly decoder: LogDecoder;
	private readonly waiting: Uint8Array[] = [];
	private tail = '';

	constructor(
		private readonly pipe: Pipe,
		run?: number,
	) {
		this.reader = new LogReader('standard input', run);
		this.decoder = new LogDecoder(this.reader);
		pipe.onData = bytes => this.waiting.push(bytes);
	}

	get hasEnded(): boolean {
		return this.pipe.hasEnded && this.waiting.length === 0;
	}

	/** Whether Ansible has asked a question, and waits for the answer on the terminal. */
	get isAsking(): boolean {
		return (
			!this.pipe.hasEnded &&
			promptAtEnd.test(this.tail.slice(Math.max(0, this.tail.lastIndexOf('***'))))
		);
	}

	read(): boolean {
		const chunks = this.waiting.splice(0);
		for (const bytes of chunks) {
			this.decoder.write(bytes);
			this.tail = (this.tail + new TextDecoder().decode(bytes.subarray(-2000))).slice(-2000);
		}

		return chunks.length > 0;
	}
}

/** A file that is read as it grows, and from its start again if it is replaced or emptied. */
export class FollowedLog implements GrowingLog {
	private decoder: LogDecoder;
	private descriptor: number;
	private size = 0;

	constructor(
		private readonly file: string,
		private readonly name: string,
		private readonly run?: number,
	) {
		this.decoder = new LogDecoder(new LogReader(name, run));
		this.descriptor = this.open();
	}

	get hasEnded(): boolean {
		return false;
	}

	get reader(): LogReader {
		return this.decoder.reader;
	}

	read(): boolean {
		try {
			const now = statSync(this.file, {throwIfNoEntry: false});
			if (now && (now.size < this.size || now.ino !== fstatSync(this.descriptor).ino)) {
				closeSync(this.descriptor);
				this.descriptor = this.open();
				this.decoder = new LogDecoder(new LogReader(this.name, this.run));
			}

			this.size = now?.size ?? this.size;
			return readOn(this.descriptor, this.decoder);
		} catch (error) {
			throw asReadError(error, this.name);
		}
	}

	private open(): number {
		try {
			return openSync(this.file, 'r');
		} catch (error) {
			throw asReadError(error, this.name);
		}
	}
}
