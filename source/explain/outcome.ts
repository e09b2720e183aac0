import {cached} from '../base/cached.js';
import {taskName} from '../project/tasks/as-written.js';
import type {Decision} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {assumptionsAt} from '../timeline/assumptions.js';
import type {Moment} from '../timeline/moment.js';
import {hostStates, type GuardOff, type StateCounts} from '../timeline/host-states.js';
import {placeIn} from '../timeline/step-counts.js';
import type {Timeline} from '../timeline/timeline.js';
import {explainWithoutStep, explainDecision} from './decisions.js';
import {describeTrouble} from './step.js';
import {stopSentence} from './stops.js';
import {
	count,
	describeBatch,
	formatNumber,
	hostsDo,
	joinSentences,
	listHosts,
	listNames,
	quote,
	say,
} from './words.js';

const describeStates = (counts: StateCounts): string =>
	hostStates
		.filter(state => counts[state] > 0)
		.map(state => `${formatNumber(counts[state])} ${state.replace('-', ' ')}`)
		.join(', ') || 'no host is in a rollout play';

export function describeOutcome(timeline: Timeline): string {
	const {counts, step} = timeline.at(Infinity);
	const {exitCode, stop} = timeline.ending!;
	const batch = step && describeBatch(step.batch);
	const where = step ? ` in ${batch ? `${batch} of ` : ''}${quote(step.batch.play.name)}` : '';
	return say(
		timeline,
		`The run ${stop ? `stopped${where}` : 'ended'} with exit code ${exitCode}: ${describeStates(counts)}.`,
	);
}

export function explainStop(timeline: Timeline): string | undefined {
	timeline.finish();
	const {stop} = timeline.ending!;
	if (!stop) {
		return undefined;
	}

	const ruled = timeline.events.decisions.find(({decision}) => decision === stop)?.step;
	const before = ruled ? timeline.steps.slice(ruled.batch.firstStep, ruled.index + 1) : [];
	const spark = before.findLast(step => describeTrouble(timeline, step).length > 0);
	return joinSentences([
		...(spark ? describeTrouble(timeline, spark) : []),
		say(timeline, stopSentence(stop, timeline.steps.at(-1))),
	]);
}

function isSurprise(decision: Decision): boolean {
	return (
		(decision.rule === 'budget' &&
			!decision.exceeded &&
			decision.failed + decision.deferred.length > 0) ||
		(decision.rule === 'batch-tally' && !decision.stops) ||
		(decision.rule === 'meta-declined' && decision.hosts.length > 1) ||
		decision.rule === 'keyword-ignored'
	);
}

/** Why the run went on, up to the moment, where one might expect a stop: the latest case of each kind. */
export function explainGoingOn({timeline, position}: Moment): string[] {
	const surprises = timeline.events.decisions.filter(
		({step, decision}) =>
			step.index < position &&
			isSurprise(decision) &&
			!step.decisions.some(({rule}) => rule === 'stop'),
	);
	const latest = new Map(
		surprises.map(ruling => [
			ruling.decision.rule === 'keyword-ignored' ? ruling.decision.keyword : ruling.decision.rule,
			ruling,
		]),
	);
	return [...latest.values()]
		.flatMap(({step, decision}) => explainDecision(decision, step) ?? [])
		.map(text => say(timeline, text));
}

export function describeGuard({name, isFleetWide, hosts}: GuardOff): string {
	if (name === 'alerts') {
		return `Alerts are still silenced${isFleetWide ? '' : ` on ${hosts.length > 4 ? count(hosts.length, 'host') : listHosts(hosts)}`}.`;
	}

	return `${name[0]!.toUpperCase()}${name.slice(1)} is still ${name.startsWith('Ceph') ? 'set' : 'off'}.`;
}

export type Hidden = {
	readonly kind:
		| 'stranded'
		| 'left-out'
		| 'failed-serving'
		| 'guard-off'
		| 'partial'
		| 'dropped'
		| 'lost-handler'
		| 'unreached'
		| 'play-not-started'
		| 'no-hosts';
	readonly hosts: readonly Host[];
	readonly text: string;
};

/** Healthy hosts that a stop rule counted as failed, and that a later play therefore left out. */
function droppedHosts(end: Moment): Host[] {
	const {events, steps} = end.timeline;
	const counted = events.decisions.filter(
		({decision}) => decision.rule === 'fatal' || decision.rule === 'budget',
	);
	const last = steps.at(-1)?.batch.play;
	const suspects = counted
		.flatMap(({step, decision}) => (step.batch.play === last ? [] : decision.hosts))
		.filter(host => placeIn(last!.hosts, host) >= 0);
	const present = new Set(
		suspects.length > 0
			? steps.filter(step => step.batch.play === last).flatMap(step => step.hosts)
			: [],
	);
	return [...new Set(suspects)].filter(
		host => !present.has(host) && end.stateOf(host) === 'in-service',
	);
}

