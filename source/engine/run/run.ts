import {loadCachedFacts} from '../variables/gathered-facts.js';
import {exitCodes, InputError} from '../../base/input-error.js';
import {LimitError, limits} from '../../base/limits.js';
import {watchMemory} from '../../base/memory.js';
import {maskNotice} from '../../secrets/source-lines.js';
import {TemplateError} from '../../template/values.js';
import {Faults} from '../faults.js';
import type {Fault, RunInputs} from '../inputs.js';
import {StepDecisions} from '../batch/step-decisions.js';
import type {BatchState} from '../batch/batch-state.js';
import {endBatch, lossesOf, recallUnreachable, type Losses} from '../batch/end-batch.js';
import {findStart, startBatch} from '../batch/start-batch.js';
import {startPlay, type StartedPlay} from '../play/start-play.js';
import type {Batch, Decision, Ending, PlayRun, Step, Stop} from '../steps.js';
import {Free} from '../strategies/free.js';
import {Linear} from '../strategies/linear.js';
import type {StepDraft, Scheduler} from '../strategies/strategy.js';
import {repeatBatch, type BatchMemo, type KnownBatch, type Recording} from './batch-memo.js';
import type {Program} from './program.js';
import {maskStep} from './masking.js';
import {World} from './world.js';

const none: readonly never[] = [];

/** What a run has produced so far. */
export type Journal = {
	readonly opening: Decision[];
	readonly plays: PlayRun[];
	readonly batches: Batch[];
	readonly steps: Step[];
};

/** How far through the playbook a run is. */
type Place = {
	readonly play?: StartedPlay;
	readonly nextPlay: number;
	readonly nextBatch: number;
	/** The task of --start-at-task, until a batch finds it. Later batches start from the top. */
	readonly startAt?: string;
	readonly lossesBefore: Losses;
	/**
	 * The stop rule that broke a play. It stops the playbook once its play is over, unless a whole
	 * failed batch has stopped it sooner (blocks-a017).
	 */
	readonly brokenBy?: Stop;
	readonly exitCode: number;
};

/**
 * The state of a playbook between two steps: it goes from play to play and batch to batch, until
 * something stops it.
 */
export class Run {
	static open(program: Program, {faults, answers}: RunInputs): {run: Run; journal: Journal} {
		const journal: Journal = {
			opening: [],
			plays: [],
			batches: [],
			steps: [],
		};
		const world = new World(program);
		program.answers.choose(answers, world);
		loadCachedFacts(world);
		const run = new Run(world, new Faults(faults), {
			nextPlay: 0,
			nextBatch: 0,
			startAt: program.options.startAtTask,
			lossesBefore: lossesOf(world),
			exitCode: exitCodes.ok,
		});
		const decisions = new StepDecisions();
		run.faults.open(world, decisions);
		run.guard(decisions, () => {
			run.prepare(journal, decisions, 0);
		});
		journal.opening.push(...decisions.made);
		return {run, journal};
	}

	ending: Ending | undefined;
	private current: {batch: BatchState; scheduler: Scheduler} | undefined;
	private recording: Recording | undefined;

	private constructor(
		readonly world: World,
		private readonly faults: Faults,
		private place: Place,
	) {}

	get canFork(): boolean {
		return this.current?.scheduler.canFork ?? false;
	}

	/** Makes the next step, or all those of a batch that the memo knows. */
	advance(journal: Journal, memo: BatchMemo | undefined): void {
		const {batch} = this.current!;
		const {firstStep, play} = batch.record;
		const isAtStart = journal.steps.length === firstStep;
		if (memo && isAtStart && play.strategy === 'linear' && !this.world.isolation) {
			const known = memo.recall(batch, this.faults);
			if (known && firstStep + known.steps.length <= limits.steps) {
				this.repeat(known, journal);
				return;
			}

			this.recording = memo.record(batch, this.faults);
		}

		this.step(journal);
	}

	/** Makes one step, and does all that comes before the next. */
	step(journal: Journal): void {
		const {batch, scheduler} = this.current!;
		const index = journal.steps.length;
		const decisions = new StepDecisions();
		const draft: StepDraft = {
			kind: 'task',
			name: '',
			hosts: [],
			outcomes: [],
			start: this.world.clock,
			width: 1,
			ranOnce: false,
		};
		const stepSoFar = (): Step => {
			const {kind, name, hosts, outcomes, start, width, ranOnce} = draft;
			const {clock: end, sensed, program} = this.world;
			const step = {
				index,
				batch: batch.record,
				kind,
				task: draft.slot!.task,
				name,
				hosts,
				outcomes,
				decisions: decisions.made,
				fired: decisions.fired,
				ranOnce,
				sensed,
				start,
				end,
				width,
			};
			return maskStep(step, program.secrets);
		};

		this.guard(decisions, () => {
			scheduler.perform(draft, this.faults, decisions);
			if (draft.signal) {
				decisions.fire(draft.signal);
				this.stop(
					{rule: 'signal', fault: draft.signal},
					draft.signal.kind === 'kill' ? exitCodes.killed : exitCodes.interrupted,
					decisions,
				);
			} else if (index >= limits.steps) {
				throw new LimitError(`The run has more than ${limits.steps} steps.`, {
					hint: 'Use --limit, a larger serial or more forks.',
				});
			}

			if (!this.ending && !scheduler.prepare(decisions)) {
				const {recording} = this;
				this.recording = undefined;
				recording?.([
					...journal.steps.slice(batch.record.firstStep),
					{...stepSoFar(), decisions: [...decisions.made]},
				]);
				this.endBatch(batch, decisions);
				this.prepare(journal, decisions, index + 1);
			}
		});
		journal.steps.push(stepSoFar());
		this.world.sensed = none;
		watchMemory(20 + draft.hosts.length);
	}

