import {cached} from '../../base/cached.js';
import {formatPosition, type Position} from '../../base/position.js';
import type {Decision, Step} from '../../engine/steps.js';
import {isTruthyAsWritten, settingOf} from '../../engine/task/keywords.js';
import type {Host} from '../../project/project.js';
import type {Mishap} from '../chronicle.js';
import type {Moment} from '../moment.js';
import {placeOf} from '../outline.js';
import {outcomeOf} from '../tallies.js';
import type {Timeline} from '../timeline.js';

/** Worst first. */
export const findingKinds = ['stranded', 'left-out', 'runaway', 'failed-serving', 'guard-off', 'capacity', 'silent-stop', 'lost-handler'] as const;
export type FindingKind = typeof findingKinds[number];

/** What is wrong at the end of one run. Harms of one kind and cause make one finding. */
export type Harm = {readonly kind: FindingKind; readonly cause: string; readonly hosts: readonly Host[]};

/** A harm to one host, or to the fleet. */
type Injury = {readonly kind: FindingKind; readonly cause: string; readonly host?: Host};

export type Standard = {
	/** What is wrong even without a fault. */
	readonly known: readonly Harm[];
	readonly minServing?: number;
	/** The run had its hosts isolated, so each is to be judged as if it were the only one in trouble. */
	readonly isIsolated?: boolean;
};

const placed = (rule: string, at?: Position) => at ? `${rule} ${formatPosition(at)}` : rule;

function causeOf(decision: Decision): string {
	switch (decision.rule) {
		case 'stop': {
			return 'hosts' in decision.cause ? causeOf(decision.cause) : decision.cause.rule;
		}

		case 'meta': {
			return placed(decision.verb, decision.fault ? undefined : decision.at);
		}

		case 'diverted': {
			return placed(decision.to, decision.block.at);
		}

		default: {
			return placed(decision.rule, 'at' in decision ? decision.at : undefined);
		}
	}
}

const stranded = (end: Moment): Injury[] => end.hostsIn('stranded').map(host => {
	const {setback, step} = end.lossOf(host)!;
	const cause = setback.kind === 'decision' ? causeOf(setback.decision) : placed(setback.kind, setback.kind === 'ended' ? undefined : step.task.at);
	return {kind: 'stranded', cause, host};
});

/** The last mishap of each host that ends failed or unreachable. */
const finalMishaps = (end: Moment): Mishap[] =>
	[...end.timeline.chronicle.mishaps].flatMap(([host, mishaps]) => ['failed', 'unreachable'].includes(end.stateOf(host)) ? mishaps.slice(-1) : []);

function leftOut(end: Moment, {host, step, outcome}: Mishap): Injury[] {
	const isReturn = end.timeline.pairs.of(step.task)?.direction === 'back';
	const isDelegates = outcome.delegates?.some(delegate => delegate !== host) && (outcome.status === 'unreachable' || isReturn);
	return isDelegates && !end.isServing(host) && !end.isDown(host) ? [{kind: 'left-out', cause: 'delegate', host}] : [];
}

function failedServing(end: Moment, {host, step: failedAt, outcome}: Mishap): Injury[] {
	const {timeline} = end;
	if (outcome.status !== 'failed' || !end.isServing(host) || !end.isInFleet(host) || !timeline.pairs.isRollout(failedAt.batch.play.play)) {
		return [];
	}

	const changes = timeline.stepsOf(failedAt.batch).filter(step => outcomeOf(step, host)?.status === 'changed' || (step === failedAt && outcome.changed));
	const servingRole = (step: Step) => outcomeOf(step, host)!.effects?.find(({affects}) => affects === 'serving')?.direction;
	const isGuard = (step: Step) => outcomeOf(step, host)!.effects !== undefined && !servingRole(step);
	const returned = changes.findLast(step => servingRole(step) === 'back');
	const cause = returned ? (returned.index > failedAt.index ? placed('returned', returned.task.at) : 'after-return') : 'not-drained';
	return changes.some(step => step.index <= failedAt.index && !isGuard(step)) ? [{kind: 'failed-serving', cause, host}] : [];
}

