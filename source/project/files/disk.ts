import {readdirSync, readFileSync, realpathSync, statSync} from 'node:fs';
import {homedir} from 'node:os';
import {cached} from '../../base/cached.js';
import {InputError} from '../../base/input-error.js';
import {LimitError, limits} from '../../base/limits.js';
import {watchMemory} from '../../base/memory.js';
import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {plainText} from './file-text.js';

type Kind = 'file' | 'folder';

/** The disk, under the files that a scenario brings along. Each file is read once. */
export class Disk {
	readonly folder: string;
	private readonly givenFiles = new Map<string, string>();
	private readonly givenFolders = new Map<string, Set<string>>();
	private readonly files = new Map<string, SourceFile>();
	private readonly kinds = new Map<string, Kind | false>();
	private readonly markedFiles = new Set<SourceFile>();

	constructor(folder: string, given: Readonly<Record<string, string>> = {}) {
		this.folder = path.resolve(folder);
		for (const [name, text] of Object.entries(given)) {
			let inner = this.resolve(name);
			this.givenFiles.set(inner, text);
			for (
				let outer = path.dirname(inner);
				outer !== inner;
				inner = outer, outer = path.dirname(outer)
			) {
				this.givenFolders.set(
					outer,
					(this.givenFolders.get(outer) ?? new Set<string>()).add(path.basename(inner)),
				);
			}
		}
	}

	resolve(name: string): string {
		// No shell expands the one in `-e @~/vars.yml`.
		return path.resolve(
			this.folder,
			name.startsWith('~/') ? path.join(homedir(), name.slice(2)) : name,
		);
	}

	nameOf(location: string): string {
		return location.startsWith(this.folder + path.sep)
			? location.slice(this.folder.length + 1)
			: path.relative(this.folder, location) || '.';
	}

	/** Whether it is a file that a scenario brings along, or a folder around one. */
	isGiven(location: string): boolean {
		return this.givenFiles.has(location) || this.givenFolders.has(location);
	}

	/** Devices and pipes are neither: reading one might never end. */
	kindOf(location: string): Kind | undefined {
		if (this.givenFiles.has(location)) {
			return 'file';
		}

		const onDisk = cached(this.kinds, location, () => {
			const status = orNothing(() => statSync(location, {throwIfNoEntry: false}));
			return status?.isFile() ? 'file' : Boolean(status?.isDirectory()) && 'folder';
		});
		return onDisk === false ? (this.givenFolders.has(location) ? 'folder' : undefined) : onDisk;
	}

	/** The names in a folder, sorted. Anything but a folder has none. */
	list(folder: string): string[] {
		const onDisk = orNothing(() => readdirSync(folder)) ?? [];
		return [...new Set([...onDisk, ...(this.givenFolders.get(folder) ?? [])])].sort();
	}

	/** Where a path leads once its symbolic links are followed. */
	realPath(location: string): string {
		const real = this.givenFiles.has(location)
			? undefined
			: orNothing(() => realpathSync.native(location));
		const parent = path.dirname(location);
		return (
			real ??
			(parent === location ? location : path.join(this.realPath(parent), path.basename(location)))
		);
	}

	read(location: string): SourceFile {
		let file = this.files.get(location);
		if (!file) {
			const text = this.givenFiles.get(location) ?? this.readFromDisk(location);
			file = {name: this.nameOf(location), path: location, text: plainText(text)};
			this.files.set(location, file);
			watchMemory(text.length);
			if (text.startsWith('\uFEFF')) {
				this.markedFiles.add(file);
			}
		}

		return file;
	}

	hadByteOrderMark(file: SourceFile): boolean {
		return this.markedFiles.has(file);
	}

	filesRead(): SourceFile[] {
		return [...this.files.values()];
	}

	private readFromDisk(location: string): string {
		try {
			if (statSync(location).size <= limits.fileBytes) {
				return readFileSync(location, 'utf8');
			}
		} catch (error) {
			throw new InputError(
				`Cannot read ${this.nameOf(location)} (${(error as NodeJS.ErrnoException).code}).`,
			);
		}

		throw new LimitError(
			`${this.nameOf(location)} is larger than the limit of ${limits.fileBytes / 1024 / 1024} MB.`,
		);
	}
}

/** A path that cannot be looked at (too long, a loop of links, no permission) is as good as absent. */
function orNothing<T>(look: () => T): T | undefined {
	try {
		return look();
	} catch {
		return undefined;
	}
}
