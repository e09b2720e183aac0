import {path} from '../../base/platform.js';
import {Disk} from '../../project/files/cached-files.js';
import {projectFolders} from '../../project/files/project-folders.js';
import type {ProjectSources} from '../../project/project.js';

export const projectFileName = '.rollscope.yml';

/**
 * The nearest project file around the first playbook. Where there is none, `location` is where a
 * new one belongs. `root` is the outermost folder of the project.
 */
export function findProjectFile(sources: ProjectSources) {
	const disk = new Disk(sources);
	const folders = projectFolders(path.dirname(disk.resolve(sources.playbooks[0]!)), disk);
	const root = folders.at(-1) ?? disk.folder;
	const found = folders
		.flatMap(folder => [projectFileName, '.rollscope.yaml'].map(name => path.join(folder, name)))
		.find(location => disk.kindOf(location) === 'file');
	return {disk, root, exists: Boolean(found), location: found ?? path.join(root, projectFileName)};
}
