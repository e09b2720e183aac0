import {cached} from '../../base/cached.js';
import {isAbort, variablesIn} from '../../engine/index.js';
import type {Task} from '../../project/playbook.js';
import {variablesSetBy, withIncludes, writtenText} from '../../project/tasks/as-written.js';
import {placeOf} from '../../project/tasks/outline.js';
import type {Timeline} from '../../timeline/timeline.js';

const conditionsOf = ({when}: Task) => when.map(({value}) => writtenText(value)).join('\n');

/** `r is changed`, `r is not skipped`, `r.changed`, `r['changed']` or the old `r | changed`. */
const statusTest = /(\w+)(?:\s+is\s+(?:not\s+)?|\s*\|\s*|\.|\[['"])(change|skip)(?:p?ed|d)?\b/g;

/** The tasks that decide whether a drain, a return, a guard, a `fail` or an `end_*` runs. */
export class DecidingTasks {
	/** Each holds the places of tasks, since an include loads its tasks anew each time. */
	private readonly byRunning = new Set<string>();
	private readonly byChanging = new Set<string>();
	private readonly setters = new Map<string, Task[]>();

	constructor({project, pairs, steps}: Timeline) {
		const reached = [...new Set(steps.map(({task}) => task))];
		for (const task of reached) {
			for (const name of variablesSetBy(task)) {
				cached(this.setters, name, (): Task[] => []).push(task);
			}
		}

		// An include that holds a gate decides nothing by that, as the gate has a guess of its own.
		const actsOnEntry = (task: Task) =>
			pairs.of(task) !== undefined || (isAbort(task) && task.when.length === 0);
		const includes = project
			.allTasks()
			.filter(task => task.includedBy && actsOnEntry(task))
			.flatMap(task => withIncludes(task.includedBy));
		for (const task of includes) {
			this.add(task);
		}

		for (const task of reached.filter(task => actsOnEntry(task) || isAbort(task))) {
			this.add(task);
		}

		for (const {task, outcomes} of steps) {
			if (outcomes.some(({notified}) => notified?.some(handler => actsOnEntry(handler)))) {
				this.add(task);
				this.byChanging.add(placeOf(task));
			}
		}
	}

	/** Whether it matters that the task runs or is skipped. */
	decidesByRunning(task: Task): boolean {
		return this.byRunning.has(placeOf(task));
	}

	/** Whether it matters that the task reports a change. */
	decidesByChanging(task: Task): boolean {
		return this.byChanging.has(placeOf(task));
	}

	/** Adds a task, and those that give its conditions their values. */
	private add(task: Task): void {
		if (this.decidesByRunning(task)) {
			return;
		}

		this.byRunning.add(placeOf(task));
		const passedOn = task.module === 'set_fact' ? writtenText(task.args) : '';
		const text = `${conditionsOf(task)}\n${passedOn}`;
		const names = [...variablesIn(conditionsOf(task)), ...(passedOn.match(/\w+/g) ?? [])];
		for (const setter of names.flatMap(name => this.setters.get(name) ?? [])) {
			if (setter.module === 'set_fact') {
				this.add(setter);
			}
		}

		for (const [, name, status] of text.matchAll(statusTest)) {
			for (const setter of this.setters.get(name!) ?? []) {
				this.add(setter);
				if (status === 'change') {
					this.byChanging.add(placeOf(setter));
				}
			}
		}
	}
}
