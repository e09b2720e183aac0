import type {Moment} from '../../timeline/moment.js';
import {isMarker} from '../../engine/index.js';
import {placeOf} from '../../project/tasks/outline.js';
import type {Block, Node, Task} from '../../project/playbook.js';
import {isInjected} from '../../session/fault-placement.js';
import {memoizeRecent} from '../memoize-recent.js';
import {taskRunsIn, type TaskRun} from './task-runs.js';

/** A task of the current batch, with its run if it has started. */
export type TaskListEntry = {
	readonly task: Task;
	readonly section?: 'rescue' | 'always';
	readonly run?: TaskRun;
};

/** `current` is the place of the entry that ran last, or -1. */
export type TaskList = {readonly entries: readonly TaskListEntry[]; readonly current: number};

function flatten(nodes: readonly Node[], section?: TaskListEntry['section']): TaskListEntry[] {
	return nodes.flatMap(node => {
		if (node.kind === 'task') {
			return isMarker(node) ? [] : [{task: node, section}];
		}

		return [
			...flatten(node.tasks, section),
			...flatten(node.rescue, 'rescue'),
			...flatten(node.always, section ?? 'always'),
		];
	});
}

const writtenOf = memoizeRecent((blocks: readonly Block[]) => {
	const entries = flatten(blocks);
	return {entries, places: new Map(entries.map(({task}, index) => [task, index]))};
});

/** What an include that has run still holds. The steps ahead tell, since only a run loads it. */
function includedAhead(
	{timeline, position, batch}: Moment,
	seen: ReadonlySet<Task>,
): TaskListEntry[] {
	const ahead = new Map<string, TaskListEntry>();
	for (let index = position; index < position + 200 && timeline.reach(index + 1) > index; index++) {
		const step = timeline.steps[index]!;
		const {task} = step;
		const isPastInclude = !task.includedBy && !task.isHandler;
		if (step.batch.index !== batch?.index || isPastInclude) {
			break;
		}

		const isFromStartedInclude = task.includedBy !== undefined && seen.has(task.includedBy);
		if (isFromStartedInclude && !seen.has(task) && !task.isHandler) {
			ahead.set(placeOf(task), {task});
		}
	}

	return [...ahead.values()];
}

/**
The batch's steps so far, set among the play's tasks as written. The tasks ahead come from the
playbook and not from the run, so that they do not give away what a fault will do.
*/
export const taskListOf = memoizeRecent((moment: Moment): TaskList => {
	const {batch, timeline, position} = moment;
	const written = writtenOf(batch?.play.blocks ?? []);
	const entries: TaskListEntry[] = [];
	const runs = batch ? taskRunsIn(timeline, batch, position) : [];
	let next = 0;
	for (const run of runs) {
		const {task} = run.first;
		const place = written.places.get(task) ?? -1;
		entries.push(...written.entries.slice(next, Math.max(next, place)), {
			task,
			section: written.entries[place]?.section,
			run,
		});
		next = Math.max(next, isInjected(run.first) ? place : place + 1);
	}

	const started = new Set(
		runs.filter(({first}) => !isInjected(first)).map(({first}) => first.task),
	);
	return {
		entries: [...entries, ...includedAhead(moment, started), ...written.entries.slice(next)],
		current: entries.findIndex(({run}) => run?.last.index === position - 1),
	};
});

/** A rescue counts only once it runs. */
export function progressIn({entries, current}: TaskList): {done: number; total: number} {
	const counted = entries.filter(({section, run}) => section !== 'rescue' || run !== undefined);
	return {done: counted.indexOf(entries[current]!) + 1, total: counted.length};
}
