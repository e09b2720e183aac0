import {cached} from '../../../base/cached.js';
import type {Host} from '../../../project/project.js';
import {countStatuses, outcomeOf, statuses} from '../../../timeline/step-counts.js';
import type {Timeline} from '../../../timeline/timeline.js';
import type {Batch, Status, Step} from '../../../engine/index.js';
import type {Task} from '../../../project/playbook.js';
import {isInjected} from '../../../session/fault-placement.js';

export type Counts = Readonly<Record<Status, number>>;

/**
One start of a task in a batch. Under the free strategy it is made of many steps, one for each
moment at which some hosts finish it.
*/
export type TaskRun = {
	readonly first: Step;
	readonly last: Step;
	readonly counts: Counts;
	/** The same run as it stood one step earlier. */
	readonly before?: TaskRun;
};

export const addCounts = (parts: readonly Counts[]): Counts =>
	Object.fromEntries(
		statuses.map(status => [status, parts.reduce((sum, counts) => sum + counts[status], 0)]),
	) as Counts;

export function statusIn(run: TaskRun | undefined, host: Host): Status | undefined {
	for (let part = run; part; part = part.before) {
		const outcome = outcomeOf(part.last, host);
		if (outcome) {
			return outcome.status;
		}
	}

	return undefined;
}

/** Each task's counts after each of a batch's steps, so that no step is counted twice. */
type BatchHistory = {readonly runs: TaskRun[][]; readonly open: Map<Task, TaskRun[]>; read: number};

const histories = new WeakMap<Timeline, Map<Batch, BatchHistory>>();

const historyOf = (timeline: Timeline, batch: Batch) =>
	cached(
		cached(histories, timeline, () => new Map<Batch, BatchHistory>()),
		batch,
		(): BatchHistory => ({runs: [], open: new Map(), read: batch.firstStep}),
	);

/** The tasks that a batch has started before a position, in that order. */
export function taskRunsIn(timeline: Timeline, batch: Batch, position: number): TaskRun[] {
	const history = historyOf(timeline, batch);
	for (; history.read < position; history.read++) {
		const step = timeline.steps[history.read]!;
		const isAlone = batch.play.strategy === 'linear' || isInjected(step);
		const states = (isAlone ? undefined : history.open.get(step.task)) ?? [];
		const before = states.at(-1);
		states.push({
			first: before?.first ?? step,
			last: step,
			before,
			counts: before ? addCounts([before.counts, countStatuses(step)]) : countStatuses(step),
		});
		if (!before) {
			history.runs.push(states);
		}

		if (!isAlone) {
			history.open.set(step.task, states);
		}
	}

	return history.runs.flatMap(states =>
		states[0]!.first.index < position ? states.findLast(({last}) => last.index < position)! : [],
	);
}
