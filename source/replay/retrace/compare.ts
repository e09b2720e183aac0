import {cached} from '../../base/cached.js';
import type {Batch, Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {isInclude, taskName} from '../../project/tasks/as-written.js';
import {secretsOf} from '../../secrets/secrets.js';
import {Template} from '../../template/values.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {LoggedBatch} from '../log/logged-run.js';
import {hasChanged} from '../log/results.js';
import {unnamedTask} from '../log/run-builder.js';
import type {ReconciledRun} from '../reconcile.js';
import {simulatedTrails, type Logged, type Simulated, type Trails} from './trails.js';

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

const squeezed = (name: string) => name.replaceAll(/\s+/g, ' ').trim();

/** Whether the fixed parts of a templated name stand in the text, in order. */
function fitsTemplate(written: string, text: string): boolean {
	const parts = squeezed(written).split(/{[{%].*[%}]}/s);
	return text.startsWith(parts[0]!.trimEnd()) && text.endsWith(parts.at(-1)!.trimStart());
}

/** Lays a simulation beside a log, host by host, so that the order among hosts does not matter. */
class Comparer {
	readonly mismatches: Mismatch[] = [];
	matches = 0;
	lastStep = -1;
	private readonly names = new Map<Step, Map<string, boolean>>();
	private readonly metaNames: ReadonlySet<string>;
	private readonly batches = new Map<LoggedBatch | Batch, LoggedBatch | Batch>();

	constructor(
		private readonly timeline: Timeline,
		private readonly run: ReconciledRun,
		private readonly visit?: MatchVisitor,
	) {
		const metas = timeline.project.allTasks().filter(({module}) => module === 'meta');
		const metaSteps = timeline.steps.filter(({kind}) => kind === 'meta');
		this.metaNames = new Set([
			...metas.map(task => taskName(task)),
			...metaSteps.map(({name}) => name),
		]);
	}

	/** The step at which a log that lacks its start begins. Its first results may have no banner. */
	findStart(): number {
		const tasks = this.run.batches
			.flatMap(({tasks}) => tasks)
			.filter(({hosts}) => hosts.length > 0);
		const named = tasks.findIndex(({name}) => name !== unnamedTask);
		const steps = this.timeline.steps.filter(({kind}) => kind !== 'meta');
		const {name = '', hosts = []} = tasks[named] ?? {};
		const place = steps.findIndex(
			step =>
				this.couldBeNamed(step, name) && step.hosts.some(host => host.name === hosts[0]?.name),
		);
		return steps[place - Math.min(named, 1)]?.index ?? 0;
	}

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
			if (this.isSameTask(ours, theirs) && !this.isHiddenNamesake(simulated, here, theirs)) {
				this.noteMatch(host, ours, theirs);
				here++;
				there++;
			} else if (this.mayBeUnlogged(ours)) {
				here++;
			} else if (this.mayBeUnsimulated(theirs)) {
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

	private meet(
		simulated: readonly Simulated[],
		here: number,
		logged: readonly Logged[],
		there: number,
	): [number, number] | undefined {
		const isMeeting = ([ours, theirs]: [number, number]) =>
			ours < simulated.length &&
			theirs < logged.length &&
			this.isSameTask(simulated[ours]!, logged[theirs]!);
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

	private isSameTask({step, outcome}: Simulated, {task: {name}, result}: Logged): boolean {
		// Under the free strategy, an include is reported under whichever banner came last.
		if (result.included && result.status === 'ok') {
			return isInclude(step.task.module) && (outcome.status !== 'skipped' || step.name === name);
		}

		return (
			step.name === name ||
			cached(
				cached(this.names, step, () => new Map<string, boolean>()),
				name,
				() => this.couldBeNamed(step, name),
			)
		);
	}

	/** A name may hold what only the real run knew, another host's name, a secret, or arguments. */
	private couldBeNamed(step: Step, logged: string): boolean {
		const [own, name] = [squeezed(step.name), squeezed(logged)];
		if (
			name === unnamedTask ||
			own === name ||
			own === secretsOf(this.timeline.project).mask(name)
		) {
			return true;
		}

		const isOpen = step.batch.play.strategy !== 'linear' || /{[{%]|<< error|\*{8}/.test(own);
		const isTemplated = step.task.name instanceof Template;
		return (
			(name.startsWith(own) && /^ \w+=/.test(name.slice(own.length))) ||
			(isTemplated &&
				(isOpen || step.kind === 'handler' || name.includes('{{')) &&
				fitsTemplate(taskName(step.task), name))
		);
	}

	/** Of two tasks of one name, the log shows the second if it hides the result of the first. */
	private isHiddenNamesake(simulated: readonly Simulated[], here: number, theirs: Logged): boolean {
		if (simulated[here]!.outcome.status === theirs.result.status) {
			return false;
		}

		for (
			let next = here + 1;
			next < simulated.length && this.mayBeUnlogged(simulated[next - 1]!);
			next++
		) {
			if (this.isSameTask(simulated[next]!, theirs)) {
				return true;
			}
		}

		return false;
	}

	/** Before 2.17, an include_role leaves no line. */
	private mayBeUnlogged({step, outcome: {status}}: Simulated): boolean {
		const isOk = status === 'ok';
		return (
			(isOk && (this.run.hidesOk || isInclude(step.task.module))) ||
			(status === 'skipped' && this.run.hidesSkipped)
		);
	}

	/** A meta task whose condition is false is printed as skipped, but has no result. */
	private mayBeUnsimulated({task, result}: Logged): boolean {
		return result.status === 'skipped'
			? this.metaNames.has(task.name)
			: result.included !== undefined;
	}

	private noteMatch(host: Host, simulated: Simulated, logged: Logged): void {
		const {step, outcome} = simulated;
		const {batch, result} = logged;
		this.matches++;
		this.lastStep = Math.max(this.lastStep, step.index);
		this.visit?.(host, simulated, logged);
		const isSameBatch =
			cached(this.batches, batch, () => step.batch) === step.batch &&
			cached(this.batches, step.batch, () => batch) === batch;
		if (!isSameBatch) {
			this.mismatches.push({kind: 'batch', host, simulated, logged});
		}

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

	private noteExtra(host: Host, simulated: Simulated, logged: Logged | undefined): void {
		if (!this.mayBeUnlogged(simulated)) {
			this.mismatches.push({kind: 'extra', host, simulated, logged});
		}
	}

	private noteMissing(host: Host, simulated: Simulated | undefined, logged: Logged): void {
		if (!this.mayBeUnsimulated(logged)) {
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
	const comparer = new Comparer(timeline, run, visit);
	const start = run.lacksStart ? comparer.findStart() : 0;
	for (const host of new Set([...logged.hosts, ...simulated.hosts])) {
		const trail = simulated.of(host);
		const shown = start > 0 ? trail.filter(({step}) => step.index >= start) : trail;
		comparer.compareHost(host, shown, logged.of(host));
	}

	const {matches, lastStep} = comparer;
	const isCutOff = ({step}: Simulated) =>
		(run.lacksStart && step.index <= start) ||
		(run.ending.kind !== 'recap' && (step.index >= lastStep || isLastBatchOfFree(step)));
	const isLastBatchOfFree = ({batch}: Step) =>
		batch.play.strategy !== 'linear' && batch === timeline.steps[lastStep]?.batch;
	const mismatches = comparer.mismatches.filter(
		mismatch => mismatch.kind !== 'extra' || !isCutOff(mismatch.simulated),
	);
	return {mismatches, matches, lastStep};
}
