import {path} from '../../base/platform.js';
import {filesIn} from '../files/project-folders.js';
import type {Reader} from '../files/yaml-reader.js';
import {sourceText, unlessBroken} from '../playbook/nodes.js';

const mainFile = /^main\.ya?ml$/;

/** Galaxy drops the usual prefix of a repository's name, and writes hyphens as underscores. */
const galaxyForm = (name: string) =>
	name
		.toLowerCase()
		.replaceAll('-', '_')
		.replace(/^ansible_(?:role_)?/, '');

function answersTo(folder: string, name: string, reader: Reader): boolean {
	const [metaFile] = filesIn(path.join(folder, 'meta'), mainFile, reader.disk);
	const meta = metaFile === undefined ? undefined : unlessBroken(() => reader.document(metaFile));
	const field = (key: string) => sourceText(meta?.get('galaxy_info')?.get(key)?.value);
	const [bare, namespace] = name.split('.').reverse() as [string, string?];
	const names = [field('role_name') ?? [], path.basename(folder).split('.').at(-1)!].flat();
	const isInNamespace = namespace === undefined || (field('namespace') ?? namespace) === namespace;
	return isInNamespace && names.some(own => galaxyForm(own) === galaxyForm(bare));
}

/** The folder around the playbook that is itself the role of this name, as in a role's checkout. */
export const ownRole = (
	name: string,
	folders: readonly string[],
	reader: Reader,
): string | undefined =>
	folders.find(
		folder =>
			filesIn(path.join(folder, 'tasks'), mainFile, reader.disk).length > 0 &&
			answersTo(folder, name, reader),
	);
