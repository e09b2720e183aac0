import type {Notice} from '../base/input-error.js';
import type {Host, Inventory, Project} from '../project/project.js';
import {faultKey, hostsConcerned} from './faults.js';
import type {Fault, RunInputs} from './inputs.js';
import {checkLimit} from './play/start-play.js';
import {Program} from './program.js';
import {recapOf} from './recap.js';
import {checkHost, checkTask, hostsNamed} from './references.js';
import {Run, type Journal} from './run.js';
import type {
	Batch, Decision, Ending, PlayRun, Recap, Step,
} from './steps.js';
import {couldRenderAs, refersTo} from './task-reference.js';

/** A run frozen between two steps, with the length that its journal had. */
type Checkpoint = {readonly run: Run; readonly steps: number; readonly batches: number; readonly plays: number};

type Origin = {readonly program: Program; readonly journal: Journal; readonly checkpoints: Checkpoint[]; readonly run?: Run};

/** A checkpoint costs time in the fleet's size, so one is taken only after that many results, or this many at least. */
const leastWorkBetweenCheckpoints = 500;

const emptyJournal = (): Journal => ({
	opening: [], plays: [], batches: [], steps: [],
});

/** One run of a project. It is lazy: steps are simulated as they are asked for, and never change afterwards. */
export class Simulation {
	readonly #program: Program;
	readonly #journal: Journal;
	readonly #checkpoints: Checkpoint[];
	readonly #run: Run;
	#workSinceCheckpoint = 0;

	constructor(readonly project: Project, readonly inputs: RunInputs, origin?: Origin) {
		this.#program = origin?.program ?? new Program(project, inputs);
		this.#journal = origin?.journal ?? emptyJournal();
		this.#checkpoints = origin?.checkpoints ?? [];
		if (!origin) {
			checkLimit(this.#program);
			this.#check(inputs.faults);
		}

		this.#run = origin?.run ?? Run.open(this.#program, inputs.faults, this.#journal);
	}

	get steps(): readonly Step[] {
		return this.#journal.steps;
	}

	get batches(): readonly Batch[] {
		return this.#journal.batches;
	}

	get plays(): readonly PlayRun[] {
		return this.#journal.plays;
	}

	/** What was decided before the first step. */
	get opening(): readonly Decision[] {
		return this.#journal.opening;
	}

	get ending(): Ending | undefined {
		return this.#run.ending;
	}

	get inventory(): Inventory {
		return this.#run.world.inventory;
	}

	get warnings(): readonly Notice[] {
		return this.#program.warnings;
	}

	/** The variables that no_log tasks have used or set. */
	get secretNames(): ReadonlySet<string> {
		return this.#program.secrets.names;
	}

	redact(text: string): string {
		return this.#program.secrets.redact(text);
	}

	/** Simulates one more step. False once the run has ended. */
	advance(): boolean {
		if (this.ending) {
			return false;
		}

		if (this.#run.canFork && this.#workSinceCheckpoint >= Math.max(leastWorkBetweenCheckpoints, this.inventory.hosts.length)) {
			const {steps, batches, plays} = this.#journal;
			this.#checkpoints.push({
				run: this.#run.fork(), steps: steps.length, batches: batches.length, plays: plays.length,
			});
			this.#workSinceCheckpoint = 0;
		}

		this.#run.step(this.#journal);
		this.#workSinceCheckpoint += this.steps.at(-1)!.hosts.length;
		return true;
	}

	finish(): Ending {
		while (this.advance()) {
			// Each call makes a step.
		}

		return this.ending!;
	}

	recap(): Map<Host, Recap> {
		return recapOf(this.steps);
	}

	/** The same run with other faults. It resumes from the last checkpoint that the change cannot affect. */
	withFaults(faults: readonly Fault[]): Simulation {
		const lacking = (these: readonly Fault[], others: readonly Fault[]) => {
			const keys = new Set(others.map(fault => faultKey(fault)));
			return these.filter(fault => !keys.has(faultKey(fault)));
		};

		const added = lacking(faults, this.inputs.faults);
		this.#check(added);
		const affected = Math.min(...[...added, ...lacking(this.inputs.faults, faults)].map(fault => this.#firstAffected(fault)));
		const checkpoints = this.#checkpoints.filter(({steps}) => steps <= affected);
		const last = checkpoints.at(-1);
		const {opening, plays, batches, steps} = this.#journal;
		return new Simulation(this.project, {...this.inputs, faults}, {
			program: this.#program,
			checkpoints,
			run: last?.run.fork(faults),
			journal: last
				? {
					opening, plays: plays.slice(0, last.plays), batches: batches.slice(0, last.batches), steps: steps.slice(0, last.steps),
				}
				: emptyJournal(),
		});
	}

	#check(faults: readonly Fault[]): void {
		for (const {host, task} of faults) {
			checkHost(host, this.project);
			if (task !== undefined) {
				checkTask(task, this.project);
			}
		}
	}

	/** The first step at which a fault could act or start counting. */
	#firstAffected({host, task: reference}: Fault): number {
		if (reference === undefined) {
			return -1;
		}

		const hosts = hostsNamed(host, this.inventory);
		const isSettled = this.inventory === this.project.inventory;
		const concerns = (batch: Batch) => !isSettled || Object.values(hostsConcerned(hosts, batch)).some(some => some.length > 0);
		const step = this.steps.find(({task, batch}) => (refersTo(reference, task) || couldRenderAs(reference, task)) && concerns(batch));
		return step?.index ?? this.steps.length;
	}
}
