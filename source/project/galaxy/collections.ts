import {ancestorsOf} from '../files/project-folders.js';
import {path} from '../../base/platform.js';
import {sourceText} from '../playbook/nodes.js';
import type {Reader} from '../files/yaml-reader.js';

/**
 * The collection that a folder lies in: an installed one, or the checkout of one, known by its
 * galaxy.yml.
 */
export function enclosingCollection(
	reader: Reader,
	folder: string,
): {name: string; path: string; isInstalled: boolean} | undefined {
	for (const root of ancestorsOf(folder)) {
		const [marker, ...names] = root.split(path.sep).slice(-3);
		if (marker === 'ansible_collections') {
			return {name: names.join('.'), path: root, isInstalled: true};
		}

		const manifest = path.join(root, 'galaxy.yml');
		if (reader.disk.kindOf(manifest) === 'file') {
			const node = reader.document(manifest);
			return {
				name: ['namespace', 'name'].map(key => sourceText(node.get(key)?.value)).join('.'),
				path: root,
				isInstalled: false,
			};
		}
	}

	return undefined;
}

/** Whether `namespace.collection` is installed, or is the checkout around the playbook. */
export const isInstalled = (reader: Reader, folder: string, name: string): boolean =>
	inCollections(reader, folder, '.', name).some(location => reader.disk.kindOf(location));

/**
 * Where `namespace.collection.name` could lie, for a playbook in `folder`. `.` is the collection
 * itself.
 */
export function inCollections(
	reader: Reader,
	folder: string,
	kind: 'roles' | 'playbooks' | '.',
	fullName: string,
): string[] {
	if (!(kind === '.' ? /^\w+\.\w+$/ : /^\w+\.\w+\.[\w.]+$/).test(fullName)) {
		return [];
	}

	const [namespace = '', collection = '', ...rest] = fullName.split('.');
	const enclosing = [folder, reader.disk.folder].flatMap(
		start => enclosingCollection(reader, start) ?? [],
	);
	const bases = [
		path.join(folder, 'collections'),
		...reader.config.collectionsPath,
		reader.disk.resolve('collections'),
	].map(base =>
		path.basename(base) === 'ansible_collections' ? base : path.join(base, 'ansible_collections'),
	);
	const roots = [
		...bases.map(base => path.join(base, namespace, collection)),
		...enclosing.filter(({name}) => name === `${namespace}.${collection}`).map(own => own.path),
		...enclosing
			.filter(({isInstalled}) => isInstalled)
			.map(own => path.join(own.path, '..', '..', namespace, collection)),
	];
	return roots.map(root => path.join(root, kind, ...rest));
}
