import {InputError} from '../base/input-error.js';
import {sectionsOf} from '../project/playbook/load-blocks.js';
import type {Play, Task} from '../project/playbook.js';
import type {Host, Project} from '../project/project.js';
import {taskName, writtenText} from '../project/tasks/as-written.js';
import {Assumptions} from './assumptions.js';
import type {RunOptions} from './inputs.js';
import {keepTasks, tasksOf} from './play/layout.js';
import {tagFilter, taskTags} from './play/compile-play.js';
import {checkLimit, matchHosts, openPlay} from './play/start-play.js';
import {Program} from './run/program.js';
import {renderTags} from './play/tags.js';
import {World} from './run/world.js';

export type PlayPreview = {
	readonly play: Play;
	readonly name: string;
	readonly pattern: string;
	readonly hosts: readonly Host[];
	readonly tags: readonly string[];
	readonly tasks: ReadonlyArray<{
		readonly task: Task;
		readonly name: string;
		readonly tags: readonly string[];
	}>;
	/** Why it cannot be previewed. Earlier plays may yet set what it lacks. */
	readonly error?: InputError;
};

function previewPlay(play: Play, world: World): PlayPreview {
	const {scope, patterns, name} = openPlay(play, world, new Assumptions(play));
	const kept = keepTasks(sectionsOf(play), tagFilter(world.program.tags, scope));
	return {
		play,
		name,
		pattern: patterns.join(','),
		hosts: matchHosts(patterns, world),
		tasks: tasksOf(kept).map(task => ({task, name: taskName(task), tags: taskTags(task, scope)})),
		tags: renderTags(play.tags, scope),
	};
}

export const previewWorld = (project: Project, options: RunOptions): World =>
	new World(
		new Program(project, {
			options,
			answers: [],
			pairing: {isRollout: () => false, readerFor: () => undefined},
		}),
	);

/** The plays as they look before anything has run. */
export function previewPlays(project: Project, options: RunOptions): PlayPreview[] {
	const world = previewWorld(project, options);
	checkLimit(world.program);
	return project.plays.map(play => {
		try {
			return previewPlay(play, world);
		} catch (error) {
			if (!(error instanceof InputError)) {
				throw error;
			}

			const pattern = writtenText(play.hosts.value);
			return {
				play,
				name: writtenText(play.name ?? pattern),
				pattern,
				hosts: [],
				tags: [],
				tasks: [],
				error,
			};
		}
	});
}
