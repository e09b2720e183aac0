import {path} from '../../base/platform.js';
import type {YamlNode} from '../../template/yaml-values.js';
import type {Disk} from '../files/cached-files.js';
import {filesIn} from '../files/project-folders.js';
import {parseYaml} from '../files/yaml-reader.js';
import {sourceText, unlessBroken} from '../playbook/nodes.js';

/** What a project asks ansible-galaxy or git to install. */
export type Requirements = {
	readonly roles: ReadonlySet<string>;
	readonly collections: ReadonlySet<string>;
	/** The names of the files that are not valid YAML. */
	readonly brokenFiles: readonly string[];
};

const subfolders = ['', 'roles', 'collections', 'meta', 'requirements'];
const requirementsFile = /(?:requirements|galaxy)[\w.-]*\.ya?ml$|^roles\.ya?ml$/;

/** The folder that ansible-galaxy installs `src`, or the old form `src,version,name`, into. */
export function installedName(source: string): string {
	const [address = '', , name] = source.split(',').map(part => part.trim());
	const isAddress = /:\/\/|@/.test(address);
	return (
		name ?? (isAddress ? address.replace(/.*[/:]/, '').replace(/\.(?:git|tar\.gz)$/, '') : address)
	);
}

const namesIn = (list: YamlNode | undefined): string[] =>
	(list?.items ?? []).flatMap(entry => {
		const written = entry.get('name') ?? entry.get('role') ?? entry.get('src') ?? entry;
		const text = sourceText(written.value);
		return text === undefined ? [] : installedName(text);
	});

const submodulesIn = (folder: string, disk: Disk): string[] =>
	filesIn(folder, /^\.gitmodules$/, disk).flatMap(location => {
		const text = unlessBroken(() => disk.peek(location).text) ?? '';
		return [...text.matchAll(/^\s*path\s*=\s*(.+)/gm)].map(([, name]) =>
			path.basename(name!.trim()),
		);
	});

/** A file that cannot be read lists nothing: ansible-playbook never looks at these files. */
export function readRequirements(folders: readonly string[], disk: Disk): Requirements {
	const locations = folders
		.flatMap(folder => subfolders.map(subfolder => path.join(folder, subfolder)))
		.flatMap(folder => filesIn(folder, requirementsFile, disk));
	const parsed = locations.map(location => unlessBroken(() => parseYaml(disk.peek(location))));
	const documents = parsed.filter(root => root !== undefined);
	const dependenciesIn = (manifest: YamlNode) =>
		[...(manifest.get('dependencies')?.entries?.keys() ?? [])].flatMap(
			key => sourceText(key) ?? [],
		);
	return {
		brokenFiles: locations.filter((_, index) => !parsed[index]).map(each => disk.nameOf(each)),
		roles: new Set([
			...documents.flatMap(root => namesIn(root.get('roles') ?? root)),
			...folders.flatMap(folder => submodulesIn(folder, disk)),
		]),
		collections: new Set(
			documents.flatMap(root => [...namesIn(root.get('collections')), ...dependenciesIn(root)]),
		),
	};
}
