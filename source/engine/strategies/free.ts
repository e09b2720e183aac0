import {cached} from '../../base/cached.js';
import {InputError} from '../../base/input-error.js';
import type {Faults} from '../faults.js';
import {StepDecisions} from '../batch/step-decisions.js';
import type {BatchState} from '../batch/batch-state.js';
import {reportDeparture} from '../batch/failure.js';
import {actsOnBatch, sayVerb, type MetaCall} from '../batch/meta.js';
import type {Runner} from '../batch/runner.js';
import {Settlement, type Performance} from '../batch/settle.js';
import type {Slot} from '../play/slot.js';
import {withRole} from '../../project/tasks/as-written.js';
import {reportIgnoredKeywords} from './ignored-keywords.js';
import {meetInjectedVerb} from './injected-verbs.js';
import {ReadyQueue} from './ready-queue.js';
import {arrivalAt, bypassesHosts, executeOn, sharesResult, parallelLimit} from './start-task.js';
import type {StepDraft, Scheduler} from './strategy.js';

/** Hosts that started a task together and will finish it together. */
type Flight = Performance & {
	readonly name: string;
	readonly start: number;
	readonly end: number;
	readonly call?: MetaCall;
};

/**
Each host goes at its own pace, on the virtual clock, as forks come free.
When pinned, a host keeps its fork until it is through the play, and only then does the next one start.
*/
export class Free implements Scheduler {
	readonly #ready = new ReadyQueue();
	readonly #flights: Flight[] = [];
	/** Those between two tasks, and those that have nothing to do unless errors are cleared. */
	#landed: readonly Runner[] = [];
	#idle: Runner[] = [];
	#admitted = 0;
	#hasStarted = false;

	constructor(
		private readonly batch: BatchState,
		private readonly isPinned: boolean,
	) {}

	get canFork(): boolean {
		return !this.#hasStarted;
	}

	prepare(ledger: StepDecisions): boolean {
		const {runners, world} = this.batch;
		for (const runner of this.#landed) {
			this.#queue(runner, ledger);
		}

		this.#landed = [];
		while (
			this.#admitted < runners.length &&
			(!this.isPinned || this.#admitted - this.#idle.length < world.program.forks)
		) {
			this.#queue(runners[this.#admitted++]!, ledger);
		}

		if (!this.#ready.isEmpty || this.#flights.length > 0) {
			return true;
		}

		for (const runner of runners.filter(({isUnreachable}) => !isUnreachable)) {
			runner.cursor = this.batch.cursorAhead(runner);
		}

		return false;
	}

	perform(draft: StepDraft, faults: Faults, ledger: StepDecisions): void {
		this.#hasStarted = true;
		// All that finish at one moment free their forks before any host starts again.
		if (!this.#flights.some(({end}) => end <= this.batch.world.clock)) {
			for (const [slot, runners] of this.#fillForks()) {
				this.#launch(slot, runners, {draft, faults, ledger});
				if (draft.signal) {
					return;
				}
			}
		}

		const soonest = Math.min(...this.#flights.map(({end}) => end));
		const [flight] = this.#flights.splice(
			this.#flights.findIndex(({end}) => end === soonest),
			1,
		);
		this.#land(flight!, draft, ledger);
	}

	fork(batch: BatchState): Free {
		const fork = new Free(batch, this.isPinned);
		fork.#landed = batch.runners.slice(0, this.#admitted);
		fork.#admitted = this.#admitted;
		fork.prepare(new StepDecisions());
		return fork;
	}

	#queue(runner: Runner, ledger: StepDecisions): void {
		const {batch} = this;
		let slot = runner.isUnreachable ? undefined : batch.upcoming(runner);
		while (slot?.isMarker) {
			batch.take([runner]);
			sayVerb({slot, verb: slot.verb!, when: []}, runner, batch, ledger);
			slot = batch.upcoming(runner);
		}

		if (slot) {
			this.#ready.push(runner, slot);
		} else {
			this.#idle.push(runner);
			reportDeparture(runner, batch, ledger);
		}
	}

