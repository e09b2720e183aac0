import {path} from '../../base/platform.js';
import type {Variables} from '../../template/values.js';
import {cached} from '../../base/cached.js';
import {noVariables} from '../combine-variables.js';
import type {Reader} from '../files/yaml-reader.js';

type Kind = 'group_vars' | 'host_vars';
type Folder = {
	readonly path: string;
	readonly names: ReadonlySet<string>;
	readonly variables: Map<string, Variables>;
};

/**
 * The group_vars and host_vars folders. Each is listed once, so a host with no file costs no look
 * at the disk.
 */
export class VarsFolders {
	private readonly found = {
		group_vars: new Map<string | undefined, Folder[]>(),
		host_vars: new Map<string | undefined, Folder[]>(),
	};

	constructor(
		private readonly reader: Reader,
		private readonly inventoryFolders: readonly string[],
	) {}

	/** The layers for those hosts or groups beside the inventories, or else beside a playbook. */
	layers(kind: Kind, names: readonly string[], playbookFolder?: string): Variables[] {
		const folders = cached(this.found[kind], playbookFolder, () => {
			const isEnabled = this.reader.config.varsPlugins.some(name =>
				name.endsWith('host_group_vars'),
			);
			const parents = playbookFolder === undefined ? this.inventoryFolders : [playbookFolder];
			return (isEnabled ? parents : [])
				.map(parent => this.list(path.join(parent, kind)))
				.filter(folder => folder.names.size > 0);
		});
		return folders.flatMap(folder => names.map(name => this.read(folder, name)));
	}

	private list(folder: string): Folder {
		return {path: folder, names: new Set(this.reader.disk.list(folder)), variables: new Map()};
	}

	/** Only the first of `web`, `web.yml`, `web.yaml` and `web.json` is read. */
	private read(folder: Folder, name: string): Variables {
		const extension = ['', ...this.reader.config.yamlExtensions].find(extension =>
			folder.names.has(name + extension),
		);
		return extension === undefined
			? noVariables
			: cached(folder.variables, name, () =>
					this.reader.variablesUnder(path.join(folder.path, name + extension)),
				);
	}
}
