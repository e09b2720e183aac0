import {placeOf} from '../analysis/outline.js';
import type {Timeline} from '../analysis/timeline.js';
import {formatPosition} from '../base/position.js';
import type {Step} from '../engine/steps.js';
import {
	ownName, refersTo, splitOccurrence, taskName,
} from '../engine/task-reference.js';
import type {Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import {Template} from '../template/values.js';

/** Whether a fault acts when its task runs on the host, or when the task starts in the host's batch. */
export type Trigger = 'host' | 'batch';

/** Hosts that one fault can cover, and how that fault names its task. */
export type Aim = {readonly hosts: readonly Host[]; readonly task: Task; readonly reference: string};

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

/** Tells which of some hosts a fault at a step would act on. */
export function reachOf(timeline: Timeline, hosts: ReadonlySet<Host>, trigger: Trigger): (step: Step) => readonly Host[] {
	const byBatch = new Map<number, Host[]>();
	return step => {
		if (!byBatch.has(step.batch.index)) {
			const {hosts: inBatch, play} = step.batch;
			const inPlay = trigger === 'batch' && timeline.others.some(host => hosts.has(host)) ? new Set(play.hosts) : undefined;
			const outsiders = inPlay ? timeline.others.filter(host => hosts.has(host) && !inPlay.has(host)) : [];
			byBatch.set(step.batch.index, [...inBatch.filter(host => hosts.has(host)), ...outsiders]);
		}

		const present = byBatch.get(step.batch.index)!;
		if (step.kind === 'meta' && step.task.module !== 'meta') {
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
	const reach = reachOf(timeline, new Set(hosts), trigger);
	const waiting = new Set(hosts);
	const aims = new Map<string, Aim & {hosts: Host[]}>();
	const references = new Map<Task, string>();
	const add = (found: readonly Host[], target: Task, before: number) => {
		const name = references.get(target) ?? referenceTo(timeline, target);
		references.set(target, name);
		const starts = countStarts(timeline.steps.slice(0, before).filter(step => refersTo(name, step.task)), reach, trigger);
		for (const host of found) {
			const reference = starts.has(host) ? `${name}#${starts.get(host)! + 1}` : name;
			aims.set(reference, aims.get(reference) ?? {hosts: [], task: target, reference});
			aims.get(reference)!.hosts.push(host);
			waiting.delete(host);
		}
	};

	if (task) {
		add(hosts, task, position);
	}

	for (const step of stepsFrom(timeline, position)) {
		if (waiting.size === 0) {
			break;
		}

		const reached = reach(step).filter(host => waiting.has(host));
		const failable = trigger === 'host' && reached.length > 0 ? canFailOn(step) : undefined;
		const found = reached.filter(host => failable?.has(host) ?? true);
		if (found.length > 0) {
			add(found, step.task, step.index);
		}
	}

	return [...aims.values()];
}

function countStarts(steps: readonly Step[], reach: (step: Step) => readonly Host[], trigger: Trigger): Map<Host, number> {
	const starts = new Map<Host, number>();
	// Outside lockstep one start in a batch is many steps.
	const distinct = trigger === 'host' ? steps : steps.filter((step, index) => step.batch.play.strategy === 'linear' || steps[index - 1]?.batch.index !== step.batch.index);
	for (const host of distinct.flatMap(step => reach(step))) {
		starts.set(host, (starts.get(host) ?? 0) + 1);
	}

	return starts;
}
