import {InputError} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import type {Position} from '../../base/position.js';
import {didYouMean} from '../../base/suggest.js';
import {enclosingCollection, inCollections} from '../collections.js';
import type {LoadContext} from './context.js';
import {yamlExtensions, type Reader} from '../files/reader.js';

export type FoundRole = {
	readonly name: string;
	readonly path: string;
	readonly collection?: string;
};

export function roleFolders({loader: {reader}, play, role}: LoadContext): string[] {
	return [
		...new Set([
			path.join(play.folder, 'roles'),
			...reader.config.rolesPath,
			...(role ? [path.dirname(role.path)] : []),
			play.folder,
		]),
	];
}

export function findRole(name: string, at: Position, context: LoadContext): FoundRole {
	const {reader} = context.loader;
	const inCollection = (fullName: string) =>
		inCollections(reader, context.play.folder, 'roles', fullName).map(location => ({
			name: fullName.split('.').slice(2).join('.'),
			path: location,
			collection: fullName.split('.', 2).join('.'),
		}));
	const own = enclosingCollection(reader, context.play.folder);
	const isQualified = name.split('.').length > 2;
	const collections = [...(own?.isInstalled ? [own.name] : []), ...context.collections];
	const folders = roleFolders(context);
	const candidates: FoundRole[] = [
		...(isQualified
			? inCollection(name)
			: collections.flatMap(collection => inCollection(`${collection}.${name}`))),
		...folders.map(folder => ({name, path: path.resolve(folder, name)})),
		{name: path.basename(name), path: reader.disk.resolve(name)},
		...(own && !isQualified ? inCollection(`${own.name}.${name}`) : []),
	];
	const found = candidates.find(
		candidate => name !== '' && reader.disk.kindOf(candidate.path) === 'folder',
	);
	if (found) {
		return found;
	}

	const hint =
		didYouMean(
			name,
			folders.slice(0, -1).flatMap(folder => reader.disk.list(folder)),
		) ??
		(isQualified
			? 'Install its collection with ansible-galaxy, or set collections_path in ansible.cfg.'
			: `Put it in ${reader.disk.nameOf(folders[0]!)}/, ` +
				'install it with ansible-galaxy, or set roles_path in ansible.cfg.');
	throw new InputError(`Cannot find the role ${name}.`, {at, hint});
}

export type RolePart = 'tasks' | 'handlers' | 'vars' | 'defaults' | 'meta';

/**
 * The file of a role that `tasks_from` or the like names, or else its main one. Variables may be a
 * folder of files.
 */
export function findRoleFile(
	{disk}: Reader,
	role: FoundRole,
	part: RolePart,
	from?: string,
): string | undefined {
	const extensions = from === undefined ? [...yamlExtensions, ''] : ['', ...yamlExtensions];
	const folder = path.join(role.path, part);
	return (disk.kindOf(folder) ? extensions : [])
		.map(extension => path.resolve(folder, (from ?? 'main') + extension))
		.find(location =>
			part === 'vars' || part === 'defaults'
				? disk.kindOf(location)
				: disk.kindOf(location) === 'file',
		);
}
