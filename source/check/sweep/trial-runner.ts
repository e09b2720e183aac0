import {cached} from '../../base/cached.js';
import type {Host} from '../../project/project.js';
import {endsPlay} from '../../timeline/event-index.js';
import {simulationOf, Timeline} from '../../timeline/timeline.js';
import {harmsIn, type Standard} from './harms.js';
import {probe, type Solo} from './probe.js';
import {HostDependencies} from './host-dependencies.js';
import {Trace, tracesThrough} from './traces.js';
import {faultOf, type Trials} from './trials.js';
import {Verdicts, type Verdict} from './verdict.js';

/** A host's verdict, or a pause between two simulations. */
type Judged = Generator<readonly [Host, Verdict] | undefined>;

const everyone = () => true;
const isProbed = ({kind, areOutside}: Trials) =>
	!areOutside && ['fail', 'unreachable', 'end_host'].includes(kind);
const groupKey = ({kind, reference, start}: Trials) => `${kind} ${start} ${reference}`;

/**
Finds the verdicts of trials with as few simulations as it can prove enough:
one probe for all the hosts whose fault stays their own, one run for hosts that are interchangeable, and otherwise a run each.
*/
export class TrialRunner {
	readonly #verdicts = new Verdicts();
	readonly #root = new Trace();
	readonly #groups = new Map<string, Trials[]>();
	readonly #probes = new Map<string, ReadonlyMap<Host, Solo>>();
	readonly #healthyTraces: ReadonlyArray<Trace | undefined>;
	readonly #company: ReadonlyArray<Trace | undefined>;
	/** Whether a fault that reaches no other host can be judged by its own host alone. */
	readonly #trustsSolos: boolean;
	#ties: HostDependencies;

	constructor(
		private readonly healthy: Timeline,
		all: readonly Trials[],
		private readonly standard: Standard,
	) {
		simulationOf(healthy).expectRepeats();
		this.#ties = new HostDependencies(healthy);
		this.#healthyTraces = tracesThrough(healthy.steps, this.#root, 'task', everyone);
		this.#company = tracesThrough(healthy.steps, new Trace(), 'step', everyone);
		const {minServing = 0, known} = standard;
		const hasSpare =
			known.some(({kind}) => kind === 'capacity') ||
			healthy.capacity().every(serving => minServing === 0 || serving > minServing);
		const isLockstep = healthy.source.plays.every(({strategy}) => strategy === 'linear');
		this.#trustsSolos =
			hasSpare &&
			(isLockstep || minServing === 0) &&
			healthy.setup.faults.length === 0 &&
			healthy.events.hostFailures.size === 0 &&
			!healthy.ending!.stop;
		// A probe holds the stop rules off, and so strays from a run in which one acts with no fault at all.
		const canProbe = !healthy.events.decisions.some(
			({decision}) => decision.rule !== 'meta' && endsPlay(decision),
		);
		for (const trials of canProbe ? all.filter(trials => isProbed(trials)) : []) {
			cached(this.#groups, groupKey(trials), (): Trials[] => []).push(trials);
		}
	}

	*judge(trials: Trials, hosts: readonly Host[]): Judged {
		if (this.#ties.isOutdated) {
			this.#ties = new HostDependencies(this.healthy);
		}

		const solos = this.#solosFor(trials);
		const classes = new Map<Trace | Host | undefined, Map<Trace | undefined, Host[]>>();
		for (const host of hosts) {
			const solo = solos?.get(host);
			if (solo?.verdict && this.#trustsSolos) {
				yield [host, solo.verdict];
			} else {
				const isInterchangeable =
					solo !== undefined && trials.step.batch.play.strategy === 'linear';
				const alongside = cached(
					classes,
					isInterchangeable ? this.#company[host.id] : host,
					() => new Map<Trace | undefined, Host[]>(),
				);
				cached(alongside, solo?.trace, (): Host[] => []).push(host);
			}
		}

		for (const [solo, members] of [...classes.values()].flatMap(alongside => [...alongside])) {
			yield* this.#judgeAlike(trials, members, solo);
		}
	}

	#solosFor(trials: Trials): ReadonlyMap<Host, Solo> | undefined {
		const group = isProbed(trials) ? this.#groups.get(groupKey(trials)) : undefined;
		return (
			group &&
			cached(
				this.#probes,
				groupKey(trials),
				() =>
					probe(group, {
						healthy: this.healthy,
						ties: this.#ties,
						standard: this.standard,
						verdicts: this.#verdicts,
						root: this.#root,
					}) ?? new Map<Host, Solo>(),
			)
		);
	}

	#simulate(trials: Trials, host: Host): {timeline: Timeline; verdict: Verdict} {
		const {healthy} = this;
		const {step, kind} = trials;
		const faults = [...healthy.setup.faults, faultOf(trials, host.name)];
		const timeline =
			step.batch.play.strategy === 'linear' && kind !== 'release'
				? new Timeline(
						{...healthy.setup, faults},
						simulationOf(healthy).branchAt(step, faultOf({...trials, start: 1}, host.name)),
						healthy.model,
						healthy,
					)
				: healthy.withFaults(faults);
		return {timeline, verdict: this.#verdicts.of(harmsIn(timeline, this.standard))};
	}

	/** The one trace that all the members but the faulted one have in its run, if the run gives no sign that it matters which is which. */
	#bystanderTrace(
		timeline: Timeline,
		{step}: Trials,
		{members, faulted, solo}: {members: readonly Host[]; faulted: Host; solo: Trace | undefined},
	): Trace | undefined {
		const isMember = new Set(members);
		const traces = tracesThrough(timeline.steps, this.#root, 'task', host => isMember.has(host));
		const others = new Set(members.filter(host => host !== faulted).map(host => traces[host.id]));
		const isSymmetric =
			others.size === 1 &&
			traces[faulted.id]?.leadsTo(solo) &&
			!this.#ties.singleOut(timeline.steps.slice(step.index), host => isMember.has(host));
		return isSymmetric ? [...others][0] : undefined;
	}

	/**
	The members went side by side in the healthy run, and fare alike under the fault. They are interchangeable if they also fare alike
	as bystanders to it. The first one's run shows that of all the others, and the second one's shows it of the first.
	*/
	*#judgeAlike(trials: Trials, members: readonly Host[], solo: Trace | undefined): Judged {
		let firstTrace: Trace | undefined;
		for (const [index, faulted] of members.entries()) {
			const {timeline, verdict} = this.#simulate(trials, faulted);
			const trace =
				index < 2 && members.length > index + 1
					? this.#bystanderTrace(timeline, trials, {members, faulted, solo})
					: undefined;
			const isProven =
				trace &&
				(index === 0 ? trace.leadsTo(this.#healthyTraces[faulted.id]) : trace === firstTrace);
			for (const host of isProven ? members.slice(index) : [faulted]) {
				yield [host, verdict];
			}

			yield undefined;
			if (isProven) {
				return;
			}

			firstTrace = trace;
		}
	}
}
