import {cached} from '../base/cached.js';
import {formatPosition} from '../base/position.js';
import {ownName, taskName} from '../project/tasks/as-written.js';
import {placeOf} from '../project/tasks/outline.js';
import {refersTo, splitOccurrence} from '../project/tasks/references.js';
import type {Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import {Template} from '../template/values.js';
import {secretsOf} from '../secrets/secrets.js';
import type {Timeline} from './timeline.js';

const tasksByName = new WeakMap<readonly Task[], Map<string, Task[]>>();

function indexByName(tasks: readonly Task[]): Map<string, Task[]> {
	const index = new Map<string, Task[]>();
	for (const task of tasks) {
		for (const name of new Set([ownName(task), taskName(task)])) {
			cached(index, name, (): Task[] => []).push(task);
		}
	}

	return index;
}

/** The tasks that a name refers to. One that ends like FILE:LINE may also point at some. */
function tasksCalled(name: string, project: Project): readonly Task[] {
	const tasks = project.allTasks();
	return /:\d+$/.test(name)
		? tasks.filter(task => refersTo(name, task))
		: (cached(tasksByName, tasks, () => indexByName(tasks)).get(name) ?? []);
}

/** How a flag can refer to a task: by its name if no other task has it, or else by FILE:LINE. */
export function referenceTo(timeline: Timeline, task: Task): string {
	const isPlain = (name: string) =>
		splitOccurrence(name).name === name &&
		!/[@=]/.test(name) &&
		secretsOf(timeline.project).mask(name) === name;
	// What Ansible adds by itself has no line of its own, so all such tasks of one name go by that
	// name.
	const isSame = (other: Task) =>
		placeOf(other) === placeOf(task) || (task.implicit && other.implicit);
	const isUnique = (name: string) => {
		const named = tasksCalled(name, timeline.project);
		return named.length > 0 && named.every(other => isSame(other));
	};

	const names =
		task.name instanceof Template
			? []
			: [...(task.implicit ? [] : [ownName(task)]), taskName(task)];
	return names.find(name => isPlain(name) && isUnique(name)) ?? formatPosition(task.at);
}

/** Narrows a reference to the given start of its task and all later ones, as `TASK#N`. */
export const fromStart = (reference: string, start: number): string =>
	start > 1 ? `${reference}#${start}` : reference;
