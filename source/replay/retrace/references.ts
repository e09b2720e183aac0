import {cached} from '../../base/cached.js';
import {triggerOf, type Fault, type Step} from '../../engine/index.js';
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

/** Names the steps of one simulation as a flag would. */
export class StepReferences {
	private readonly byReference = new Map<string, readonly Step[]>();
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
		const counts = ({hosts, batch: {hosts: inBatch, play}}: Step) => {
			if (triggerOf({kind}) === 'host') {
				return membersOf(hosts).has(host);
			}

			const isOwn = membersOf(play.strategy === 'linear' ? inBatch : hosts).has(host);
			return isOwn || !membersOf(play.hosts).has(host);
		};

		const earlier = this.stepsOf(reference).filter(
			other => other.index < step.index && counts(other),
		);
		return fromStart(reference, earlier.length + 1);
	}

	/** A rendered name tells the turns of a looped include apart, where a line cannot. */
	private isNamedAlone({task, name, batch}: Step): boolean {
		return (
			task.name instanceof Template &&
			batch.play.strategy === 'linear' &&
			!/[@=#{*<]/.test(name) &&
			this.stepsOf(name).every(other => placeOf(other.task) === placeOf(task))
		);
	}

	private stepsOf(reference: string): readonly Step[] {
		return cached(this.byReference, reference, () =>
			this.timeline.steps.filter(({task, name}) => name === reference || refersTo(reference, task)),
		);
	}
}
