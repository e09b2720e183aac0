import {exitCodes, InputError} from '../../base/input-error.js';
import {LimitError, limits} from '../../base/limits.js';
import {watchMemory} from '../../base/memory.js';
import {TemplateError} from '../../template/values.js';
import {Faults} from '../faults.js';
import type {Fault} from '../inputs.js';
import {StepDecisions} from '../batch/step-decisions.js';
import type {BatchState} from '../batch/batch-state.js';
import {endBatch, lossesOf, recallUnreachable, type Losses} from '../batch/end-batch.js';
import {none} from '../batch/runner.js';
import {findStart, startBatch} from '../batch/start-batch.js';
import {startPlay, type StartedPlay} from '../play/start-play.js';
import type {Program} from './program.js';
import type {Batch, Decision, Ending, PlayRun, Step, Stop} from '../steps.js';
import {Free} from '../strategies/free.js';
import {Linear} from '../strategies/linear.js';
import type {StepDraft, Scheduler} from '../strategies/strategy.js';
import {World} from './world.js';

/** What a run has produced so far. */
export type Journal = {
	readonly opening: Decision[];
	readonly plays: PlayRun[];
	readonly batches: Batch[];
	readonly steps: Step[];
};

type Place = {
	readonly play?: StartedPlay;
	readonly nextPlay: number;
	readonly nextBatch: number;
	/** Until --start-at-task is found. It then holds for one batch only. */
	readonly startAt?: string;
	readonly lossesBefore: Losses;
	/** A blown budget stops the playbook only once its play is over, if the tally has not stopped it sooner (blocks-a017). */
	readonly breach?: Stop;
	readonly exitCode: number;
};

