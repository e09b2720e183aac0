import {cached} from '../../base/cached.js';
import type {Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {simulationOf, type Timeline} from '../../timeline/timeline.js';
import {harmsIn, type Harm, type Standard} from './harms.js';
import type {HostDependencies} from './host-dependencies.js';
import {type Trace, tracesThrough} from './traces.js';
import {faultOf, type Trials} from './trials.js';
import type {Verdict, Verdicts} from './verdict.js';

/** How one host fares under a fault when no stop rule acts. */
export type Solo = {
	/** From the start of the run, on the root that the probe was given. */
	readonly trace: Trace | undefined;
	/** Present if the fault reaches no other host, so that this is the whole story. */
	readonly verdict?: Verdict;
};

export type ProbeTools = {
	readonly healthy: Timeline;
	readonly ties: HostDependencies;
	readonly standard: Standard;
	readonly verdicts: Verdicts;
	readonly root: Trace;
};

function verdictsByHost(
	timeline: Timeline,
	{standard, verdicts}: ProbeTools,
): (host: Host) => Verdict {
	const harmsByHost = new Map<Host, Harm[]>();
	for (const harm of harmsIn(timeline, {known: standard.known, isIsolated: true})) {
		for (const host of harm.hosts) {
			cached(harmsByHost, host, (): Harm[] => []).push(harm);
		}
	}

	return host => verdicts.of(harmsByHost.get(host) ?? [], () => 1);
}

/**
Tries one fault on many hosts in a single run, with the stop rules held off. Hosts that no step ties together cannot tell
that the others have the fault too, so each fares as it would alone. Gives nothing if the run turns out to tie them.
*/
export function probe(group: readonly Trials[], tools: ProbeTools): Map<Host, Solo> | undefined {
	const {healthy, ties, root} = tools;
	// Where hosts do not go in step, a fault can act as soon as any host of the batch starts its task.
	const earliest = (step: Step) =>
		step.batch.play.strategy === 'linear' ? step : healthy.steps[step.batch.firstStep]!;
	const faultedAt = new Map<Host, Step>(
		group.flatMap(({step, hosts}) =>
			hosts
				.filter(host => !ties.isSingledOut(host, earliest(step)))
				.map(host => [host, earliest(step)]),
		),
	);
	if (faultedAt.size < 2) {
		return undefined;
	}

	const fault = faultOf(group[0]!, [...faultedAt.keys()].map(({name}) => name).join(','));
	const timeline = healthy.withFaults([...healthy.setup.faults, fault]);
	const stoppers = simulationOf(timeline).isolateHosts();
	timeline.finish();

	const firedAt = timeline.steps.filter(({fired}) => fired.includes(fault));
	const firedIn = new Map(firedAt.toReversed().map(step => [step.batch.index, step.index]));
	const isFaulted = (host: Host, step: Step) =>
		step.index >= (firedIn.get(faultedAt.get(host)?.batch.index ?? -1) ?? Infinity);
	const later = timeline.steps.slice(firedAt[0]?.index ?? Infinity);
	if (timeline.ending!.stop ?? ties.singleOut(later, isFaulted)) {
		return undefined;
	}

	const traces = tracesThrough(timeline.steps, root, 'task', host => faultedAt.has(host));
	const verdictOf = ties.couple(later) ? undefined : verdictsByHost(timeline, tools);
	return new Map(
		[...faultedAt].map(([host, step]) => [
			host,
			{
				trace: traces[host.id],
				verdict: stoppers.has(host) || ties.areCoupled(step) ? undefined : verdictOf?.(host),
			},
		]),
	);
}
