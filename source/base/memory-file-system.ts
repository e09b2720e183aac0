import {cached} from './cached.js';
import type {EntryKind, FileSystem} from './machine.js';
import {path} from './platform.js';

/** Files that are held in memory, with the folders that their paths imply. */
export class MemoryFileSystem implements FileSystem {
	private readonly files: ReadonlyMap<string, string>;
	private readonly folders = new Map<string, Set<string>>();

	/** Each file is an absolute path and its text. */
	constructor(files: Iterable<readonly [location: string, text: string]>) {
		this.files = new Map(files);
		for (const location of this.files.keys()) {
			for (let inner = location; inner !== path.dirname(inner); inner = path.dirname(inner)) {
				cached(this.folders, path.dirname(inner), () => new Set<string>()).add(
					path.basename(inner),
				);
			}
		}
	}

	kindOf(location: string): EntryKind | undefined {
		if (this.files.has(location)) {
			return 'file';
		}

		return this.folders.has(location) ? 'folder' : undefined;
	}

	list(folder: string): string[] {
		return [...(this.folders.get(folder) ?? [])];
	}

	realPath(location: string): string | undefined {
		return this.kindOf(location) && location;
	}

	/** What is in memory already is never too large. */
	read(location: string): string {
		const text = this.files.get(location);
		if (text === undefined) {
			const code = this.folders.has(location) ? 'EISDIR' : 'ENOENT';
			throw Object.assign(new Error(`Cannot read ${location}.`), {code});
		}

		return text;
	}
}
