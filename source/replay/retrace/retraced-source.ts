import {cached} from '../../base/cached.js';
import {
	recapOf,
	type Batch,
	type Decision,
	type Ending,
	type Outcome,
	type PlayRun,
	type Recap,
	type Step,
} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {secretsOf} from '../../secrets/secrets.js';
import {isRunning, type LogOrigin, type StepSource} from '../../timeline/step-source.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {LoggedResult} from '../log/logged-run.js';
import {loggedEnding, loggedRecap, loggedStop} from '../logged-ending.js';
import type {ReconciledRun} from '../reconcile-with-recap.js';
import {Timing} from '../timing.js';
import {compare} from './compare.js';
import type {Logged, Trails} from './host-results.js';

/**
 * The steps of a simulation that retraces a log, with what only the log knows laid over them: what
 * each failure said, how long each task took, and where the log ends.
 */
export class RetracedSource implements StepSource {
	readonly steps: Step[] = [];
	readonly batches: readonly Batch[];
	readonly plays: readonly PlayRun[];
	readonly ending: Ending;
	readonly opening;
	readonly inventory;
	readonly warnings;
	readonly unusedAnswers = [];
	private readonly timing: Timing;
	private readonly outcomes = new Map<
		Outcome,
		Map<LoggedResult | undefined, Map<number, Outcome>>
	>();

	constructor(
		private readonly simulated: Timeline,
		private readonly run: ReconciledRun,
		trails: Trails<Logged>,
		readonly log: LogOrigin,
	) {
		const matches = new Map<Step, Logged[]>();
		simulated.finish();
		const {lastStep} = compare(simulated, run, trails, (_host, {step, index}, logged) => {
			cached(matches, step, () => [])[index] = logged;
		});
		const {source} = simulated;
		({opening: this.opening, inventory: this.inventory, warnings: this.warnings} = source);
		({batches: this.batches, plays: this.plays} = source);
		this.timing = new Timing(run);
		const lastBatch = source.steps[lastStep]?.batch;
		for (const step of source.steps) {
			const isUnderWay =
				!run.recap &&
				(step.batch.play.strategy === 'linear'
					? step.index === lastStep
					: step.batch === lastBatch);
			this.steps.push(this.retold(step, matches.get(step) ?? [], isUnderWay));
		}

		this.ending = this.endAsLogged(source.ending!);
		// While a task waits for some of its hosts, the next one has not begun.
		const isWaiting = this.steps[lastStep]?.hosts.length !== source.steps[lastStep]?.hosts.length;
		if (isRunning(this) && isWaiting && lastBatch!.play.strategy === 'linear') {
			this.steps.splice(lastStep + 1);
			this.batches = this.batches.slice(0, lastBatch!.index + 1);
			this.plays = this.plays.filter(({index}) => index <= lastBatch!.play.index);
		}
	}

	advance(): boolean {
		return false;
	}

	recap(): Map<Host, Recap> {
		return (
			loggedRecap(this.run, this.inventory) ?? recapOf(this.steps, this.simulated.project.release)
		);
	}

	/** A log that just ends is retraced with a signal, but does not show that there was one. */
	private endAsLogged(ending: Ending): Ending {
		const cause = loggedStop(this.run, this.log.isLive);
		const isSignal = ending.stop?.rule === 'signal';
		const goesOn = cause?.rule === 'logged' && cause.how === 'running';
		const last = this.steps.at(-1);
		if (!cause || !last || this.run.ending.kind === 'interrupted' || !(isSignal || goesOn)) {
			return ending;
		}

		const decisions = last.decisions.flatMap((decision): Decision[] => {
			if (decision.rule === 'stop') {
				return goesOn ? [] : [{...decision, cause}];
			}

			return goesOn && decision.rule === 'handler-lost' ? [] : [decision];
		});
		this.steps[last.index] = {...last, decisions, fired: []};
		return loggedEnding(this.run, cause);
	}

	/** In a step that is under way, the hosts that have not reported yet are left out. */
	private retold(step: Step, logged: ReadonlyArray<Logged | undefined>, isUnderWay: boolean): Step {
		const isTimed = this.timing.isKnown && step.batch.play.strategy === 'linear';
		const lastEnd = this.steps.at(-1)?.end ?? 0;
		const span = isTimed
			? this.timing.spanOf(logged.find(Boolean)?.task, lastEnd)
			: {start: step.start, end: step.end};
		const outcomes = step.outcomes.map((outcome, index) => {
			const entry = logged[index];
			const seconds = entry && isTimed ? this.timing.secondsOf(entry.task, entry.index, span) : 0;
			return this.outcomeOf(outcome, entry?.result, isTimed ? seconds : outcome.seconds);
		});
		const isKept = (_: unknown, index: number) => logged[index] !== undefined;
		const isCut = isUnderWay && step.kind !== 'meta';
		return {
			...step,
			...span,
			hosts: isCut ? step.hosts.filter((each, index) => isKept(each, index)) : step.hosts,
			outcomes: isCut ? outcomes.filter((each, index) => isKept(each, index)) : outcomes,
			width: isTimed ? Math.max(1, step.hosts.length) : step.width,
		};
	}

	private outcomeOf(outcome: Outcome, result: LoggedResult | undefined, seconds: number): Outcome {
		const isSame = !result || (result.status === outcome.status && result.message === undefined);
		if (isSame && seconds === outcome.seconds) {
			return outcome;
		}

		const byResult = cached(
			this.outcomes,
			outcome,
			() => new Map<LoggedResult | undefined, Map<number, Outcome>>(),
		);
		return cached(
			cached(byResult, result, () => new Map<number, Outcome>()),
			seconds,
			() => (isSame ? {...outcome, seconds} : {...this.withResult(outcome, result), seconds}),
		);
	}

	/** A failure that the engine came to by itself keeps the engine's reason. */
	private withResult(outcome: Outcome, {status, handled, message}: LoggedResult): Outcome {
		const cause = outcome.failure?.cause;
		const isOwnReason = status === outcome.status && cause !== 'injected' && cause !== 'given';
		const ownFailure = isOwnReason ? outcome.failure : ({cause: 'logged'} as const);
		return {
			...outcome,
			status,
			handled: status === outcome.status ? outcome.handled : handled,
			failure: status === 'failed' ? ownFailure : undefined,
			skippedBy: undefined,
			message: message && secretsOf(this.simulated.project).mask(message),
		};
	}
}