/** Trouble that a stop policy covers, after which the rollout went on all the same. */
function runaway(timeline: Timeline, {isIsolated}: Standard): Injury[] {
	const byBatch = new Map<number, Mishap[]>();
	for (const mishap of [...timeline.chronicle.mishaps.values()].flatMap(mishaps => mishaps.slice(0, 1))) {
		cached(byBatch, mishap.step.batch.index, (): Mishap[] => []).push(mishap);
	}

	return [...byBatch].flatMap(([index, mishaps]) => mishaps.flatMap(({host, step: {task, batch: {play, hosts}}, outcome}): Injury[] => {
		const fatal = settingOf('any_errors_fatal', task, play);
		const isFatal = fatal ? isTruthyAsWritten(fatal.value) : play.anyErrorsFatal;
		const isOverBudget = (isIsolated ? 1 : mishaps.length) / hosts.length > (play.maxFailPercentage ?? Infinity) / 100;
		const goesOn = timeline.simulation.batches[index + 1]?.play.index === play.index || (play.strategy !== 'linear' && hosts.length > 1);
		const policy = isFatal ? placed('fatal', fatal?.at) : placed('budget', play.keywords.max_fail_percentage?.at);
		return (isFatal || isOverBudget) && goesOn ? [{kind: 'runaway', cause: `${play.strategy === 'linear' ? outcome.status : 'strategy'} ${policy}`, host}] : [];
	}));
}

const guardsOff = (end: Moment): Injury[] =>
	end.guardsOff().flatMap(({name, isFleetWide, hosts}) => (isFleetWide ? [undefined] : hosts).map(host => ({kind: 'guard-off' as const, cause: name, host})));

/** A host that is down could run no handler however the playbook were written. */
const lostHandlers = (end: Moment): Injury[] => end.timeline.chronicle.rulings.flatMap(({decision}) => decision.rule === 'handler-lost'
	? decision.hosts.filter(host => !end.isDown(host)).map(host => ({kind: 'lost-handler' as const, cause: placeOf(decision.handler), host}))
	: []);

function silentStop(end: Moment, {isIsolated}: Standard): Injury[] {
	const isSilent = isIsolated ?? end.timeline.ending!.exitCode === 0;
	return isSilent ? end.hostsIn('pending').map(host => ({kind: 'silent-stop', cause: 'untouched', host})) : [];
}

function capacity(timeline: Timeline, {minServing = 0}: Standard): Injury[] {
	const series = minServing > 0 ? timeline.capacity() : [];
	const lowest = series.reduce((low, serving, position) => serving < series[low]! ? position : low, 0);
	if ((series[lowest] ?? Infinity) >= minServing) {
		return [];
	}

	const moment = timeline.at(lowest);
	const isMissing = (host: Host) => !moment.isServing(host) || moment.isDown(host) || ['failed', 'unreachable'].includes(moment.stateOf(host));
	return timeline.fleet.filter(host => isMissing(host)).map(host => ({kind: 'capacity', cause: 'too-few', host}));
}

function isKnown({kind, cause, host}: Injury, known: ReadonlyMap<Harm, ReadonlySet<Host>>): boolean {
	return [...known].some(([harm, hosts]) => harm.kind === kind
		&& (kind === 'capacity' || ((kind === 'stranded' || harm.cause === cause) && (!host || hosts.has(host)))));
}

/** Runs a timeline to its end, and says what is wrong there that the standard does not already know of. */
export function harmsIn(timeline: Timeline, standard: Standard): Harm[] {
	const end = timeline.at(Infinity);
	const known = new Map(standard.known.map(harm => [harm, new Set(harm.hosts)]));
	const injuries = [
		...stranded(end),
		...finalMishaps(end).flatMap(mishap => [...leftOut(end, mishap), ...failedServing(end, mishap)]),
		...runaway(timeline, standard),
		...guardsOff(end),
		...silentStop(end, standard),
		...lostHandlers(end),
		...capacity(timeline, standard),
	];
	const harms = new Map<string, Harm & {hosts: Host[]}>();
	for (const {kind, cause, host} of injuries.filter(injury => known.size === 0 || !isKnown(injury, known))) {
		cached(harms, `${kind} ${cause}`, () => ({kind, cause, hosts: []})).hosts.push(...host ? [host] : []);
	}

	return [...harms.values()];
}
