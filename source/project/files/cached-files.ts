import {cached} from '../../base/cached.js';
import {InputError} from '../../base/input-error.js';
import {LimitError, limits} from '../../base/limits.js';
import type {EntryKind, Machine} from '../../base/machine.js';
import {watchMemory} from '../../base/memory.js';
import {MemoryFileSystem} from '../../base/memory-file-system.js';
import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {plainText} from './file-text.js';

/** A folder on a machine, and the files that a scenario lays over it, by relative name. */
export type DiskView = {
	readonly machine: Machine;
	readonly folder: string;
	readonly namesFrom?: string;
	readonly files?: Readonly<Record<string, string>>;
};

/** A machine's files as a project sees them. Each is read once, and named from one folder. */
export class Disk {
	readonly machine: Machine;
	readonly folder: string;
	private readonly namesFrom: string;
	private readonly given: MemoryFileSystem;
	private readonly files = new Map<string, SourceFile>();
	private readonly kinds = new Map<string, EntryKind | false>();
	private readonly filesWithByteOrderMark = new Set<SourceFile>();
	private listed: readonly SourceFile[] = [];

	constructor({machine, folder, namesFrom, files = {}}: DiskView) {
		this.machine = machine;
		this.folder = path.isAbsolute(folder)
			? path.resolve(folder)
			: path.resolve(machine.workingFolder, folder);
		this.namesFrom = namesFrom === undefined ? this.folder : path.resolve(this.folder, namesFrom);
		this.given = new MemoryFileSystem(
			Object.entries(files).map(([name, text]) => [this.resolve(name), text]),
		);
	}

	resolve(name: string): string {
		// No shell expands the tilde in `-e @~/vars.yml`.
		const isInHome = name.startsWith('~/');
		return path.resolve(
			this.folder,
			isInHome ? path.join(this.machine.homeFolder, name.slice(2)) : name,
		);
	}

	nameOf(location: string): string {
		return location.startsWith(this.namesFrom + path.sep)
			? location.slice(this.namesFrom.length + 1)
			: path.relative(this.namesFrom, location) || '.';
	}

	/** Whether it is a file that a scenario brings along, or a folder around one. */
	isGiven(location: string): boolean {
		return this.given.kindOf(location) !== undefined;
	}

	kindOf(location: string): EntryKind | undefined {
		const given = this.given.kindOf(location);
		if (given === 'file') {
			return given;
		}

		const {fileSystem} = this.machine;
		const found = cached(this.kinds, location, () => fileSystem.kindOf(location) ?? false);
		return found === false ? given : found;
	}

	/** The names in a folder, sorted. Anything but a folder has none. */
	list(folder: string): string[] {
		const names = [...this.machine.fileSystem.list(folder), ...this.given.list(folder)];
		return [...new Set(names)].sort();
	}

	/** Where a path leads once its symbolic links are followed. It need not exist. */
	realPath(location: string): string {
		const isGivenFile = this.given.kindOf(location) === 'file';
		const real = isGivenFile ? undefined : this.machine.fileSystem.realPath(location);
		const parent = path.dirname(location);
		return (
			real ??
			(parent === location ? location : path.join(this.realPath(parent), path.basename(location)))
		);
	}

	read(location: string): SourceFile {
		return cached(this.files, location, () => {
			const text = this.textOf(location);
			const file = {name: this.nameOf(location), path: location, text: plainText(text)};
			watchMemory(text.length);
			if (text.startsWith('\uFEFF')) {
				this.filesWithByteOrderMark.add(file);
			}

			return file;
		});
	}

	/** Reads a file that only describes the project, and so is not among the files of a run. */
	peek(location: string): SourceFile {
		return {name: this.nameOf(location), path: location, text: plainText(this.textOf(location))};
	}

	hadByteOrderMark(file: SourceFile): boolean {
		return this.filesWithByteOrderMark.has(file);
	}

	filesRead(): readonly SourceFile[] {
		if (this.listed.length !== this.files.size) {
			this.listed = [...this.files.values()];
		}

		return this.listed;
	}

	private textOf(location: string): string {
		const holder = this.given.kindOf(location) === 'file' ? this.given : this.machine.fileSystem;
		const name = this.nameOf(location);
		let text: string | undefined;
		try {
			text = holder.read(location, limits.fileBytes);
		} catch (error) {
			throw new InputError(`Cannot read ${name} (${(error as {code?: string}).code}).`);
		}

		if (text === undefined) {
			const megabytes = limits.fileBytes / 1024 / 1024;
			throw new LimitError(`${name} is larger than the limit of ${megabytes} MB.`);
		}

		return text;
	}
}
