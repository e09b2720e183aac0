import type {EntryKind, Machine} from '../../../base/machine.js';

export type NotingMachine = {
	readonly machine: Machine;
	readonly texts: ReadonlyMap<string, string>;
	/** What was only found to be there. */
	readonly kinds: ReadonlyMap<string, EntryKind>;
};

/** The same computer, noting all that is asked of its files. */
export function notingFilesOf(real: Machine, added: ReadonlyMap<string, string>): NotingMachine {
	const texts = new Map<string, string>();
	const kinds = new Map<string, EntryKind>();
	const {fileSystem: files} = real;
	const fileSystem: Machine['fileSystem'] = {
		realPath: location => (added.has(location) ? undefined : files.realPath(location)),
		list(folder) {
			const names = files.list(folder);
			// A plugin is known by its file's name alone.
			for (const name of names.filter(name => name.endsWith('.py'))) {
				kinds.set(`${folder}/${name}`, 'file');
			}

			return names;
		},
		kindOf(location) {
			const kind = added.has(location) ? 'file' : files.kindOf(location);
			if (kind) {
				kinds.set(location, kind);
			}

			return kind;
		},
		read(location, mostBytes) {
			const text = added.get(location) ?? files.read(location, mostBytes);
			if (text !== undefined) {
				texts.set(location, text);
			}

			return text;
		},
	};
	return {machine: {...real, fileSystem, environment: {}}, texts, kinds};
}
