import {cached} from '../base/cached.js';
import {InputError} from '../base/input-error.js';
import type {Play, Task} from '../project/playbook.js';
import type {Host, Project} from '../project/project.js';
import type {Scope} from '../template/values.js';
import {Assumptions} from './assumptions.js';
import type {RunOptions} from './inputs.js';
import {matchHosts, openPlay} from './play/start-play.js';
import {previewWorld} from './preview-plays.js';
import type {World} from './run/world.js';
import {VariableScope} from './variables/scope.js';
import {taskPrecedence} from './variables/task-precedence.js';

function firstHostOf(play: Play, world: World): readonly Host[] {
	try {
		return matchHosts(openPlay(play, world, new Assumptions(play)).patterns, world).slice(0, 1);
	} catch (error) {
		// Earlier plays may yet set what the pattern lacks.
		if (error instanceof InputError) {
			return [];
		}

		throw error;
	}
}

/** Gives the variables that a task would see on its play's first host, before anything has run. */
export function previewScopes(
	project: Project,
	options: RunOptions,
): (play: Play, task: Task) => Scope {
	const firstHosts = new Map<Play, readonly Host[]>();
	let made: World | undefined;
	return (play, task) => {
		made ??= previewWorld(project, options);
		const world = made;
		const [host] = cached(firstHosts, play, () => firstHostOf(play, world));
		const precedence = taskPrecedence(world.program.contextOf(play), task);
		return new VariableScope({precedence, files: project.filesFor(play, task)}, {world, host});
	};
}