function hiddenHosts(end: Moment): Hidden[] {
	const broken = [...end.hostsIn('unreachable'), ...end.hostsIn('failed')];
	const droppedOut = (hosts: Host[], link: string, state: string) =>
		`${listHosts(hosts)} dropped out of the run, ${link} ${hosts.length === 1 ? 'is' : 'are'} still ${state}.`;
	const lines: Array<[Hidden['kind'], Host[], (hosts: Host[]) => string]> = [
		[
			'stranded',
			end.hostsIn('stranded'),
			hosts => `${hostsDo(hosts, 'is', 'are')} stranded: healthy, but out of service.`,
		],
		[
			'left-out',
			broken.filter(host => !end.isServing(host)),
			hosts => droppedOut(hosts, 'and', 'out of service'),
		],
		[
			'failed-serving',
			broken.filter(host => end.isServing(host) && !end.isDown(host)),
			hosts => droppedOut(hosts, 'but', 'in service'),
		],
		[
			'dropped',
			droppedHosts(end),
			hosts =>
				`${listHosts(hosts)} failed nothing, but Ansible left ${hosts.length === 1 ? 'it' : 'them'} out of later plays.`,
		],
		[
			'partial',
			end.hostsIn('in-service').filter(host => end.progressOf(host) === 'partial'),
			hosts => `${hostsDo(hosts, 'serves', 'serve')} with only part of the rollout.`,
		],
		[
			'unreached',
			end.hostsIn('pending'),
			hosts => `${hostsDo(hosts, 'was', 'were')} never reached by the rollout.`,
		],
	];
	return lines
		.filter(([, hosts]) => hosts.length > 0)
		.map(([kind, hosts, tell]) => ({kind, hosts, text: tell(hosts)}));
}

function hiddenHandlers({timeline}: Moment): Hidden[] {
	const lost = new Map<string, Array<readonly Host[]>>();
	for (const {decision} of timeline.events.decisions) {
		if (decision.rule === 'handler-lost') {
			cached(lost, taskName(decision.handler), () => []).push(decision.hosts);
		}
	}

	return [...lost].map(([name, parts]) => {
		const hosts = [...new Set(parts.flat())];
		return {
			kind: 'lost-handler',
			hosts,
			text: `The handler ${quote(name)} was notified on ${listHosts(hosts)}, but never ran there.`,
		};
	});
}

function hiddenPlays(end: Moment): Hidden[] {
	const {source, events, plays, ending} = end.timeline;
	const unstarted = ending!.stop
		? plays.slice((source.plays.at(-1)?.index ?? -1) + 1).map(({name}) => name)
		: [];
	const names = listNames(unstarted);
	const empty = [...source.opening, ...events.decisions.map(({decision}) => decision)].filter(
		decision => decision.rule === 'no-hosts',
	);
	const skips =
		empty.length > 2
			? [
					`${count(empty.length, 'play')} are skipped for want of hosts: those on ${listNames([...new Set(empty.map(({pattern}) => pattern))])}.`,
				]
			: empty.map(decision => explainWithoutStep(decision));
	const guess = assumptionsAt(end).find(({assumption}) => assumption.kind === 'group');
	const doubt =
		guess &&
		`That may be for want of ${guess.assumption.unknown.subject}, which ${guess.at} builds a group from.`;
	return [
		...(unstarted.length > 0
			? [
					{
						kind: 'play-not-started',
						hosts: [],
						text: `The ${unstarted.length === 1 ? 'play' : 'plays'} ${names} never started.`,
					} as const,
				]
			: []),
		...skips.map(
			text => ({kind: 'no-hosts', hosts: [], text: joinSentences([text, doubt])}) as const,
		),
	];
}

/** What is true at the end that Ansible's recap does not say, worst first. */
export function whatRecapHides(timeline: Timeline): Hidden[] {
	const end = timeline.at(Infinity);
	const hosts = hiddenHosts(end);
	const isMild = ({kind}: Hidden) => kind === 'partial' || kind === 'unreached';
	return [
		...hosts.filter(line => !isMild(line)),
		...end
			.guardsOff()
			.map(guard => ({kind: 'guard-off', hosts: guard.hosts, text: describeGuard(guard)}) as const),
		...hiddenHandlers(end),
		...hosts.filter(line => isMild(line)),
		...hiddenPlays(end),
	].map(line => ({...line, text: say(timeline, line.text)}));
}
