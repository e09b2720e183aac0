import {path} from '../../base/platform.js';
import type {Variables} from '../../template/values.js';
import {cached} from '../../base/cached.js';
import {noVariables} from '../combine-variables.js';
import {yamlExtensions, type Reader} from '../files/reader.js';

type Kind = 'group_vars' | 'host_vars';
type Folder = {
	readonly path: string;
	readonly names: ReadonlySet<string>;
	readonly variables: Map<string, Variables>;
};

const extensions = ['', ...yamlExtensions];

/**
 * The group_vars and host_vars folders. Each is listed once, so a host with no file costs no look
 * at the disk.
 */
export class VarsFolders {
	private readonly found = {
		group_vars: new Map<string, Folder[]>(),
		host_vars: new Map<string, Folder[]>(),
	};

	constructor(
		private readonly reader: Reader,
		private readonly inventoryFolders: readonly string[],
	) {}

	/**
	 * The layers for those hosts or groups: all those beside the inventories, then all those beside
	 * the playbook.
	 */
	layers(kind: Kind, names: readonly string[], playbookFolder: string): Variables[] {
		const folders = cached(this.found[kind], playbookFolder, () =>
			[...this.inventoryFolders, playbookFolder]
				.map(parent => this.list(path.join(parent, kind)))
				.filter(folder => folder.names.size > 0),
		);
		return folders.flatMap(folder => names.map(name => this.read(folder, name)));
	}

	private list(folder: string): Folder {
		return {path: folder, names: new Set(this.reader.disk.list(folder)), variables: new Map()};
	}

	/** Only the first of `web`, `web.yml`, `web.yaml` and `web.json` is read. */
	private read(folder: Folder, name: string): Variables {
		const extension = extensions.find(extension => folder.names.has(name + extension));
		return extension === undefined
			? noVariables
			: cached(folder.variables, name, () =>
					this.reader.variablesUnder(path.join(folder.path, name + extension)),
				);
	}
}
