import {cached} from '../../base/cached.js';
import {InputError} from '../../base/input-error.js';
import type {Answer, Step} from '../../engine/index.js';
import {placeOf} from '../../project/tasks/outline.js';
import type {Timeline} from '../../timeline/timeline.js';
import {findingsOfSweep, findingsOfTurn, type UnnamedFinding} from '../finding.js';
import type {Baseline} from '../harms.js';
import {Sweep} from '../sweep/sweep.js';
import {finishing, type Work} from '../pausable-work.js';
import {DecidingTasks} from './deciding-tasks.js';
import {listTurns, type Turn} from './turns.js';
import {unturnableGuesses} from './unturnable-guesses.js';

/** Whether a step drains, stops or restarts a host, or switches a guard off. */
const takesAway = ({outcomes}: Step) =>
	outcomes.some(({effects}) => effects?.some(({direction}) => direction !== 'back'));

/** Turns over each guess that a sweep rests on, and sees what else could go wrong. */
export class Questioning {
	readonly turns: readonly Turn[];
	done = 0;
	/** How many more faults were tried, in runs that only a turned guess leads to. */
	faults = 0;
	/** The guesses that could not be turned over, each as a sentence. */
	readonly unturned: string[];
	private readonly withAnswers: (added: readonly Answer[]) => Timeline;
	private readonly baseline: Baseline;
	/** The places of the tasks that take something away, and whose faults have been tried. */
	private readonly swept: Set<string>;

	constructor(private readonly sweep: Sweep) {
		const {healthy, baseline} = sweep;
		const deciding = new DecidingTasks(healthy);
		this.baseline = baseline;
		this.turns = listTurns(healthy, deciding);
		this.withAnswers = healthy.expectAnswers(this.turns.flatMap(({answers}) => answers));
		this.unturned = unturnableGuesses(healthy, deciding);
		const taking = healthy.steps.filter(step => takesAway(step));
		this.swept = new Set(taking.map(({task}) => placeOf(task)));
	}

	/** Adds the findings whose causes are not among them yet. */
	*addTo(findings: UnnamedFinding[]): Work {
		for (const turn of this.turns) {
			const run = yield* this.runWith(turn);
			if (run) {
				findings.push(...findingsOfTurn(run, turn, this.baseline, findings));
				const swept = yield* this.sweepNewSteps(run, turn, findings);
				findings.push(...swept);
			} else {
				this.unturned.push(turn.guess);
			}

			this.done++;
			yield;
		}
	}

	/** Gives nothing if the answers do not reach the guess. */
	private *runWith({answers}: Turn): Work<Timeline | undefined> {
		try {
			const run = this.withAnswers(answers);
			yield* finishing(run);
			const unused = new Set(run.source.unusedAnswers);
			return answers.some(answer => 'at' in answer && unused.has(answer.at)) ? undefined : run;
		} catch (error) {
			if (error instanceof InputError) {
				return undefined;
			}

			throw error;
		}
	}

	/** A drain that only the turned guess leads to has faults of its own, in its first batch. */
	private *sweepNewSteps(
		run: Timeline,
		turn: Turn,
		found: readonly UnnamedFinding[],
	): Work<UnnamedFinding[]> {
		const added = turn.isGate
			? []
			: run.steps.filter(step => takesAway(step) && !this.swept.has(placeOf(step.task)));
		if (added.length === 0) {
			return [];
		}

		const firsts = new Map<string, Step>();
		for (const step of added) {
			this.swept.add(placeOf(step.task));
			cached(firsts, `${step.batch.play.index} ${placeOf(step.task)}`, () => step);
		}

		const isTried = ({index, batch}: Step) =>
			[...firsts.values()].some(first => first.batch === batch && first.index <= index);
		const sweep = new Sweep(run, this.sweep.options, {isTried});
		yield* finishing(sweep);
		this.faults += sweep.total;
		return yield* findingsOfSweep(sweep, found, turn);
	}
}
