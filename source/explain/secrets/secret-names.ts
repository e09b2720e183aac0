import {cached} from '../../base/cached.js';
import {outlinedTasks} from '../../project/tasks/outline.js';
import {sourceOf} from '../../project/tasks/as-written.js';
import type {Prompt, Task} from '../../project/playbook.js';
import type {Project} from '../../project/project.js';
import {definitionsIn, isPasswordName, namesReadIn} from './secret-text.js';

/** What the text of a project says is secret, whether or not a run gets as far as it. */
export type Guarded = {readonly tasks: readonly Task[]; hasName(name: string): boolean};

const isOn = (setting: Task['keywords']['no_log']) =>
	setting !== undefined && setting.value !== false;

const noLogTasksOf = (project: Project): Task[] =>
	[
		...project.allTasks().filter(task => isOn(task.keywords.no_log)),
		...project.plays
			.filter(play => isOn(play.keywords.no_log))
			.flatMap(play => [...outlinedTasks(project, play), ...play.handlers]),
	].filter(task => !task.implicit);

/** The variables that the tasks read, and those that these are made of in turn. */
function namesReadBy(tasks: readonly Task[], project: Project): Set<string> {
	const names = new Set(tasks.flatMap(task => namesReadIn(sourceOf(task))));
	const definitions = definitionsIn(names.size > 0 ? project.filesRead() : []);
	for (const name of names) {
		for (const part of definitions.get(name) ?? []) {
			names.add(part);
		}
	}

	return names;
}

export const privatePrompts = ({plays}: Project): Prompt[] =>
	plays.flatMap(play => play.prompts).filter(({isPrivate}) => isPrivate);

const known = new WeakMap<Project, Guarded>();

export const guardedIn = (project: Project): Guarded =>
	cached(known, project, () => {
		const tasks = noLogTasksOf(project);
		const prompted = privatePrompts(project).map(({name}) => name);
		const names = new Set([...namesReadBy(tasks, project), ...prompted]);
		return {tasks, hasName: name => names.has(name) || isPasswordName(name)};
	});
