import {randomUUID} from 'node:crypto';
import {
	accessSync,
	closeSync,
	constants,
	fchmodSync,
	fsyncSync,
	mkdirSync,
	openSync,
	realpathSync,
	renameSync,
	rmSync,
	statSync,
	writeFileSync,
} from 'node:fs';
import path from 'node:path';
import {writeError} from './write-error.js';

/** A file that is written beside its place, and takes that place only once it is whole. */
export class PendingFile {
	#target: string;
	#temporary?: string;
	#descriptor?: number;

	/** `name` is what messages call the file. */
	constructor(
		file: string,
		private readonly name = file,
	) {
		this.#target = file;
		this.#attempt(() => {
			const existing = statSync(file, {throwIfNoEntry: false});
			if (existing) {
				if (!existing.isFile()) {
					throw new Error(existing.isDirectory() ? 'it is a folder' : 'it is not an ordinary file');
				}

				// A rename would replace a read-only file, and a link in place of what it leads to.
				accessSync(file, constants.W_OK);
				this.#target = realpathSync(file);
			}

			const temporary = path.join(path.dirname(this.#target), `.rollscope-${randomUUID()}.tmp`);
			this.#descriptor = openSync(temporary, 'wx');
			this.#temporary = temporary;
			if (existing) {
				fchmodSync(this.#descriptor, existing.mode);
			}
		});
	}

	write(chunk: string | Uint8Array): void {
		this.#attempt(() => {
			writeFileSync(this.#descriptor!, chunk);
		});
	}

	commit(): void {
		this.#attempt(() => {
			fsyncSync(this.#descriptor!);
			this.#close();
			renameSync(this.#temporary!, this.#target);
			this.#temporary = undefined;
		});
	}

	/** Leaves things as they were. After a commit it does nothing. */
	discard(): void {
		this.#close();
		if (this.#temporary) {
			rmSync(this.#temporary, {force: true});
		}
	}

	#close(): void {
		const descriptor = this.#descriptor;
		this.#descriptor = undefined;
		if (descriptor !== undefined) {
			closeSync(descriptor);
		}
	}

	#attempt(action: () => void): void {
		try {
			action();
		} catch (error) {
			this.discard();
			throw writeError(this.name, error as NodeJS.ErrnoException);
		}
	}
}

export function writeWhole(file: string, content: string | Uint8Array, name = file): void {
	const draft = new PendingFile(file, name);
	draft.write(content);
	draft.commit();
}

export function makeFolder(folder: string, name = folder): void {
	try {
		mkdirSync(folder, {recursive: true});
	} catch (error) {
		throw writeError(name, error as NodeJS.ErrnoException);
	}
}