/** The state of a playbook between two steps: it goes from play to play and batch to batch, until something stops it. */
export class Run {
	static open(program: Program, faults: readonly Fault[]): {run: Run; journal: Journal} {
		const journal: Journal = {
			opening: [],
			plays: [],
			batches: [],
			steps: [],
		};
		const world = new World(program);
		const run = new Run(world, new Faults(faults), {
			nextPlay: 0,
			nextBatch: 0,
			startAt: program.options.startAtTask,
			lossesBefore: lossesOf(world),
			exitCode: exitCodes.ok,
		});
		const ledger = new StepDecisions();
		run.faults.open(world, ledger);
		run.#guard(ledger, () => {
			run.#prepare(journal, ledger, 0);
		});
		journal.opening.push(...ledger.decisions);
		return {run, journal};
	}

	ending: Ending | undefined;
	#current: {batch: BatchState; scheduler: Scheduler} | undefined;

	private constructor(
		readonly world: World,
		private readonly faults: Faults,
		private place: Place,
	) {}

	get canFork(): boolean {
		return this.#current?.scheduler.canFork ?? false;
	}

	/** Makes one step, and does all that comes before the next. */
	step(journal: Journal): void {
		const {batch, scheduler} = this.#current!;
		const index = journal.steps.length;
		const ledger = new StepDecisions();
		const draft: StepDraft = {
			kind: 'task',
			name: '',
			hosts: [],
			outcomes: [],
			start: this.world.clock,
			width: 1,
			ranOnce: false,
		};
		this.#guard(ledger, () => {
			scheduler.perform(draft, this.faults, ledger);
			if (draft.signal) {
				ledger.fire(draft.signal);
				this.#stop(
					{rule: 'signal', fault: draft.signal},
					draft.signal.kind === 'kill' ? exitCodes.killed : exitCodes.interrupted,
					ledger,
				);
			} else if (index >= limits.steps) {
				throw new LimitError(`The run has more than ${limits.steps} steps.`, {
					hint: 'Use --limit, a larger serial or more forks.',
				});
			}

			this.#prepare(journal, ledger, index + 1);
		});
		const {kind, name, hosts, outcomes, start, width, ranOnce} = draft;
		const {decisions, fired} = ledger;
		const {clock: end, sensed} = this.world;
		journal.steps.push({
			index,
			batch: batch.record,
			kind,
			task: draft.slot!.task,
			name,
			hosts,
			outcomes,
			decisions,
			fired,
			ranOnce,
			sensed,
			start,
			end,
			width,
		});
		this.world.sensed = none;
		watchMemory(20 + hosts.length);
	}

	fork(faults?: readonly Fault[]): Run {
		const fork = new Run(this.world.fork(), this.faults.fork(faults), this.place);
		const batch = this.#current!.batch.fork(fork.world);
		fork.#current = {batch, scheduler: this.#current!.scheduler.fork(batch)};
		return fork;
	}

	/** Where Ansible would die, the run ends and keeps what it has. */
	#guard(ledger: StepDecisions, work: () => void): void {
		try {
			work();
		} catch (error) {
			const fatal =
				error instanceof TemplateError
					? new InputError(error.message, {at: error.details.at, exitCode: exitCodes.parseError})
					: error;
			if (!(fatal instanceof InputError)) {
				throw fatal;
			}

			this.#stop({rule: 'error', error: fatal}, fatal.exitCode, ledger);
		}
	}

	#stop(cause: Stop, exitCode: number, ledger: StepDecisions): void {
		ledger.decide({rule: 'stop', hosts: this.#current?.batch.record.hosts ?? [], cause});
		this.ending = {exitCode, stop: cause};
		this.#current = undefined;
	}

	#prepare(journal: Journal, ledger: StepDecisions, firstStep: number): void {
		while (!this.ending && !this.#current?.scheduler.prepare(ledger)) {
			const {play, nextBatch} = this.place;
			if (this.#current) {
				this.#endBatch(this.#current.batch, ledger);
			} else if (play && nextBatch < play.run.batches.length) {
				this.#startBatch(play, journal, firstStep);
			} else {
				this.#startPlay(journal, ledger);
			}
		}
	}

	#startPlay(journal: Journal, ledger: StepDecisions): void {
		const {plays} = this.world.program.project;
		const {nextPlay, exitCode, breach} = this.place;
		if (breach) {
			this.#stop(breach, exitCode, ledger);
		} else if (nextPlay === plays.length) {
			this.ending = {exitCode};
		} else if (
			exitCode !== exitCodes.ok &&
			plays[nextPlay]!.playbook !== plays[nextPlay - 1]?.playbook
		) {
			this.#stop({rule: 'playbook-failed'}, exitCode, ledger);
		} else {
			recallUnreachable(this.world, ledger);
			const play = startPlay(nextPlay, this.world);
			journal.plays.push(play.run);
			this.place = {
				...this.place,
				play,
				nextPlay: nextPlay + 1,
				nextBatch: 0,
			};
			if (play.run.hosts.length === 0) {
				ledger.decide({
					rule: 'no-hosts',
					hosts: [],
					play: play.run.play,
					pattern: play.run.pattern,
					isLimited: Boolean(this.world.program.options.limit),
				});
			}
		}
	}

	#startBatch(play: StartedPlay, journal: Journal, firstStep: number): void {
		const {nextBatch: number, startAt} = this.place;
		const {run, script} = play;
		const record = {
			index: journal.batches.length,
			number,
			play: run,
			hosts: run.batches[number]!,
			firstStep,
		};
		journal.batches.push(record);
		const start = startAt === undefined ? script.start : findStart(startAt, play);
		const batch = startBatch(this.world, play, record, start ?? script.start.halted());
		this.#current = {
			batch,
			scheduler:
				run.strategy === 'linear'
					? new Linear(batch)
					: new Free(batch, run.strategy === 'host_pinned'),
		};
		this.place = {
			...this.place,
			nextBatch: number + 1,
			startAt: start ? undefined : startAt,
			lossesBefore: lossesOf(this.world),
		};
	}

	#endBatch(batch: BatchState, ledger: StepDecisions): void {
		const {exitCode, stop} = endBatch(batch, this.place.lossesBefore, ledger);
		this.place = batch.endsPlay
			? {...this.place, exitCode, play: undefined}
			: {...this.place, exitCode, breach: this.place.breach ?? batch.breach};
		if (stop) {
			this.#stop(stop, exitCode, ledger);
		}

		this.#current = undefined;
	}
}
