import {existsSync, readFileSync} from 'node:fs';
import path from 'node:path';
import type {Machine} from '../base/machine.js';
import type {ProgressStorage} from '../scenario/course/progress.js';
import {makeFolder, writeWhole} from './write-whole.js';

/** Where rollscope keeps what is the user's own and belongs to no project. */
export function stateFolderOf({environment, homeFolder}: Machine): string {
	const given = [environment.XDG_STATE_HOME, environment.LOCALAPPDATA].find(
		folder => folder && path.isAbsolute(folder),
	);
	return path.join(given ?? path.join(homeFolder, '.local', 'state'), 'rollscope');
}

export const progressFileOf = (machine: Machine): string =>
	path.join(stateFolderOf(machine), 'progress.json');

export function progressOnDisk(machine: Machine): ProgressStorage {
	const file = progressFileOf(machine);
	return {
		read() {
			try {
				return readFileSync(file, 'utf8');
			} catch {
				return undefined;
			}
		},
		write(text) {
			makeFolder(path.dirname(file));
			writeWhole(file, text);
		},
	};
}

/** Writes each of the files that the folder lacks. Those that it has are the learner's work. */
export function addMissingFiles(folder: string, files: Readonly<Record<string, string>>): void {
	for (const [name, text] of Object.entries(files)) {
		const file = path.join(folder, name);
		if (!existsSync(file)) {
			makeFolder(path.dirname(file));
			writeWhole(file, text);
		}
	}
}
