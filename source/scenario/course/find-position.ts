import {splitHost} from '../../setup/fault-flags.js';
import type {Timeline} from '../../timeline/timeline.js';
import {checkHost, checkTask, hostsNamed} from '../../project/check-references.js';
import {refersTo, splitOccurrence} from '../../project/tasks/references.js';

function afterTask(timeline: Timeline, point: string): number | undefined {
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
	const step = (own.length > 0 ? own : steps)[splitOccurrence(task).from - 1];
	return step && step.index + 1;
}

/**
 * The position that a point names, if the run gets there. `end` is Infinity, which is past the last
 * task and shows the recap.
 */
export function positionOf(timeline: Timeline, point: string): number | undefined {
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
	return unit === 'step' ? Math.min(Number(number), last) : afterTask(timeline, point);
}
