import {cached} from '../../base/cached.js';
import type {Batch, Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {LoggedBatch} from '../log/logged-run.js';
import {hasChanged} from '../log/results.js';
import type {ReconciledRun} from '../reconcile-with-recap.js';
import {LostStart} from './cut-start.js';
import {TaskMatcher} from './task-matcher.js';
import {simulatedTrails, type Logged, type Simulated, type Trails} from './host-results.js';

/** A place where a host fares otherwise in the simulation than in the log. */
export type Mismatch = {readonly host: Host} & (
	| {readonly kind: 'result' | 'batch'; readonly simulated: Simulated; readonly logged: Logged}
	/** Only the simulation has it. `logged` is what the log last showed of the host. */
	| {readonly kind: 'extra'; readonly simulated: Simulated; readonly logged?: Logged}
	/** Only the log has it. `simulated` is what the host last did in the simulation. */
	| {readonly kind: 'missing'; readonly simulated?: Simulated; readonly logged: Logged}
);

export type Comparison = {
	/** Host by host, each host's in order. */
	readonly mismatches: readonly Mismatch[];
	/** How many results are in both. */
	readonly matches: number;
	/** The last step that the log has a result of. */
	readonly lastStep: number;
};

export type MatchVisitor = (host: Host, simulated: Simulated, logged: Logged) => void;

/** How far to look for the place where two trails meet again, and how often for one host. */
const most = {distance: 400, searches: 40};

/** Lays a simulation beside a log, host by host, so that the order among hosts does not matter. */
class Comparer {
	readonly mismatches: Mismatch[] = [];
	matches = 0;
	lastStep = -1;
	private readonly batches = new Map<LoggedBatch | Batch, LoggedBatch | Batch>();

	constructor(
		private readonly matcher: TaskMatcher,
		private readonly run: ReconciledRun,
		private readonly visit?: MatchVisitor,
	) {}

	compareHost(host: Host, simulated: readonly Simulated[], logged: readonly Logged[]): void {
		let [here, there, searches] = [0, 0, 0];
		const skipTo = (nextHere: number, nextThere: number) => {
			for (; here < nextHere; here++) {
				this.noteExtra(host, simulated[here]!, logged[there - 1]);
			}

			for (; there < nextThere; there++) {
				this.noteMissing(host, simulated[here - 1], logged[there]!);
			}
		};

		while (here < simulated.length && there < logged.length) {
			const [ours, theirs] = [simulated[here]!, logged[there]!];
			if (
				this.matcher.isSameTask(ours, theirs) &&
				!this.isHiddenNamesake(simulated, here, theirs)
			) {
				this.noteMatch(host, ours, theirs);
				here++;
				there++;
			} else if (this.matcher.mayBeUnlogged(ours)) {
				here++;
			} else if (this.matcher.mayBeUnsimulated(theirs)) {
				there++;
			} else {
				// Where ok results are hidden, every task that the simulation takes to change is a gap.
				searches += this.run.hidesOk ? 0 : 1;
				const meeting =
					searches > most.searches ? undefined : this.meet(simulated, here, logged, there);
				skipTo(...(meeting ?? [here + 1, there + 1]));
				if (!meeting) {
					return;
				}
			}
		}

		skipTo(simulated.length, logged.length);
	}

	/** Holds two results of one task against each other. */
	noteResult(host: Host, simulated: Simulated, logged: Logged): void {
		const {outcome} = simulated;
		const {result} = logged;
		this.visit?.(host, simulated, logged);
		// The recap counts what an ignored failure changed.
		const isSameChange =
			outcome.handled !== 'ignored' || Boolean(outcome.changed) === hasChanged(result);
		const isSameCount =
			!result.included ||
			!outcome.items ||
			outcome.items.filter(({status}) => status === 'ok').length >= result.included.count;
		if (outcome.status !== result.status || !isSameChange || !isSameCount) {
			this.mismatches.push({kind: 'result', host, simulated, logged});
		}
	}

	private meet(
		simulated: readonly Simulated[],
		here: number,
		logged: readonly Logged[],
		there: number,
	): [number, number] | undefined {
		const isMeeting = ([ours, theirs]: [number, number]) =>
			ours < simulated.length &&
			theirs < logged.length &&
			this.matcher.isSameTask(simulated[ours]!, logged[theirs]!);
		for (let distance = 1; distance <= most.distance; distance++) {
			const candidates: Array<[number, number]> = [
				[here + distance, there],
				[here, there + distance],
				[here + distance, there + 1],
				[here + 1, there + distance],
			];
			const meeting = candidates.find(candidate => isMeeting(candidate));
			if (meeting) {
				return meeting;
			}
		}

		return undefined;
	}

	/** Of two tasks of one name, the log shows the second if it hides the result of the first. */
	private isHiddenNamesake(simulated: readonly Simulated[], here: number, theirs: Logged): boolean {
		if (simulated[here]!.outcome.status === theirs.result.status) {
			return false;
		}

		for (
			let next = here + 1;
			next < simulated.length && this.matcher.mayBeUnlogged(simulated[next - 1]!);
			next++
		) {
			if (this.matcher.isSameTask(simulated[next]!, theirs)) {
				return true;
			}
		}

		return false;
	}

	private noteMatch(host: Host, simulated: Simulated, logged: Logged): void {
		const [{step}, {batch}] = [simulated, logged];
		this.matches++;
		this.lastStep = Math.max(this.lastStep, step.index);
		const isSameBatch =
			cached(this.batches, batch, () => step.batch) === step.batch &&
			cached(this.batches, step.batch, () => batch) === batch;
		if (!isSameBatch) {
			this.mismatches.push({kind: 'batch', host, simulated, logged});
		}

		this.noteResult(host, simulated, logged);
	}

	private noteExtra(host: Host, simulated: Simulated, logged: Logged | undefined): void {
		if (!this.matcher.mayBeUnlogged(simulated)) {
			this.mismatches.push({kind: 'extra', host, simulated, logged});
		}
	}

	private noteMissing(host: Host, simulated: Simulated | undefined, logged: Logged): void {
		if (!this.matcher.mayBeUnsimulated(logged)) {
			this.mismatches.push({kind: 'missing', host, simulated, logged});
		}
	}
}

/** Simulates a run and holds it against the log. `visit` sees each result in both. */
export function compare(
	timeline: Timeline,
	run: ReconciledRun,
	logged: Trails<Logged>,
	visit?: MatchVisitor,
): Comparison {
	// One batch more than the log has shows that the simulation goes on, however large the fleet.
	const mostBatches = run.lacksStart ? Infinity : run.batches.length + 1;
	while (timeline.source.batches.length <= mostBatches && timeline.source.advance()) {
		// Only the steps are needed, and not yet the states that follow from them.
	}

	const simulated = simulatedTrails(timeline.steps);
	const matcher = new TaskMatcher(timeline, run);
	const comparer = new Comparer(matcher, run, visit);
	const start = run.lacksStart ? new LostStart(run, simulated, logged, matcher) : undefined;
	const recaps = new Map([...(run.recap ?? [])].map(([{name}, recap]) => [name, recap]));
	for (const host of new Set([...logged.hosts, ...simulated.hosts])) {
		const loss = start?.lossOf(host, recaps.get(host.name));
		if (loss) {
			comparer.noteResult(host, ...loss);
		}

		comparer.compareHost(host, ...(start?.trailsOf(host) ?? [simulated.of(host), logged.of(host)]));
	}

	const {matches, lastStep} = comparer;
	const isCutOff = ({step}: Simulated) =>
		step.index <= (start?.step ?? -1) ||
		(run.ending.kind !== 'recap' && (step.index >= lastStep || isLastBatchOfFree(step)));
	const isLastBatchOfFree = ({batch}: Step) =>
		batch.play.strategy !== 'linear' && batch === timeline.steps[lastStep]?.batch;
	const mismatches = comparer.mismatches.filter(
		mismatch => mismatch.kind !== 'extra' || !isCutOff(mismatch.simulated),
	);
	return {mismatches, matches, lastStep};
}
