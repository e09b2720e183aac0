import {ownName} from '../project/tasks/as-written.js';
import {placeOf} from '../project/tasks/outline.js';
import {formatPosition} from '../base/position.js';
import {printable} from '../base/printable.js';
import type {Task} from '../project/playbook.js';

/** One task for each place in the playbook, however often it is included. */
export const eachOnce = (tasks: readonly Task[]): Task[] => [
	...new Map(tasks.map(task => [placeOf(task), task])).values(),
];

/** A task as a row of a menu. Its place tells its role. */
export const taskItem = (task: Task): {label: string; detail: string} => ({
	label: printable(ownName(task)),
	detail: printable(formatPosition(task.at)),
});
