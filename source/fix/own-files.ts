import {path} from '../base/platform.js';
import type {SourceFile} from '../base/position.js';
import {Disk} from '../project/files/cached-files.js';
import {checkoutAround} from '../project/files/project-folders.js';
import type {Project} from '../project/project.js';

/** What ansible-galaxy leaves in a role or a collection that it has installed. */
const installMarks = ['meta/.galaxy_install_info', 'MANIFEST.json'];

function foldersAbove(location: string, root: string): string[] | undefined {
	const folder = path.dirname(location);
	if (folder === root) {
		return [];
	}

	const outer = folder === location ? undefined : foldersAbove(folder, root);
	return outer && [folder, ...outer];
}

/** Why a file is not the user's to change, as a clause, unless it is. */
export function whyNotOwn({sources}: Project, file: SourceFile): string | undefined {
	const disk = new Disk({machine: sources.machine, folder: sources.folder});
	const playbooks = sources.playbooks.map(name => path.dirname(disk.resolve(name)));
	const isHome = (folder: string) =>
		[disk.machine.homeFolder, path.dirname(folder)].includes(folder);
	const roots = playbooks.flatMap(
		folder =>
			checkoutAround(folder, disk) ?? [folder, ...(isHome(disk.folder) ? [] : [disk.folder])],
	);
	const real = disk.realPath(file.path);
	const folders = roots.map(root => foldersAbove(real, disk.realPath(root))).find(Boolean);
	if (!folders) {
		return `${file.name} lies outside the project`;
	}

	const isInstalled = folders.some(folder =>
		installMarks.some(mark => disk.kindOf(path.join(folder, mark)) === 'file'),
	);
	return isInstalled ? `${file.name} was installed from Galaxy` : undefined;
}
