import {placeOf} from '../analysis/outline.js';
import {placeIn} from '../analysis/tallies.js';
import type {Timeline} from '../analysis/timeline.js';
import {cached} from '../base/cached.js';
import {formatPosition} from '../base/position.js';
import type {Batch, PlayRun, Step} from '../engine/steps.js';
import {
	ownName, refersTo, splitOccurrence, taskName,
} from '../engine/task-reference.js';
import type {Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import {Template} from '../template/values.js';

/** Whether a fault acts when its task runs on the host, or when the task starts in the host's batch. */
export type Trigger = 'host' | 'batch';

/** Hosts that one fault can cover, and how that fault names its task. */
export type Aim = {readonly hosts: readonly Host[]; readonly reference: string};

/** Without a `task`, each host's next one is meant. */
type Wanted = {readonly hosts: readonly Host[]; readonly trigger: Trigger; readonly task?: Task};

const cannotFail = new Set(['meta', 'include_tasks', 'include_role']);

/** A task's name where that means no other task, or else FILE:LINE. */
export function referenceTo(timeline: Timeline, task: Task): string {
	const isPlain = (name: string) => splitOccurrence(name).name === name && !/[@=]/.test(name) && timeline.simulation.redact(name) === name;
	const isItsOwn = (name: string) => timeline.project.allTasks().every(other => !refersTo(name, other) || placeOf(other) === placeOf(task));
	const names = task.name instanceof Template ? [] : [ownName(task), taskName(task)];
	// What Ansible adds by itself has no line of its own.
	return task.implicit ? taskName(task) : names.find(name => isPlain(name) && isItsOwn(name)) ?? formatPosition(task.at);
}

/** The steps from a position on, simulated as they are asked for. */
export function * stepsFrom(timeline: Timeline, position: number): Generator<Step> {
	for (let index = position; timeline.reach(index + 1) > index; index++) {
		yield timeline.steps[index]!;
	}
}

/** An injected verb has no task of its own: it borrows the one that it stands before. */
export const isInjected = ({kind, task}: Step): boolean => kind === 'meta' && task.module !== 'meta';

/**
Tells which of some hosts a fault at a step would act on.
A host outside the play, such as a delegate, is every batch's business.
*/
export function reachOf(hosts: ReadonlySet<Host>, trigger: Trigger): (step: Step) => readonly Host[] {
	const outsiders = new Map<PlayRun, Host[]>();
	const byBatch = new Map<number, Host[]>();
	const outsidersOf = (play: PlayRun) => cached(outsiders, play, () => [...hosts].filter(host => placeIn(play.hosts, host) === -1));
	return step => {
		const {batch} = step;
		const present = cached(byBatch, batch.index, () => [
			...batch.hosts.filter(host => hosts.has(host)),
			...trigger === 'batch' ? outsidersOf(batch.play) : [],
		]);
		if (isInjected(step)) {
			return [];
		}

		return trigger === 'batch' || present.length === 0 ? present : step.hosts.filter(host => hosts.has(host));
	};
}

function canFailOn(step: Step): Set<Host> {
	const hosts = cannotFail.has(step.task.module) ? [] : step.hosts;
	return new Set(hosts.filter((_, index) => step.outcomes[index]!.status !== 'skipped'));
}

/**
Names the next task of each host, or the next start of the task given, so that a fault there acts from `position` on and no earlier.
A host with no task left is in no aim.
*/
export function aim(timeline: Timeline, position: number, {hosts, trigger, task}: Wanted): Aim[] {
	const reach = reachOf(new Set(hosts), trigger);
	const waiting = new Set(hosts);
	const aims = new Map<string, Aim & {hosts: Host[]}>();
	const names = new Map<Task, string>();
	const add = (found: readonly Host[], target: Task, {index, batch}: Step) => {
		const name = cached(names, target, () => referenceTo(timeline, target));
		const earlier = timeline.steps.slice(0, index).filter(step => !isInjected(step) && refersTo(name, step.task));
		for (const host of found) {
			const starts = countStarts(earlier, host, batch);
			// A host that has dropped out misses starts, so no `#N` means this one and not one of those.
			const hasMissedSome = trigger === 'batch' && !task && starts < countBatchStarts(earlier, host);
			if (!hasMissedSome) {
				const reference = starts > 0 ? `${name}#${starts + 1}` : name;
				cached(aims, reference, () => ({hosts: [], reference})).hosts.push(host);
				waiting.delete(host);
			}
		}
	};

	for (const step of stepsFrom(timeline, position)) {
		const reached = reach(step).filter(host => waiting.has(host));
		const failable = trigger === 'host' && !task && reached.length > 0 ? canFailOn(step) : undefined;
		const found = reached.filter(host => failable?.has(host) ?? true);
		if (found.length > 0) {
			add(found, task ?? step.task, step);
		}

		if (waiting.size === 0) {
			break;
		}
	}

	return [...aims.values()];
}

const isLockstep = ({batch}: Step) => batch.play.strategy === 'linear';

/** Whether one host ran it for its whole batch. */
function isShared(step: Step): boolean {
	const runOnce = step.task.keywords.run_once ?? step.batch.play.keywords.run_once;
	return step.hosts.length === 1 && isLockstep(step) && runOnce !== undefined;
}

/** How often these steps' tasks started, as the engine counts for `#N`: on the host, or for one outside the play, anywhere. */
function countStarts(steps: readonly Step[], host: Host, {play}: Batch): number {
	return placeIn(play.hosts, host) === -1
		? steps.reduce((sum, step) => sum + (isLockstep(step) ? 1 : step.hosts.length), 0)
		: steps.filter(step => placeIn(isShared(step) ? step.batch.hosts : step.hosts, host) >= 0).length;
}

/** How often they started in the host's batch, with the host or without it. */
function countBatchStarts(steps: readonly Step[], host: Host): number {
	return steps.filter(step => isLockstep(step) && placeIn(step.batch.hosts, host) >= 0).length;
}