	fork(faults?: readonly Fault[]): Run {
		const fork = new Run(this.world.fork(), this.faults.fork(faults), this.place);
		const batch = this.current!.batch.fork(fork.world);
		fork.current = {batch, scheduler: this.current!.scheduler.fork(batch)};
		return fork;
	}

	/** Takes the steps of a batch from an earlier run. What its end decides is worked out anew. */
	private repeat(known: KnownBatch, journal: Journal): void {
		const {batch} = this.current!;
		const steps = repeatBatch(known, batch);
		const last = steps.pop()!;
		const decisions = new StepDecisions();
		for (const step of steps) {
			journal.steps.push(step);
		}

		this.world.sensed = last.sensed;
		this.guard(decisions, () => {
			this.endBatch(known.state.fork(this.world, batch), decisions);
			this.prepare(journal, decisions, last.index + 1);
		});
		const {sensed} = this.world;
		journal.steps.push({...last, sensed, decisions: [...last.decisions, ...decisions.made]});
		this.world.sensed = none;
	}

	/** Where Ansible would die, the run ends and keeps what it has. */
	private guard(decisions: StepDecisions, work: () => void): void {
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

			const masked = Object.assign(fatal, maskNotice(this.world.program.project, fatal));
			this.stop({rule: 'error', error: masked}, fatal.exitCode, decisions);
		}
	}

	private stop(cause: Stop, exitCode: number, decisions: StepDecisions): void {
		decisions.decide({rule: 'stop', hosts: this.current?.batch.record.hosts ?? [], cause});
		this.ending = {exitCode, stop: cause};
		this.current = undefined;
	}

	private prepare(journal: Journal, decisions: StepDecisions, firstStep: number): void {
		while (!this.ending && !this.current?.scheduler.prepare(decisions)) {
			const {play, nextBatch} = this.place;
			if (this.current) {
				this.endBatch(this.current.batch, decisions);
			} else if (play && nextBatch < play.run.batches.length) {
				this.startBatch(play, journal, firstStep);
			} else {
				this.startPlay(journal, decisions);
			}
		}
	}

	private startPlay(journal: Journal, decisions: StepDecisions): void {
		const {plays} = this.world.program.project;
		const {nextPlay, exitCode, brokenBy} = this.place;
		const startsPlaybook = plays[nextPlay]?.playbook !== plays[nextPlay - 1]?.playbook;
		if (brokenBy) {
			this.stop(brokenBy, exitCode, decisions);
		} else if (nextPlay === plays.length) {
			this.ending = {exitCode};
		} else if (startsPlaybook && exitCode !== exitCodes.ok) {
			this.stop({rule: 'playbook-failed'}, exitCode, decisions);
		} else {
			recallUnreachable(this.world, decisions);
			const play = startPlay(nextPlay, this.world);
			journal.plays.push(play.run);
			this.place = {
				...this.place,
				play,
				nextPlay: nextPlay + 1,
				nextBatch: 0,
			};
			if (play.run.hosts.length === 0) {
				decisions.decide({
					rule: 'no-hosts',
					hosts: [],
					play: play.run.play,
					pattern: play.run.pattern,
					isLimited: Boolean(this.world.program.limit),
				});
			}
		}
	}

	private startBatch(play: StartedPlay, journal: Journal, firstStep: number): void {
		const {nextBatch: number, startAt} = this.place;
		const {run, compiled} = play;
		const record = {
			index: journal.batches.length,
			number,
			play: run,
			hosts: run.batches[number]!,
			firstStep,
		};
		journal.batches.push(record);
		const start = startAt === undefined ? compiled.start : findStart(startAt, play);
		const batch = startBatch(this.world, play, record, start ?? compiled.start.halted());
		this.current = {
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

	private endBatch(batch: BatchState, decisions: StepDecisions): void {
		const {exitCode, stop} = endBatch(batch, this.place.lossesBefore, decisions);
		this.place = batch.endsPlay
			? {...this.place, exitCode, play: undefined}
			: {...this.place, exitCode, brokenBy: this.place.brokenBy ?? batch.brokenBy};
		if (stop) {
			this.stop(stop, exitCode, decisions);
		}

		this.current = undefined;
	}
}
