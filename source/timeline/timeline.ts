import {InputError} from '../base/input-error.js';
import {
	simulate,
	Simulation,
	type Answer,
	type Batch,
	type Ending,
	type Fault,
	type PlayRun,
	type Step,
} from '../engine/index.js';
import type {Host, Project} from '../project/project.js';
import {Pairs} from '../pairs/pairs.js';
import {countsAlike, projectOf, type Setup} from '../setup/setup.js';
import {cached} from '../base/cached.js';
import {EventIndex} from './event-index.js';
import {FleetState} from './fleet-state.js';
import {StateLog, type RolloutModel} from './state-log.js';
import {Moment} from './moment.js';
import {OpenPairs} from './open-pairs.js';
import {RolloutPlan} from './rollout-plan.js';
import {applyStep} from './apply-step.js';
import {ReturnPaths} from './return-paths.js';
import {isRunning, type StepSource} from './step-source.js';
import {fleetAsService, findServices} from './services/find-services.js';
import {ServiceLog} from './services/service-log.js';
import type {Service, ServiceLevel} from './services/service.js';
import {lowestAmong} from './services/shortfalls.js';
import {startingStateOf, type Inherited} from './starting-state.js';

/** Makes the source of a timeline's steps, given the paired steps that it should report. */
type SourceMaker = (pairs: Pairs) => StepSource;

/**
 * The timelines of real runs, by the very setup that stands for each, so that undo leads back to
 * the log. Any change makes another setup, which is simulated.
 */
const realRuns = new WeakMap<Setup, Timeline>();

export const needsPlaybook = (): InputError =>
	new InputError('A log alone cannot be run in another way.', {
		hint: 'That takes a playbook which does what the log shows.',
	});

/** A timeline of the steps of any source. `project` holds the plays and hosts that they name. */
export function timelineOf(setup: Setup, project: Project, makeSource: SourceMaker): Timeline {
	const pairs = new Pairs(project, setup);
	const source = makeSource(pairs);
	const plan = new RolloutPlan(project, setup.options, pairs);
	return new Timeline(setup, source, {
		project,
		pairs,
		plan,
		returnPaths: new ReturnPaths(project, pairs, plan),
		openPairs: new OpenPairs(),
		isCheckMode: setup.options.check ?? false,
	});
}

/** The timeline of a simulated run, or of the real one that a setup stands for. */
export function openTimeline(setup: Setup, loaded?: Project): Timeline {
	if (realRuns.has(setup)) {
		return realRuns.get(setup)!;
	}

	if (setup.isLogAlone) {
		throw needsPlaybook();
	}

	const project = projectOf(setup, loaded);
	const {options, faults, answers} = setup;
	return timelineOf(setup, project, pairing =>
		simulate(project, {options, faults, answers, pairing}),
	);
}

export const isSimulated = ({source}: Timeline): boolean => source instanceof Simulation;

/** The simulation behind a timeline, for what only it can do: run again in another way. */
export function simulationOf({source}: Timeline): Simulation {
	if (source instanceof Simulation) {
		return source;
	}

	throw needsPlaybook();
}

function sharedLength<T>(a: readonly T[], b: readonly T[]): number {
	const index = a.findIndex((item, index) => item !== b[index]);
	return index === -1 ? a.length : index;
}

/**
 * A run that can be looked at from any position. At position p, p steps are done. It takes steps
 * from its source only as far as it is asked.
 */
export class Timeline {
	/** The hosts that a rollout play matches, reached or not. */
	readonly fleet: readonly Host[];
	readonly services: readonly Service[];
	/** What is out of service, and which guards are off, before the first step. */
	readonly inherited: readonly Inherited[];
	readonly stateLog: StateLog;
	readonly events: EventIndex;
	private readonly cursor: FleetState;
	private readonly series = new Map<Service, number[]>();
	private latest?: Moment;
	private othersSoFar?: {readonly delegates: number; readonly hosts: readonly Host[]};

