import {fromStart, referenceTo} from '../timeline/task-references.js';
import {TaskStarts} from '../timeline/task-starts.js';
import {hostsThatRan, placeIn} from '../timeline/step-counts.js';
import type {Timeline} from '../timeline/timeline.js';
import {cached} from '../base/cached.js';
import {refersTo} from '../project/tasks/references.js';
import type {FaultReach, PlayRun, Step} from '../engine/index.js';
import type {Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';

/** Hosts that one fault can cover, with the task reference that the fault is given. */
export type Placement = {
	readonly hosts: readonly Host[];
	readonly task: Task;
	readonly reference: string;
};

/** Without a `task`, each host's next one is meant. */
type Wanted = {readonly hosts: readonly Host[]; readonly trigger: FaultReach; readonly task?: Task};

const cannotFail = new Set(['meta', 'include_tasks', 'include_role']);

/** The steps from a position on, simulated as they are asked for. */
export function* stepsFrom(timeline: Timeline, position: number): Generator<Step> {
	for (let index = position; timeline.reach(index + 1) > index; index++) {
		yield timeline.steps[index]!;
	}
}

/**
Whether a step is a meta verb that the user injected. Such a step has no task of its own, so its
`task` is the one that comes after it.
*/
export const isInjected = ({kind, task}: Step): boolean =>
	kind === 'meta' && task.module !== 'meta';

/**
Makes a function that tells which of `hosts` a fault at a step would act on. A host outside the
play, such as a delegate, can be reached in every batch.
*/
export function reachOf(
	hosts: ReadonlySet<Host>,
	trigger: FaultReach,
): (step: Step) => readonly Host[] {
	const outsiders = new Map<PlayRun, Host[]>();
	const byBatch = new Map<number, Host[]>();
	const outsidersOf = (play: PlayRun) =>
		cached(outsiders, play, () => [...hosts].filter(host => placeIn(play.hosts, host) === -1));
	return step => {
		const {batch} = step;
		const present = cached(byBatch, batch.index, () => [
			...batch.hosts.filter(host => hosts.has(host)),
			...(trigger === 'batch' ? outsidersOf(batch.play) : []),
		]);
		if (isInjected(step)) {
			return [];
		}

		return trigger === 'batch' || present.length === 0
			? present
			: step.hosts.filter(host => hosts.has(host));
	};
}

function canFailOn(step: Step): Set<Host> {
	return new Set(cannotFail.has(step.task.module) ? [] : hostsThatRan(step));
}

/**
Finds where to put a fault so that it acts at `position` or later: at each host's next task, or
at the next start of the task given. Hosts that have no task left are left out.
*/
export function placeFault(
	timeline: Timeline,
	position: number,
	{hosts, trigger, task}: Wanted,
): Placement[] {
	const reach = reachOf(new Set(hosts), trigger);
	const waiting = new Set(hosts);
	const placements = new Map<string, Placement & {hosts: Host[]}>();
	const names = new Map<Task, string>();
	const add = (found: readonly Host[], target: Task, {index}: Step) => {
		const name = cached(names, target, () => referenceTo(timeline, target));
		const starts = new TaskStarts();
		for (const step of timeline.steps
			.slice(0, index)
			.filter(step => !isInjected(step) && refersTo(name, step.task))) {
			starts.add(step);
		}

		for (const host of found) {
			const reference = fromStart(name, starts.next(host, trigger));
			cached(placements, reference, () => ({hosts: [], task: target, reference})).hosts.push(host);
			waiting.delete(host);
		}
	};

	for (const step of stepsFrom(timeline, position)) {
		const reached = reach(step).filter(host => waiting.has(host));
		const failable =
			trigger === 'host' && !task && reached.length > 0 ? canFailOn(step) : undefined;
		const found = reached.filter(host => failable?.has(host) ?? true);
		if (found.length > 0) {
			add(found, task ?? step.task, step);
		}

		if (waiting.size === 0) {
			break;
		}
	}

	return [...placements.values()];
}
