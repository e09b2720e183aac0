import {cached} from '../../base/cached.js';
import type {Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {simulationOf, type Timeline} from '../../timeline/timeline.js';
import type {Harm} from '../finding-rule.js';
import {detectHarms, mergeByCause, type Baseline} from '../harms.js';
import type {HarmCounter, HarmCounts} from './harm-counts.js';
import type {HostDependencies} from './host-dependencies.js';
import {hostRules} from './scopes.js';
import {type Trace, tracesThrough} from './traces.js';
import {faultOf, type Trials} from './trials.js';

/** How one host fares under a fault when no stop rule acts. */
export type ProbeResult = {
	/** From the start of the run, on the root that the probe was given. */
	readonly trace: Trace | undefined;
	/** Those of host scope. Present only if the fault reaches no other host. */
	readonly harms?: HarmCounts;
};

export type ProbeTools = {
	readonly healthy: Timeline;
	readonly dependencies: HostDependencies;
	readonly baseline: Baseline;
	readonly counter: HarmCounter;
	readonly root: Trace;
};

function harmsByHost(run: Timeline, tools: ProbeTools): (host: Host) => HarmCounts {
	const {healthy, baseline, counter} = tools;
	const byHost = new Map<Host, Harm[]>();
	for (const harm of detectHarms(run, {...baseline, isolatedFrom: healthy}, hostRules)) {
		for (const host of harm.hosts) {
			cached(byHost, host, (): Harm[] => []).push(harm);
		}
	}

	return host => counter.count(mergeByCause(byHost.get(host) ?? []), () => 1);
}

/**
 * Tries one fault on many hosts in a single run, with the stop rules held off. Hosts that no step
 * ties together cannot tell that the others have the fault too, so each fares as it would alone.
 * Gives no results if the run turns out to tie them.
 */
export function probe(group: readonly Trials[], tools: ProbeTools): Map<Host, ProbeResult> {
	const {healthy, dependencies, root} = tools;
	// Where hosts do not go in step, a fault can act once any host of the batch starts its task.
	const earliest = (step: Step) =>
		step.batch.play.strategy === 'linear' ? step : healthy.steps[step.batch.firstStep]!;
	const faultedAt = new Map<Host, Step>(
		group.flatMap(({step, hosts}) =>
			hosts
				.filter(host => !dependencies.isSingledOut(host, earliest(step)))
				.map(host => [host, earliest(step)]),
		),
	);
	if (faultedAt.size < 2) {
		return new Map();
	}

	const fault = faultOf(group[0]!, [...faultedAt.keys()].map(({name}) => name).join(','));
	const run = healthy.withFaults([...healthy.setup.faults, fault]);
	const stoppers = simulationOf(run).isolateHosts();
	run.finish();

	const firedAt = run.steps.filter(({fired}) => fired.includes(fault));
	const firedIn = new Map(firedAt.toReversed().map(step => [step.batch.index, step.index]));
	const isFaulted = (host: Host, step: Step) =>
		step.index >= (firedIn.get(faultedAt.get(host)?.batch.index ?? -1) ?? Infinity);
	const later = run.steps.slice(firedAt[0]?.index ?? Infinity);
	if (run.ending!.stop ?? dependencies.singleOut(later, isFaulted)) {
		return new Map();
	}

	const traces = tracesThrough(run.steps, root, 'task', host => faultedAt.has(host));
	const harmsOf = dependencies.couple(later) ? undefined : harmsByHost(run, tools);
	return new Map(
		[...faultedAt].map(([host, step]) => {
			const reachesOthers = stoppers.has(host) || dependencies.areCoupled(step);
			return [host, {trace: traces[host.id], harms: reachesOthers ? undefined : harmsOf?.(host)}];
		}),
	);
}
