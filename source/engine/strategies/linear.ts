import {cached} from '../../base/cached.js';
import {durationOf} from '../clock.js';
import type {Faults} from '../faults.js';
import type {StepDecisions} from '../batch/step-decisions.js';
import type {BatchState} from '../batch/batch-state.js';
import {reportDeparture} from '../batch/failure.js';
import {actsOnBatch, sayVerb, type MetaCall} from '../batch/meta.js';
import type {Runner} from '../batch/runner.js';
import {Settlement} from '../batch/settle.js';
import type {Slot} from '../play/slot.js';
import {withRole} from '../../project/tasks/as-written.js';
import {meetInjectedVerb, pastInjectedVerbs} from './injected-verbs.js';
import {arrivalAt, executeOn, lastToStart, sharesResult, parallelLimit} from './start-task.js';
import {applyBudget, applyFatal, type FinishedTask} from './stop-rules.js';
import type {StepDraft, Scheduler} from './strategy.js';

/**
Hosts go through the play in step. The batch moves down the play's tasks in the order written and runs each
on the hosts that are waiting for it. A host that was left behind gets its turn once the others have finished.
*/
export class Linear implements Scheduler {
	/** The hosts that are waiting for the task at `place`. */
	#waiting: readonly Runner[] = [];
	#present: readonly Runner[] = [];
	#isCutShort = false;

	constructor(
		private readonly batch: BatchState,
		private order = batch.play.script.order,
		private place = 0,
	) {}

	get canFork(): boolean {
		return true;
	}

	prepare(ledger: StepDecisions): boolean {
		while (!this.#isCutShort && this.#findNext(ledger)) {
			const slot = this.order[this.place]!;
			if (!slot.isMarker) {
				return true;
			}

			this.batch.take(this.#waiting);
			this.place++;
			this.#say({slot, verb: slot.verb!, when: []}, this.#waiting, ledger);
		}

		// Those that got to the end leave their last blocks, which is when a failure there becomes final.
		for (const runner of this.#isCutShort ? [] : this.#present) {
			runner.cursor = this.batch.cursorAhead(runner);
		}

		return false;
	}

	perform(draft: StepDraft, faults: Faults, ledger: StepDecisions): void {
		const {batch} = this;
		const slot = this.order[this.place]!;
		const arrival = arrivalAt(slot, this.#waiting, batch);
		draft.slot = slot;
		const injected = meetInjectedVerb(slot, arrival, faults, batch);
		if (injected) {
			Object.assign(draft, {kind: 'meta', name: `meta: ${injected.call.verb}`});
			Object.assign(draft, this.#say(injected.call, injected.runners, ledger));
			return;
		}

		draft.kind = slot.verb === undefined ? (slot.task.isHandler ? 'handler' : 'task') : 'meta';
		draft.name = withRole(slot.task, arrival.name);
		const due = faults.start(arrival, batch, ledger);
		draft.signal = due.signal;
		if (due.signal) {
			return;
		}

		batch.take(this.#waiting);
		this.place++;
		if (slot.verb !== undefined) {
			Object.assign(
				draft,
				this.#say({slot, verb: slot.verb, when: slot.task.when}, this.#waiting, ledger),
			);
			return;
		}

		const last = lastToStart(slot, this.#waiting, batch);
		const ranOnce = last >= 0;
		const runners = ranOnce ? this.#waiting.slice(0, last + 1) : this.#waiting;
		const isShared = ranOnce && sharesResult(slot, runners.at(-1)!, batch);
		draft.width = parallelLimit(slot, runners[0]!, batch);
		const executions = executeOn(slot, runners, due, {batch, ledger});
		draft.hosts =
			runners.length === batch.runners.length ? batch.record.hosts : runners.map(({host}) => host);
		draft.ranOnce = ranOnce;
		const settlement = new Settlement(
			{
				slot,
				runners,
				executions,
				isShared,
			},
			batch,
			ledger,
		);
		try {
			settlement.settle();
		} finally {
			draft.outcomes =
				settlement.outcomes.length === runners.length
					? settlement.outcomes
					: executions.map(({outcome}) => outcome);
			batch.world.clock += durationOf(draft.outcomes, draft.width);
		}

		if (ranOnce && slot.task.isHandler) {
			for (const runner of batch.runners) {
				batch.setNotified(
					runner,
					runner.notified.filter(handler => handler !== slot),
				);
			}
		}

		this.#insert(settlement.included);
		const round = {
			slot,
			present: this.#present,
			hosts: draft.hosts,
			outcomes: draft.outcomes,
			ranOnce,
		};
		applyFatal(round, batch, ledger);
		this.#testBudget(round, ledger);
	}

	fork(batch: BatchState): Linear {
		const fork = new Linear(batch, this.order, this.place);
		fork.#waiting = this.#waiting.map(({seat}) => batch.runners[seat]!);
		fork.#present = this.#present.map(({seat}) => batch.runners[seat]!);
		return fork;
	}

	#findNext(ledger: StepDecisions): boolean {
		const {batch, order} = this;
		const queues = new Map<Slot, Runner[]>();
		let last: {slot: Slot; queue: Runner[]} | undefined;
		this.#present =
			batch.world.unreachable.size === 0
				? batch.runners
				: batch.runners.filter(runner => !runner.isUnreachable);
		for (const runner of this.#present) {
			const slot = batch.upcoming(runner);
			if (!slot) {
				reportDeparture(runner, batch, ledger);
				continue;
			}

			if (last?.slot !== slot) {
				last = {slot, queue: cached(queues, slot, (): Runner[] => [])};
			}

			last.queue.push(runner);
		}

		for (let ahead = 0; queues.size > 0 && ahead < order.length; ahead++) {
			const place = (this.place + ahead) % order.length;
			const waiting = queues.get(order[place]!);
			if (waiting) {
				this.place = place;
				this.#waiting = pastInjectedVerbs(order[place]!, waiting);
				return true;
			}
		}

		return false;
	}

	#insert(slots: readonly Slot[]): void {
		if (slots.length > 0) {
			this.order = [...this.order.slice(0, this.place), ...slots, ...this.order.slice(this.place)];
		}
	}

	/** A verb for the whole batch is asked of the first host only. */
	#say(
		call: MetaCall,
		waiting: readonly Runner[],
		ledger: StepDecisions,
	): Pick<FinishedTask, 'hosts' | 'outcomes' | 'ranOnce'> {
		const ranOnce = actsOnBatch(call.verb);
		const runners = ranOnce ? waiting.slice(0, 1) : waiting;
		const said = {
			hosts: runners.map(({host}) => host),
			outcomes: runners.map(runner => sayVerb(call, runner, this.batch, ledger)),
			ranOnce,
		};
		if (call.verb === 'flush_handlers') {
			this.#insert(this.batch.handlers);
		}

		this.#testBudget({...said, slot: call.slot, present: this.#present}, ledger);
		return said;
	}

	/** Once the budget is blown and every host is counted, not even an always runs. */
	#testBudget(round: FinishedTask, ledger: StepDecisions): void {
		applyBudget(round, this.batch, ledger);
		this.#isCutShort =
			this.batch.breach !== undefined && this.batch.counted.size >= round.present.length;
	}
}
