import {cached} from '../../base/cached.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {ownedBy} from '../../template/symbolic/owners.js';
import {OpenDict, Unknown, type Dict, type Value} from '../../template/values.js';
import {isInclude, ownName} from '../../project/tasks/as-written.js';
import type {Outcome} from '../steps.js';
import type {Execution} from '../task/execution.js';
import type {Slot} from '../play/slot.js';
import type {StepDecisions} from './step-decisions.js';
import type {BatchState} from './batch-state.js';
import {markFailed, markUnreachable, reportDiversion} from './failure.js';
import {notifiedBy, notify} from './handlers.js';
import {enterInclude, loadIncludes, type Loaded} from './includes.js';
import {OutcomePool} from './outcome-pool.js';
import type {Runner} from './runner.js';
import {applyWrites, withChanges} from './writes.js';

/** A task that some hosts have run, with what it came to on each. */
export type TaskRun = {
	readonly slot: Slot;
	readonly runners: readonly Runner[];
	readonly executions: readonly Execution[];
	/** Under run_once, one host's result is the whole batch's. */
	readonly isShared: boolean;
};

const describeTask = (task: Task) =>
	new OpenDict(new Unknown('result', 'ansible_failed_task'), [
		['name', task.name === undefined ? '' : ownName(task)],
		['action', task.action],
	]);

/** Whether the recap would count a failure of the host's present task as rescued. */
function countsAsRescued({cursor, flush}: Runner, {release}: BatchState): boolean {
	if (!flush) {
		return cursor.hasRescue;
	}

	// A handler flushed in a rescue or an always can count as rescued, though nothing catches it
	// (found-handler-fails-in-rescue).
	return release.has('handlerFailureNotRescued')
		? cursor.hasInnerRescue
		: cursor.hasRescue || cursor.isUnderRescuedBlock;
}

/** Acts on a task's results: failures, variables, notifications and includes. */
export class ResultProcessor {
	readonly outcomes: Outcome[] = [];
	/** The slots that an include brought in. */
	included: readonly Slot[] = [];
	private readonly pool = new OutcomePool();
	private readonly notified = new Map<string, readonly Task[]>();
	private loaded: Loaded | undefined;

	constructor(
		private readonly taskRun: TaskRun,
		private readonly batch: BatchState,
		private readonly decisions: StepDecisions,
	) {}

	settle(): void {
		const {slot, runners, executions} = this.taskRun;
		if (isInclude(slot.task.module)) {
			this.loaded = loadIncludes(slot, executions, this.batch);
			this.included = this.loaded.slots;
		}

		let index = 0;
		for (const runner of runners) {
			this.outcomes.push(this.pool.share(this.settleHost(runner, executions[index++]!)));
		}
	}

	/** The hosts that a result is for: under run_once, the whole batch. */
	private sharers(runner: Runner): readonly Runner[] {
		return this.taskRun.isShared
			? this.batch.runners.filter(other => !other.isUnreachable || other === runner)
			: [runner];
	}

	private settleHost(runner: Runner, execution: Execution): Outcome {
		const {task} = this.taskRun.slot;
		const {outcome, result} = execution;
		this.register(runner, result);
		if (outcome.fault) {
			this.decisions.fire(outcome.fault);
		}

		if (task.role && outcome.status !== 'skipped' && outcome.status !== 'unreachable') {
			this.batch.roles.noteTaskRan(task.role, runner);
		}

		if (outcome.status === 'skipped' || outcome.handled) {
			return outcome;
		}

		if (outcome.status === 'unreachable') {
			markUnreachable(runner, this.batch, this.decisions);
			return outcome;
		}

		if (outcome.status === 'failed') {
			return this.fail(runner, execution);
		}

		return this.loaded
			? this.include(runner, execution, this.loaded)
			: this.succeed(runner, execution);
	}

	private register(runner: Runner, result: Value | undefined): void {
		const {register} = this.taskRun.slot.task;
		if (register && result !== undefined) {
			const value = this.taskRun.isShared ? ownedBy(result, runner.host.name) : result;
			for (const {host} of this.sharers(runner)) {
				this.set(register, host, value);
			}
		}
	}

	private set(name: string, host: Host, value: Value): void {
		this.batch.world.setVariables.set(name, host, value);
		this.batch.world.touch();
	}

	private fail(runner: Runner, {outcome, result}: Execution): Outcome {
		const {batch} = this;
		const {task} = this.taskRun.slot;
		const {isRemoved} = runner;
		const {hasRescue} = runner.cursor;
		const isRescued = countsAsRescued(runner, batch);
		for (const sharer of this.sharers(runner)) {
			markFailed(sharer, batch);
		}

		// The stop rules count a failure only if the host has nothing left to run.
		if (runner.cursor.hasFailed && !batch.upcoming(runner)) {
			batch.counted.add(runner.host);
		}

		runner.isLeaving = !hasRescue;
		reportDiversion(runner, batch, this.decisions);
		if (!isRescued) {
			return outcome;
		}

		batch.setRemoved(runner, isRemoved);
		this.set('ansible_failed_task', runner.host, describeTask(task));
		this.set('ansible_failed_result', runner.host, result ?? null);
		return {...outcome, handled: 'rescued'};
	}

	/**
	 * A missing file fails the host for good, whatever rescue or ignore_errors say
	 * (errors-missing-include).
	 */
	private include(runner: Runner, execution: Execution, {missing, stagesFor}: Loaded): Outcome {
		const notice = missing.get(execution);
		if (!notice) {
			enterInclude(runner, stagesFor.get(execution)!, this.batch);
			return execution.outcome;
		}

		const showsAsOk =
			this.taskRun.slot.task.module === 'include_role' &&
			this.batch.release.has('includeRoleUncounted');
		markFailed(runner, this.batch);
		this.batch.counted.add(runner.host);
		runner.isLeaving = true;
		reportDiversion(runner, this.batch, this.decisions);
		return {
			...execution.outcome,
			...(showsAsOk ? {} : {status: 'failed', failure: {cause: 'include'}}),
			message: [notice.message, notice.hint].filter(Boolean).join(' '),
		};
	}

	private succeed(
		runner: Runner,
		{outcome, result, writes, notify: notifications}: Execution,
	): Outcome {
		const {batch} = this;
		const {task} = this.taskRun.slot;
		const changes =
			writes &&
			applyWrites(
				writes,
				runner.host,
				this.sharers(runner).map(({host}) => host),
				batch,
			);
		if (!changes?.includes(true) || task.changedWhen.length > 0) {
			return outcome.status === 'changed' ? this.notify(runner, outcome, notifications) : outcome;
		}

		this.register(runner, result && withChanges(result as Dict, changes));
		// add_host and group_by learn of a change too late to notify, but in time for a further item
		// (found-looped-group-by-notifies).
		return this.notify(
			runner,
			{...outcome, status: 'changed'},
			changes.slice(0, -1).includes(true) ? notifications : undefined,
		);
	}

	private notify(runner: Runner, outcome: Outcome, notifications: Execution['notify']): Outcome {
		if (!notifications) {
			return outcome;
		}

		const key = notifications.length === 1 ? notifications[0]! : notifications.join('\n');
		const notified = cached(this.notified, key, () =>
			notifiedBy(this.taskRun.slot.task, notifications, this.batch),
		);
		notify(runner, notifications, this.batch);
		return {...outcome, notified};
	}
}
