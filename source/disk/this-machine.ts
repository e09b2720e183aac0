import {constants, readdirSync, readFileSync, realpathSync, statSync} from 'node:fs';
import {homedir} from 'node:os';
import process from 'node:process';
import {InputError} from '../base/input-error.js';
import type {FileSystem, Machine} from '../base/machine.js';
import {bundledFolder} from '../bundled.js';

/** A path may be too long, a loop of links, or closed to this user. */
function orNothing<Result>(look: () => Result): Result | undefined {
	try {
		return look();
	} catch {
		return undefined;
	}
}

const realFileSystem: FileSystem = {
	kindOf(location) {
		const status = orNothing(() => statSync(location, {throwIfNoEntry: false}));
		if (status?.isFile()) {
			return 'file';
		}

		return status?.isDirectory() ? 'folder' : undefined;
	},
	list: folder => orNothing(() => readdirSync(folder)) ?? [],
	realPath: location => orNothing(() => realpathSync.native(location)),
	isWorldWritable(folder) {
		const mode = orNothing(() => statSync(folder).mode) ?? 0;
		// Windows has no such permission, and Node reports every folder there as open to all.
		// eslint-disable-next-line no-bitwise -- A mode is a set of bits.
		return process.platform !== 'win32' && (mode & constants.S_IWOTH) !== 0;
	},
	read: (location, mostBytes) =>
		statSync(location).size <= mostBytes ? readFileSync(location, 'utf8') : undefined,
};

/** The computer as this process sees it. */
export const thisMachine: Machine = {
	fileSystem: realFileSystem,
	get workingFolder() {
		try {
			return process.cwd();
		} catch {
			throw new InputError('The working folder no longer exists.');
		}
	},
	homeFolder: homedir(),
	lessonsFolder: bundledFolder,
	environment: process.env,
};

const systemFolders = /^\/(?:etc|usr\/share)\/ansible\b/;

/** The real disk with no home, no environment and no Ansible: a run is the same on any machine. */
export const neutralMachine = (workingFolder: string): Machine => ({
	fileSystem: {
		...realFileSystem,
		kindOf: location =>
			systemFolders.test(location) ? undefined : realFileSystem.kindOf(location),
	},
	workingFolder,
	homeFolder: '/nonexistent',
	lessonsFolder: bundledFolder,
	environment: {},
});
