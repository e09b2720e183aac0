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

const cannotFail = new Set(['meta', 'include_tasks', 'include_role']);

/** A task's name where that means no other task, or else FILE:LINE. */
export function referenceTo(timeline: Timeline, task: Task): string {
	const isPlain = (name: string) => splitOccurrence(name).name === name && !/[@=]/.test(name) && timeline.simulation.redact(name) === name;
	const isItsOwn = (name: string) => timeline.project.allTasks().every(other => !refersTo(name, other) || placeOf(other) === placeOf(task));
	// What Ansible adds by itself has no line of its own.
	const name = task.implicit ? taskName(task) : [ownName(task), taskName(task)].find(name => !(task.name instanceof Template) && isPlain(name) && isItsOwn(name));
	return name ?? formatPosition(task.at);
}

/** The steps from a position on, simulated as they are asked for. */
export function * stepsFrom(timeline: Timeline, position: number): Generator<Step> {
	for (let index = position; timeline.reach(index + 1) > index; index++) {
		yield timeline.steps[index]!;
	}
}

/** An injected verb has no task of its own: it borrows the one that it stands before. */
export const isInjected = ({kind, task}: Step): boolean => kind === 'meta' && task.module !== 'meta';

/** Tells which of some hosts a fault at a step would act on. A host outside the play, such as a delegate, is every batch's business. */
export function reachOf(hosts: ReadonlySet<Host>, trigger: Trigger): (step: Step) => readonly Host[] {
	const outsiders = new Map<PlayRun, Host[]>();
	const byBatch = new Map<number, Host[]>();
	return step => {
		const {batch} = step;
		const present = cached(byBatch, batch.index, () => [
			...batch.hosts.filter(host => hosts.has(host)),
			...trigger === 'batch' ? cached(outsiders, batch.play, () => [...hosts].filter(host => placeIn(batch.play.hosts, host) === -1)) : [],
		]);
		if (isInjected(step)) {
			return [];
		}

		return trigger === 'batch' || present.length === 0 ? present : step.hosts.filter(host => hosts.has(host));
	};
}

function canFailOn(step: Step): Set<Host> {
	return new Set(cannotFail.has(step.task.module) ? [] : step.hosts.filter((_, index) => step.outcomes[index]!.status !== 'skipped'));
}

/**
Names the next task of each host, or the next start of the task given, so that a fault there acts from `position` on and no earlier.
A host with no task left is in no aim.
*/
export function aim(timeline: Timeline, position: number, {hosts, trigger, task}: {hosts: readonly Host[]; trigger: Trigger; task?: Task}): Aim[] {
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
			const hasMissedSome = trigger === 'batch' && !task && starts < earlier.filter(step => step.batch.play.strategy === 'linear' && placeIn(step.batch.hosts, host) >= 0).length;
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

/** How often these steps' tasks started, as the engine counts for `#N`: on the host, or for one outside the play, anywhere. */
function countStarts(steps: readonly Step[], host: Host, {play}: Batch): number {
	if (placeIn(play.hosts, host) === -1) {
		return steps.reduce((sum, step) => sum + (step.batch.play.strategy === 'linear' ? 1 : step.hosts.length), 0);
	}

	const isShared = ({task, hosts, batch}: Step) => hosts.length === 1 && batch.play.strategy === 'linear' && (task.keywords.run_once ?? batch.play.keywords.run_once) !== undefined;
	return steps.filter(step => placeIn(isShared(step) ? step.batch.hosts : step.hosts, host) >= 0).length;
}
