import {cached} from '../base/cached.js';
import type {SourceFile} from '../base/position.js';
import {outlinedTasks} from '../project/tasks/outline.js';
import {sourceOf} from '../project/tasks/as-written.js';
import type {Prompt, Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import {indentOf} from './error-line.js';

/** The tasks with no_log and the variables that they read, whether or not a run reaches them. */
export type NoLog = {
	readonly tasks: readonly Task[];
	readonly namesRead: ReadonlySet<string>;
	/** With the variables that those may be made of. It goes by text alone, so it errs widely. */
	readonly namesBehind: ReadonlySet<string>;
};

/** The variables in a text's `{{ }}`, without attributes and filters. */
const namesReadIn = (text: string): string[] =>
	(text.match(/{{(?:(?!{{).)*?}}/gs) ?? []).flatMap(
		expression => expression.match(/(?<![\w.]|\| ?)[a-z_]\w*/gi) ?? [],
	);

/** For each key of the files, the variables that stand in its value or anywhere under it. */
function definitionsIn(files: readonly SourceFile[]): Map<string, string[]> {
	const definitions = new Map<string, string[]>();
	for (const {text} of files.filter(({text}) => text.includes('{{'))) {
		let enclosing: Array<{key: string; indent: number}> = [];
		for (const line of text.split('\n').filter(line => line.trim() !== '')) {
			const indent = indentOf(line);
			const key = /^["']?(\w+)["']?(?::(?: |$)|=)/.exec(line.slice(indent))?.[1];
			enclosing = [
				...enclosing.filter(outer => outer.indent < indent),
				...(key ? [{key, indent}] : []),
			];
			for (const name of namesReadIn(line)) {
				for (const outer of enclosing) {
					cached(definitions, outer.key, (): string[] => []).push(name);
				}
			}
		}
	}

	return definitions;
}

const isOn = (setting: Task['keywords']['no_log']) =>
	setting !== undefined && setting.value !== false;

const noLogTasksOf = (project: Project): Task[] =>
	[
		...project.allTasks().filter(task => isOn(task.keywords.no_log)),
		...project.plays
			.filter(play => isOn(play.keywords.no_log))
			.flatMap(play => [...outlinedTasks(project, play), ...play.handlers]),
	].filter(task => !task.implicit);

function namesBehind(read: ReadonlySet<string>, project: Project): Set<string> {
	const names = new Set(read);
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

export function findNoLog(project: Project): NoLog {
	const tasks = noLogTasksOf(project);
	const namesRead = new Set(tasks.flatMap(task => namesReadIn(sourceOf(task))));
	return {tasks, namesRead, namesBehind: namesBehind(namesRead, project)};
}
