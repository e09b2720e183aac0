import {cached} from '../../base/cached.js';
import {
	triggerOf,
	type Fault,
	type FaultReach,
	type PlayRun,
	type Step,
} from '../../engine/index.js';
import {membersOf} from '../../project/inventory/host-lists.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {placeOf} from '../../project/tasks/outline.js';
import {refersTo} from '../../project/tasks/references.js';
import {Template} from '../../template/values.js';
import {fromStart, referenceTo} from '../../timeline/task-references.js';
import type {Timeline} from '../../timeline/timeline.js';

/** Tasks of one project keep their references from one simulation to the next. */
const references = new WeakMap<Task, string>();

/** The steps that count as a start of their task: for a host, and for all who are not in a play. */
type Starts = {readonly byHost: Map<Host, Step[]>; readonly byPlay: Map<PlayRun, Step[]>};

function startsIn(steps: readonly Step[], reach: FaultReach): Starts {
	const starts: Starts = {byHost: new Map(), byPlay: new Map()};
	for (const step of steps) {
		const {hosts, play} = step.batch;
		for (const host of reach === 'batch' && play.strategy === 'linear' ? hosts : step.hosts) {
			cached(starts.byHost, host, () => []).push(step);
		}

		if (reach === 'batch') {
			cached(starts.byPlay, play, () => []).push(step);
		}
	}

	return starts;
}

/** Names the steps of one simulation as a flag would. */
export class StepReferences {
	private readonly byReference = new Map<string, readonly Step[]>();
	private readonly starts = new Map<string, Starts>();
	private readonly loneNames = new Map<string, boolean>();
	private readonly hostCounts = new Map<string, number>();

	/** `lastStep` is as far as the log goes. */
	constructor(
		private readonly timeline: Timeline,
		private readonly lastStep = Infinity,
	) {}

	/** For every run of a task. */
	toTask(task: Task): string {
		return cached(references, task, () => referenceTo(this.timeline, task));
	}

	/** How many hosts come to a task before the log ends. */
	hostCountOf(task: Task): number {
		const reference = this.toTask(task);
		return cached(this.hostCounts, reference, () => {
			const logged = this.stepsOf(reference).filter(({index}) => index <= this.lastStep);
			const lists = new Set(logged.map(({hosts}) => hosts));
			return new Set([...lists].flat()).size;
		});
	}

	/** For a fault that first acts at this very step, where the task may have started before. */
	toStart(step: Step, host: Host, kind: Fault['kind']): string {
		const reference = this.isNamedAlone(step) ? step.name : this.toTask(step.task);
		const reach = triggerOf({kind});
		const {byHost, byPlay} = cached(this.starts, `${reach} ${reference}`, () =>
			startsIn(this.stepsOf(reference), reach),
		);
		// For a host outside the play, such as a delegate, the task starts in every batch.
		const outside = [...byPlay].filter(([{hosts}]) => !membersOf(hosts).has(host));
		const starts = [...(byHost.get(host) ?? []), ...outside.flatMap(([, steps]) => steps)];
		return fromStart(reference, starts.filter(({index}) => index < step.index).length + 1);
	}

	/** A rendered name tells the turns of a looped include apart, where a line cannot. */
	private isNamedAlone({task, name, batch}: Step): boolean {
		return (
			task.name instanceof Template &&
			batch.play.strategy === 'linear' &&
			!/[@=#{*<]/.test(name) &&
			cached(this.loneNames, `${placeOf(task)} ${name}`, () =>
				this.stepsOf(name).every(other => placeOf(other.task) === placeOf(task)),
			)
		);
	}

	private stepsOf(reference: string): readonly Step[] {
		return cached(this.byReference, reference, () =>
			this.timeline.steps.filter(({task, name}) => name === reference || refersTo(reference, task)),
		);
	}
}
