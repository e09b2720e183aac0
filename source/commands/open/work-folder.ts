import path from 'node:path';
import {hexDigest} from '../../base/platform.js';
import {addMissingFiles, stateFolderOf} from '../../disk/state-folder.js';
import {filesToRepair} from '../../scenario/course/repair.js';
import type {Scenario} from '../../scenario/scenario.js';
import type {CommandContext} from '../context.js';

/**
 * Gives the learner a copy of a repair challenge's files, in the folder that was asked for or else
 * in the state folder. Any other scenario stays as it is.
 */
export function withWorkFolder(
	scenario: Scenario,
	context: CommandContext,
	given?: string,
): Scenario {
	if (!scenario.challenge?.repair) {
		return scenario;
	}

	const files = filesToRepair(scenario.setup);
	// A challenge whose playbook has changed gets a new folder, and so does a namesake.
	const name = `${scenario.name}-${hexDigest('sha256', JSON.stringify(files)).slice(0, 4)}`;
	const workFolder =
		given === undefined
			? path.join(stateFolderOf(context.machine), name)
			: path.resolve(context.folder, given);
	addMissingFiles(workFolder, files);
	const {reread} = scenario;
	return {
		...scenario,
		workFolder,
		reread: reread && (() => withWorkFolder(reread(), context, given)),
	};
}
