export type EntryKind = 'file' | 'folder';

/** Files to read, by absolute path. A path that cannot be looked at is as good as absent. */
export type FileSystem = {
	/** Devices and pipes are neither files nor folders: reading one might never end. */
	kindOf(location: string): EntryKind | undefined;
	/** The names in a folder. Anything but a folder has none. */
	list(folder: string): readonly string[];
	/** Where a path that exists leads, once its symbolic links are followed. */
	realPath(location: string): string | undefined;
	/** Whether anyone may write to a folder. A file system with no permissions leaves this out. */
	isWorldWritable?(folder: string): boolean;
	/** A file's text, or nothing if it is too large. Throws an error with a `code`, as Node does. */
	read(location: string, mostBytes: number): string | undefined;
};

/** The computer that a project is read on. Nothing below the commands knows any other. */
export type Machine = {
	readonly fileSystem: FileSystem;
	/** Where the user stands, and so where the commands that are printed for them will run. */
	readonly workingFolder: string;
	readonly homeFolder: string;
	/** Where the bundled lessons are. */
	readonly lessonsFolder: string;
	readonly environment: Readonly<Record<string, string | undefined>>;
};