	#fillForks(): Map<Slot, Runner[]> {
		const starting = new Map<Slot, Runner[]>();
		const running = (slot?: Slot) =>
			this.#flights.reduce(
				(sum, flight) => sum + (!slot || flight.slot === slot ? flight.runners.length : 0),
				0,
			);
		const hasRoom = (slot: Slot, runner: Runner) =>
			running(slot) + (starting.get(slot)?.length ?? 0) < parallelLimit(slot, runner, this.batch);
		for (let free = this.batch.world.program.forks - running(); free > 0; free--) {
			const next = this.#ready.shift(hasRoom);
			if (!next) {
				break;
			}

			cached(starting, next.slot, (): Runner[] => []).push(next.runner);
		}

		return starting;
	}

	#launch(
		slot: Slot,
		arriving: readonly Runner[],
		{draft, faults, ledger}: {draft: StepDraft; faults: Faults; ledger: StepDecisions},
	): void {
		const {batch} = this;
		const start = batch.world.clock;
		const arrival = arrivalAt(slot, arriving, batch);
		const name = withRole(slot.task, arrival.name);
		const flight = {
			slot,
			name,
			start,
			end: start,
			executions: [],
			isShared: false,
		};
		Object.assign(draft, {slot, name});
		const injected = meetInjectedVerb(slot, arrival, faults, batch);
		if (injected) {
			this.#flights.push({...flight, ...injected, name: `meta: ${injected.call.verb}`});
			this.#landed = [
				...this.#landed,
				...arriving.filter(runner => !injected.runners.includes(runner)),
			];
			return;
		}

		const due = faults.start(arrival, batch, ledger);
		draft.signal = due.signal;
		if (bypassesHosts(slot)) {
			throw new InputError(
				`${slot.task.action} cannot run under the ${batch.play.run.strategy} strategy.`,
				{at: slot.task.at, hint: 'It runs once for all hosts. Move it to a linear play.'},
			);
		}

		batch.take(arriving);
		if (slot.verb !== undefined) {
			this.#flights.push({
				...flight,
				runners: arriving,
				call: {slot, verb: slot.verb, when: slot.task.when},
			});
			return;
		}

		const executions = executeOn(slot, arriving, due, {batch, ledger});
		const isShared = sharesResult(slot, arriving[0]!, batch);
		for (const seconds of new Set(executions.map(({outcome}) => outcome.seconds))) {
			const takingThatLong = <Item>(items: readonly Item[]) =>
				items.filter((_item, index) => executions[index]!.outcome.seconds === seconds);
			this.#flights.push({
				...flight,
				end: start + seconds,
				isShared,
				runners: takingThatLong(arriving),
				executions: takingThatLong(executions),
			});
		}
	}

	#land(flight: Flight, draft: StepDraft, ledger: StepDecisions): void {
		const {batch} = this;
		const {slot, name, start, runners, executions, call} = flight;
		batch.world.clock = flight.end;
		Object.assign(draft, {
			slot,
			name,
			start,
			width: runners.length,
			kind: call ? 'meta' : slot.task.isHandler ? 'handler' : 'task',
		});
		const outcomes = call
			? runners.map(runner => sayVerb(call, runner, batch, ledger))
			: executions.map(({outcome}) => outcome);
		Object.assign(draft, {hosts: runners.map(({host}) => host), outcomes});
		if (!call) {
			const settlement = new Settlement(flight, batch, ledger);
			settlement.settle();
			draft.outcomes = settlement.outcomes;
			reportIgnoredKeywords(flight, batch, ledger);
		}

		this.#landed = [...this.#landed, ...runners];
		// What one host did to the whole batch may have changed what the others are waiting for.
		draft.ranOnce = call ? actsOnBatch(call.verb) : flight.isShared;
		if (draft.ranOnce && outcomes.some(({status}) => status === (call ? 'ok' : 'failed'))) {
			this.#landed = [...this.#ready.drain(), ...this.#idle, ...this.#landed];
			this.#idle = [];
		}
	}
}