	constructor(
		readonly setup: Setup,
		readonly source: StepSource,
		readonly model: RolloutModel,
		parent?: Timeline,
	) {
		if (source.log) {
			realRuns.set(setup, this);
		}

		const fleet =
			parent && !model.plan.isFleetBuiltAtRunTime ? parent.fleet : model.plan.fleetOf(source);
		const isSameFleet =
			parent !== undefined &&
			(fleet === parent.fleet ||
				sharedLength(fleet, parent.fleet) === Math.max(fleet.length, parent.fleet.length));
		// The last shared step is applied again, since it matters whether the next is in its batch.
		const shared = isSameFleet
			? Math.min(sharedLength(source.steps, parent.steps) - 1, parent.stateLog.length)
			: 0;
		this.fleet = isSameFleet ? parent.fleet : fleet;
		this.services = isSameFleet ? parent.services : findServices(setup, source, model, fleet);
		this.inherited = parent?.inherited ?? startingStateOf(setup, model);
		const kept = shared > 0 ? parent : undefined;
		this.cursor = kept?.stateAt(shared).clone() ?? new FleetState();
		this.stateLog =
			kept?.stateLog.fork(shared, this.cursor.clone()) ??
			new StateLog(model, new ServiceLog(this.services, fleetAsService(this.fleet), model));
		this.events = kept?.events.fork(shared) ?? new EventIndex();
	}

	get project(): Project {
		return this.model.project;
	}

	get pairs(): Pairs {
		return this.model.pairs;
	}

	/** Every play, started or not. */
	get plays(): RolloutPlan['plays'] {
		return this.model.plan.plays;
	}

	/** Hosts outside the fleet: those of other plays, and the delegates known so far. */
	get others(): readonly Host[] {
		const {delegates} = this.events;
		if (this.othersSoFar?.delegates !== delegates.size) {
			const fleet = new Set(this.fleet);
			const hosts = new Set(
				[...this.model.plan.hostsOutsideRollouts(), ...delegates.keys()].filter(
					host => !fleet.has(host),
				),
			);
			this.othersSoFar = {delegates: delegates.size, hosts: [...hosts].sort((a, b) => a.id - b.id)};
		}

		return this.othersSoFar.hosts;
	}

	/** The steps taken from the source so far. */
	get steps(): readonly Step[] {
		return this.source.steps;
	}

	get ending(): Ending | undefined {
		return this.source.ending;
	}

	get isFinished(): boolean {
		return this.ending !== undefined && this.stateLog.length === this.steps.length;
	}

	/** Simulates up to a position, and gives the nearest one that the run has. */
	reach(position: number): number {
		const {stateLog, source} = this;
		while (stateLog.length < Math.max(position, 0) && !this.isFinished) {
			while (source.steps.length < stateLog.length + 2 && source.advance()) {
				// One step ahead tells where a batch ends.
			}

			if (stateLog.length < 0) {
				stateLog.open(this.fleet, source.opening, this.inherited);
			} else {
				const step = this.steps[stateLog.length]!;
				// In a run that goes on, the latest step ends neither its batch nor the run.
				const next = this.steps[stateLog.length + 1] ?? (isRunning(source) ? step : undefined);
				this.events.add(step);
				applyStep(stateLog, step, next);
			}
		}

		return Math.max(0, Math.min(position, stateLog.length));
	}

	finish(): number {
		return this.reach(Infinity);
	}

	/** Goes on for about that long, and says whether any steps are left. */
	work(milliseconds: number): boolean {
		const deadline = performance.now() + milliseconds;
		do {
			this.reach(this.stateLog.length + 1);
		} while (!this.isFinished && performance.now() < deadline);

		return !this.isFinished;
	}

