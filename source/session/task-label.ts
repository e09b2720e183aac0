import {ownName} from '../project/tasks/as-written.js';
import {placeOf} from '../project/tasks/outline.js';
import type {Timeline} from '../timeline/timeline.js';
import {formatPosition} from '../base/position.js';
import {printable} from '../base/printable.js';
import type {Task} from '../project/playbook.js';

/** Text from the project, fit for the screen. */
export const shown = (timeline: Timeline, text: string): string =>
	printable(timeline.source.redact(text));

/** One task for each place in the playbook, however often it is included. */
export const eachOnce = (tasks: readonly Task[]): Task[] => [
	...new Map(tasks.map(task => [placeOf(task), task])).values(),
];

/** A task as a row of a menu. Its place tells its role. */
export const taskItem = (timeline: Timeline, task: Task): {label: string; detail: string} => ({
	label: shown(timeline, ownName(task)),
	detail: printable(formatPosition(task.at)),
});
