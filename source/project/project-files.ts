import path from 'node:path';
import {InputError} from '../base/input-error.js';
import {TemplateError, Unknown, type Surroundings} from '../template/values.js';
import {cached} from '../base/cached.js';
import type {Loader} from './context.js';
import type {Role} from './playbook.js';
import {isVaultText} from './reader.js';

export type FileAccess = Omit<Surroundings, 'matchHosts' | 'now'>;

/** A role and those that led to it, nearest first. */
export const roleChain = (role: Role | undefined): Role[] => role ? [role, ...roleChain(role.parent)] : [];

/** What lookups may see of the disk: the project, and nothing that a path or a symbolic link leads to outside it. */
export function fileAccess({reader, roots, pluginFolders}: Loader, searchPath: readonly string[]): FileAccess {
	const {disk, config} = reader;
	const found = new Map<string, {file: string | Unknown | undefined}>();
	const isInside = (location: string) => {
		const real = disk.realPath(location);
		return roots.some(root => (real + path.sep).startsWith(path.join(root, path.sep)));
	};

	function readFile(location: string): string {
		if (!isInside(location) || disk.kindOf(location) !== 'file') {
			throw new TemplateError(`${disk.nameOf(location)} is not a file of the project.`);
		}

		try {
			return disk.read(location).text;
		} catch (error) {
			throw error instanceof InputError ? new TemplateError(error.message) : error;
		}
	}

	function findFile(name: string, subfolder: string): string | Unknown | undefined {
		const outside = new Unknown('lookup', `the file ${name}`);
		const candidates = searchPath.flatMap(folder => [path.resolve(folder, subfolder, name), path.resolve(folder, name)]);
		const location = candidates.find(candidate => disk.kindOf(candidate));
		if (name.startsWith('~') || !(location === undefined ? candidates : [location]).some(candidate => isInside(candidate))) {
			if (subfolder === 'vars') {
				reader.warn({message: `${name} lies outside the project, so its variables are not read.`, hint: 'Run from a folder that holds it, or pass it with -e @FILE.'});
			}

			return outside;
		}

		// A vaulted file of variables is left to readVariables, which notes it.
		const isVaulted = location !== undefined && subfolder !== 'vars' && disk.kindOf(location) === 'file' && isVaultText(readFile(location));
		return isVaulted ? new Unknown('vault', `the file ${name}`) : location;
	}

	return {
		findFile: (name, subfolder) => cached(found, `${subfolder}\0${name}`, () => ({file: findFile(name, subfolder)})).file,
		readFile,
		listFiles: folder => isInside(folder) ? disk.list(folder).filter(name => isInside(path.join(folder, name))) : [],
		hasPlugin(kind, name) {
			const folders = [...pluginFolders].map(folder => path.join(folder, `${kind}_plugins`));
			// A file of filters or tests may define any name, but a lookup is named after its file.
			return [...folders, ...config.pluginPaths[kind]].some(folder => disk.list(folder).some(file => kind === 'lookup' ? file === `${name}.py` : file.endsWith('.py')));
		},
	};
}
