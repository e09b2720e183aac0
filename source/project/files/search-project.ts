import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {unlessBroken} from '../playbook/nodes.js';
import type {Disk} from './cached-files.js';
import {filesIn} from './project-folders.js';

/** A search stays quick even if it is started in a home folder. */
const most = {depth: 6, entries: 20_000};

/**
 * The files under a folder whose paths from there fit a pattern, nearest first. Hidden folders and
 * links that lead elsewhere are passed over.
 */
export function filesUnder(root: string, pattern: Pick<RegExp, 'test'>, disk: Disk): SourceFile[] {
	const files: SourceFile[] = [];
	const folders = [{location: disk.realPath(root), name: '', depth: 0}];
	let seen = 0;
	for (const folder of folders) {
		const entries = seen < most.entries ? disk.list(folder.location) : [];
		seen += entries.length;
		for (const entry of entries.filter(each => !/^\.|^node_modules$/.test(each))) {
			const location = path.join(folder.location, entry);
			const name = folder.name + entry;
			const kind = disk.kindOf(location);
			const isWanted = kind === 'folder' ? folder.depth < most.depth : kind && pattern.test(name);
			if (!isWanted || disk.realPath(location) !== location) {
				continue;
			}

			if (kind === 'folder') {
				folders.push({location, name: `${name}/`, depth: folder.depth + 1});
			} else {
				files.push(...[unlessBroken(() => disk.peek(location)) ?? []].flat());
			}
		}
	}

	return files;
}

/** The files of those names that lie in the folders themselves. */
export const peekAt = (folders: readonly string[], names: RegExp, disk: Disk): SourceFile[] =>
	folders
		.flatMap(folder => filesIn(folder, names, disk))
		.flatMap(location => unlessBroken(() => disk.peek(location)) ?? []);