	at(position: number): Moment {
		const reached = this.reach(position);
		// Only the rest of the run can confirm that a host has no way back.
		if (this.stateAt(reached).stranded > 0) {
			this.finish();
		}

		this.latest = this.latest?.position === reached ? this.latest : new Moment(this, reached);
		return this.latest;
	}

	/** The raw state at a position. The object is shared, and holds only until the next call. */
	stateAt(position: number): FleetState {
		this.cursor.seek(this.stateLog.changes, this.stateLog.offsets[position]!);
		return this.cursor;
	}

	withFaults(faults: readonly Fault[]): Timeline {
		if (this.source.log) {
			return openTimeline({...this.setup, faults}, this.project);
		}

		return new Timeline(
			{...this.setup, faults},
			simulationOf(this).withFaults(faults),
			this.model,
			this,
		);
	}

	/** Gives a way to have the same run with some of these answers added. */
	expectAnswers(optional: readonly Answer[]): (added: readonly Answer[]) => Timeline {
		const simulateWith = simulationOf(this).expectAnswers(optional);
		return added => {
			const setup = {...this.setup, answers: [...this.setup.answers, ...added]};
			return new Timeline(setup, simulateWith(added), this.model);
		};
	}

	/** The timeline of another setup, with all that can be kept of this one. */
	withSetup(setup: Setup): Timeline {
		const isSame = (key: keyof Setup) => setup[key] === this.setup[key];
		const isSimulation = !this.source.log && !realRuns.has(setup);
		const inputs = ['sources', 'options', 'answers', 'pairs', 'rules'] as const;
		if (isSimulation && inputs.every(key => isSame(key))) {
			const run = isSame('faults') ? this : this.withFaults(setup.faults);
			return countsAlike(setup, this.setup) ? run : new Timeline(setup, run.source, this.model);
		}

		return openTimeline(setup, isSame('sources') ? this.project : undefined);
	}

	/** At each position so far, the fewest of the fleet's healthy hosts that served in that step. */
	capacity(): readonly number[] {
		return this.stateLog.serving;
	}

	/** A service's level at the start, and at each position so far where a step touched it. */
	levelsOf(service: Service): readonly ServiceLevel[] {
		this.reach(0);
		return this.stateLog.services.levelsOf(service);
	}

	/** A service's lowest level up to a position, or so far. */
	lowestOf(service: Service, position = Infinity): ServiceLevel {
		return lowestAmong(this.levelsOf(service).filter(level => level.position <= position));
	}

	/** At each position so far, the count that a service's need is held against. */
	seriesOf(service: Service): readonly number[] {
		this.reach(0);
		const series = cached(this.series, service, (): number[] => []);
		while (series.length <= this.stateLog.length) {
			series.push(this.stateLog.services.levelAt(service, series.length).counted);
		}

		return series;
	}

	/** Where the batch ends that the next step belongs to. */
	nextBatch(position: number): number {
		const start = this.reach(position);
		const batch = this.steps[start]?.batch;
		return batch ? batch.firstStep + this.stepsOf(batch).length : start;
	}

	/** Where the batch starts that the last step belongs to. */
	previousBatch(position: number): number {
		return this.steps[this.reach(position) - 1]?.batch.firstStep ?? 0;
	}

	stepsOf(batch: Batch): readonly Step[] {
		let end = batch.firstStep;
		while (this.reach(end) === end && this.steps[end]?.batch.index === batch.index) {
			end++;
		}

		return this.steps.slice(batch.firstStep, end);
	}

	/**
	 * The rollout play nearest to the play with this index: that play itself, or else the last one
	 * before it, or else the next.
	 */
	rolloutNear(index: number): PlayRun | undefined {
		const started = () =>
			this.source.plays.filter(run => this.pairs.isRollout(run.play) && run.hosts.length > 0);
		while (started().length === 0 && this.source.advance()) {
			// A play is cut into batches only when it starts, so go on until one has.
		}

		return started().findLast(run => run.index <= index) ?? started()[0];
	}
}
