import {cached} from '../../../base/cached.js';
import {writtenTasks} from '../../../timeline/deployed-release.js';
import type {Moment} from '../../../timeline/moment.js';
import {isMarker} from '../../../engine/index.js';
import {placeOf} from '../../../project/tasks/outline.js';
import type {Block, Task} from '../../../project/playbook.js';
import {isInjected} from '../../../session/fault-placement.js';
import {memoizeRecent} from '../../memoize-recent.js';
import {taskRunsIn, type TaskRun} from './task-runs.js';

/** A task of the current batch, with its run if it has started. */
export type TaskListEntry = {
	readonly task: Task;
	readonly section?: 'rescue' | 'always';
	readonly run?: TaskRun;
};

/** `current` is the place of the entry that ran last, or -1. */
export type TaskList = {readonly entries: readonly TaskListEntry[]; readonly current: number};

const outlines = new WeakMap<
	readonly Block[],
	{entries: TaskListEntry[]; places: Map<Task, number>}
>();

/** A play's tasks as written, and the place of each among them. */
export const writtenOf = (blocks: readonly Block[]) =>
	cached(outlines, blocks, () => {
		const entries = writtenTasks(blocks).filter(({task}) => !isMarker(task));
		return {entries, places: new Map(entries.map(({task}, index) => [task, index]))};
	});

/** A batch of a run, as it stands at a position. */
type BatchAt = Pick<Moment, 'timeline' | 'position' | 'batch'>;

/** What an include that has run still holds. The steps ahead tell, since only a run loads it. */
function includedAhead(
	{timeline, position, batch}: BatchAt,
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
export function taskListIn(moment: BatchAt): TaskList {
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
}

export const taskListOf = memoizeRecent((moment: Moment) => taskListIn(moment));

/** A rescue counts only once it runs. */
export const isCounted = ({section, run}: TaskListEntry): boolean =>
	section !== 'rescue' || run !== undefined;

export function progressIn({entries, current}: TaskList): {done: number; total: number} {
	const counted = entries.filter(entry => isCounted(entry));
	return {done: counted.indexOf(entries[current]!) + 1, total: counted.length};
}
