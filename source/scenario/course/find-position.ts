import {splitHost} from '../../setup/fault-flags.js';
import type {Timeline} from '../../timeline/timeline.js';
import {checkHost, checkTask, hasTask, hostsNamed} from '../../project/check-references.js';
import {refersTo, splitOccurrence} from '../../project/tasks/references.js';

/** The position after each start of the task that a point names, from the start that it names. */
function positionsAfter(timeline: Timeline, point: string): number[] {
	const {host, rest} = splitHost(point);
	const task = rest ?? point;
	const pattern = rest === undefined || host === '' ? undefined : host;
	checkTask(task, timeline.project);
	if (pattern) {
		checkHost(pattern, timeline.project);
	}

	const hosts = pattern && new Set(hostsNamed(pattern, timeline.source.inventory));
	// Under free, a batch has a step for each host that finishes the task.
	const steps = timeline.steps.filter(
		step =>
			refersTo(task, step.task, step.name) &&
			(!hosts ||
				(step.batch.play.strategy === 'linear' ? step.batch : step).hosts.some(each =>
					hosts.has(each),
				)),
	);
	// An injected verb stands in the name of the task that it comes before.
	const own = steps.filter(step => step.kind !== 'meta' || step.task.module === 'meta');
	return (own.length > 0 ? own : steps)
		.slice(splitOccurrence(task).from - 1)
		.map(({index}) => index + 1);
}

/** `next TASK` is its first start after the present position, unless a task has that whole name. */
function afterTask(timeline: Timeline, point: string, now: number): number | undefined {
	const next = /^next (.+)/s.exec(point)?.[1];
	return next === undefined || hasTask(timeline.project, task => refersTo(point, task))
		? positionsAfter(timeline, point)[0]
		: positionsAfter(timeline, next).find(position => position > now);
}

/**
 * The position that a point names, if the run gets there. `end` is Infinity, which is past the last
 * task and shows the recap.
 */
export function positionOf(timeline: Timeline, point: string, now = 0): number | undefined {
	if (point === 'start' || point === 'end') {
		return point === 'start' ? 0 : Infinity;
	}

	const last = timeline.finish();
	const [, unit, number] = /^(batch|step) (\d+)$/.exec(point) ?? [];
	if (unit === 'batch') {
		const batch = timeline.source.batches.filter(({play}) => timeline.pairs.isRollout(play.play))[
			Number(number) - 1
		];
		return batch && batch.firstStep + timeline.stepsOf(batch).length;
	}

	// A saved place should not keep a file from opening once its playbook has grown shorter.
	return unit === 'step' ? Math.min(Number(number), last) : afterTask(timeline, point, now);
}
