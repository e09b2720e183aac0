import {homedir} from 'node:os';
import path from 'node:path';
import {InputError} from '../base/input-error.js';
import {TemplateError, Unknown, type Surroundings} from '../template/values.js';
import {cached} from '../base/cached.js';
import type {Loader} from './context.js';
import type {Disk} from './disk.js';
import type {Role} from './playbook.js';
import {isVaultText} from './reader.js';

export type FileAccess = Omit<Surroundings, 'matchHosts' | 'now'>;

/** A role and those that led to it, nearest first. */
export const roleChain = (role: Role | undefined): Role[] => role ? [role, ...roleChain(role.parent)] : [];

/** The checkout that a folder lies in. A home folder that is kept in git is no project. */
function checkoutAround(folder: string, disk: Disk): string[] {
	if (folder === path.dirname(folder) || folder === homedir()) {
		return [];
	}

	return disk.kindOf(path.join(folder, '.git')) ? [folder] : checkoutAround(path.dirname(folder), disk);
}

/** What lookups may see of the disk: the project, and nothing that a path or a symbolic link leads to outside it. */
export function fileAccess({reader, roots, codeFolders}: Loader, searchPath: readonly string[]): FileAccess {
	const {disk, config} = reader;
	const found = new Map<string, {file: string | Unknown | undefined}>();
	const bounds = [...roots, ...roots.flatMap(root => checkoutAround(root, disk)), ...searchPath.filter(folder => codeFolders.has(folder)).map(folder => disk.realPath(folder))];
	const isInside = (location: string) => {
		const real = disk.realPath(location);
		return bounds.some(root => (real + path.sep).startsWith(path.join(root, path.sep)));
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
			if (subfolder === 'vars' && !reader.outsideFiles.includes(name)) {
				reader.outsideFiles.push(name);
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
			const folders = [...codeFolders].map(folder => path.join(folder, `${kind}_plugins`));
			// A file of filters or tests may define any name, but a lookup is named after its file.
			return [...folders, ...config.pluginPaths[kind]].some(folder => disk.list(folder).some(file => kind === 'lookup' ? file === `${name}.py` : file.endsWith('.py')));
		},
	};
}
