import {lstatSync} from 'node:fs';
import {homedir} from 'node:os';
import {path} from '../base/platform.js';

/** Where a name that was typed into a prompt leads. No shell has seen it. */
export const locate = (name: string, folder: string): string =>
	path.resolve(folder, name.replace(/^~(?=\/)/, homedir()));

export function isTaken(file: string): boolean {
	try {
		return Boolean(lstatSync(file));
	} catch {
		// Writing it will tell what is wrong with the path.
		return false;
	}
}
