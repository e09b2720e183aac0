import type {TaskListEntry, TaskList} from './task-list.js';

export type TaskRow =
	| {readonly kind: 'task'; readonly entry: TaskListEntry; readonly index: number}
	| {
			readonly kind: 'role';
			readonly label: string;
			readonly entries: readonly TaskListEntry[];
			readonly isOpen: boolean;
	  }
	| {readonly kind: 'idle'; readonly size: number}
	| {readonly kind: 'play'; readonly name: string; readonly status?: string};

export const didNotRun = ({run}: TaskListEntry): boolean =>
	!run || Object.entries(run.counts).every(([status, size]) => status === 'skipped' || size === 0);

/**
Puts tasks under the heading of their role. When folded, only the current role is open, and
skipped tasks in a row are one line.
*/
export function taskRows({entries, current}: TaskList, isFolded: boolean): TaskRow[] {
	const roleOf = (index: number) => entries[index]!.task.role?.label;
	const rows: TaskRow[] = [];
	const addTask = (index: number) => {
		const last = rows.at(-1);
		if (!isFolded || index >= current || !didNotRun(entries[index]!)) {
			rows.push({kind: 'task', entry: entries[index]!, index});
		} else if (last?.kind === 'idle') {
			rows[rows.length - 1] = {kind: 'idle', size: last.size + 1};
		} else {
			rows.push({kind: 'idle', size: 1});
		}
	};

	for (let start = 0, end = 1; start < entries.length; start = end++) {
		const label = roleOf(start);
		while (end < entries.length && roleOf(end) === label) {
			end++;
		}

		const isOpen = !isFolded || label === undefined || (current < end && current + 1 >= start);
		if (label !== undefined) {
			rows.push({
				kind: 'role',
				label,
				isOpen,
				entries: entries.slice(start, end),
			});
		}

		for (let index = start; index < (isOpen ? end : start); index++) {
			addTask(index);
		}
	}

	return rows;
}
