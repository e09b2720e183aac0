import type {Machine} from '../base/machine.js';
import {MemoryFileSystem} from '../base/memory-file-system.js';
import {path} from '../base/platform.js';
import type {SourceFile} from '../base/position.js';
import {Disk} from '../project/files/cached-files.js';
import {pageRoot, type PageContents} from './contents.js';

/** A computer that has the page's files and nothing else. */
export const machineOf = ({files, scenarios, homeFolder}: PageContents): Machine => ({
	fileSystem: new MemoryFileSystem(Object.entries(files)),
	workingFolder: pageRoot,
	homeFolder,
	lessonsFolder: path.dirname(scenarios[0]!),
	environment: {},
});

export function scenarioFilesOf({scenarios}: PageContents, machine: Machine): SourceFile[] {
	const disk = new Disk({machine, folder: machine.lessonsFolder});
	return scenarios.map(location => disk.read(location));
}
