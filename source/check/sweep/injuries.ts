import {cached} from '../../base/cached.js';
import type {Position} from '../../base/position.js';
import {
	isTruthyAsWritten,
	settingOf,
	type Batch,
	type Decision,
	type Step,
	type Stop,
} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {isTrouble, type HostFailure} from '../../timeline/event-index.js';
import type {Stranding} from '../../timeline/state-log.js';
import type {Moment} from '../../timeline/moment.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {FindingKind} from './harms.js';

type EndVerb = 'end_host' | 'end_batch' | 'end_play' | 'end_role';

/** The way in which a harm comes about. Each has its own fix. */
export type Reason =
	| 'any_errors_fatal'
	| 'max_fail_percentage'
	| 'run_once'
	| EndVerb
	| 'diverted'
	| 'signal'
	| 'error'
	| 'batch-lost'
	| 'no-return'
	| 'return-skipped'
	| 'return-failed'
	| 'return-differs'
	| 'return-is-handler'
	| 'cut-short'
	| 'delegate'
	| 'fatal-unreachable'
	| 'fatal-always'
	| 'budget-unreachable'
	| 'budget-always'
	| 'strategy'
	| 'returned'
	| 'after-return'
	| 'after-start'
	| 'before-drain'
	| 'not-drained'
	| 'host-guard'
	| 'fleet-guard'
	| 'too-few'
	| 'untouched'
	| 'unforced'
	| 'forced';

/** A harm to one host, or to the fleet. `at` is the line to mend, and `step` is where it came about. */
export type Injury = {
	readonly kind: FindingKind;
	readonly reason: Reason;
	readonly at?: Position;
	readonly step?: Step;
	readonly host?: Host;
	readonly guard?: string;
};

export type Origin = Pick<Injury, 'reason' | 'at'>;

function originOf(decision: Decision | Stop): Origin {
	switch (decision.rule) {
		case 'stop': {
			return originOf(decision.cause);
		}

		case 'fatal': {
			return {reason: decision.keyword, at: decision.at};
		}

		case 'budget': {
			return {reason: 'max_fail_percentage', at: decision.at};
		}

		case 'meta': {
			return {reason: decision.verb as EndVerb, at: decision.fault ? undefined : decision.at};
		}

		case 'diverted': {
			return {reason: 'diverted', at: decision.block.at};
		}

		case 'handler-lost': {
			return {reason: 'return-is-handler', at: decision.handler.at};
		}

		case 'error': {
			return {reason: 'error', at: decision.error.at};
		}

		case 'signal': {
			return {reason: 'signal'};
		}

		default: {
			return {reason: decision.rule === 'batch-tally' ? 'batch-lost' : 'cut-short'};
		}
	}
}

function originOfLoss({obstacle, step}: Stranding): Origin {
	if (obstacle.kind === 'decision') {
		return originOf(obstacle.decision);
	}

	if (obstacle.kind === 'attempt') {
		const reason =
			isTrouble(obstacle.outcome) || obstacle.outcome.fault
				? 'return-failed'
				: obstacle.outcome.status === 'skipped'
					? 'return-skipped'
					: 'return-differs';
		return {reason, at: step.task.at};
	}

	return obstacle.kind === 'drained'
		? {reason: 'no-return', at: step.task.at}
		: {reason: 'cut-short'};
}

export const stranded = (end: Moment): Injury[] =>
	end.hostsIn('stranded').map(host => {
		const loss = end.strandingOf(host)!;
		const {reason, at} = originOfLoss(loss);
		return {
			kind: 'stranded',
			reason,
			at,
			step: loss.step,
			host,
		};
	});

/** `fellows` are the mishaps of the batch that count together. One unreachable host among them is enough to upset the count. */
function overrun({host, step}: HostFailure, fellows: readonly HostFailure[]): Injury[] {
	const {play} = step.batch;
	const fatal = settingOf('any_errors_fatal', step.task, play);
	const isFatal = fatal ? isTruthyAsWritten(fatal.value) : play.anyErrorsFatal;
	if (
		!isFatal &&
		fellows.length / step.batch.hosts.length <= (play.maxFailPercentage ?? Infinity) / 100
	) {
		return [];
	}

	const loophole =
		`${isFatal ? 'fatal' : 'budget'}-${fellows.some(({outcome}) => outcome.status === 'unreachable') ? 'unreachable' : 'always'}` as const;
	const at = (isFatal ? fatal : play.keywords.max_fail_percentage)?.at;
	return [
		{
			kind: 'runaway',
			reason: play.strategy === 'linear' ? loophole : 'strategy',
			at,
			step,
			host,
		},
	];
}

/** A batch that only starts in order to stop the run does not count. */
function goesOnAfter(
	{source: {batches, steps, ending}}: Timeline,
	{index, play, hosts}: Batch,
): boolean {
	const next = batches[index + 1];
	if (next?.play.index !== play.index) {
		return play.strategy !== 'linear' && hosts.length > 1;
	}

	return (
		!ending!.stop ||
		next !== batches.at(-1) ||
		steps
			.slice(next.firstStep)
			.some(({outcomes}) => outcomes.some(({status}) => status === 'changed'))
	);
}

/** Trouble that a stop policy covers, after which the rollout went on all the same. */
export function runaway(timeline: Timeline, isIsolated: boolean): Injury[] {
	const byBatch = new Map<number, HostFailure[]>();
	for (const mishap of [...timeline.events.hostFailures.values()].flatMap(mishaps =>
		mishaps.slice(0, 1),
	)) {
		cached(byBatch, mishap.step.batch.index, (): HostFailure[] => []).push(mishap);
	}

	return [...byBatch.values()].flatMap(mishaps => {
		const {batch} = mishaps[0]!.step;
		return goesOnAfter(timeline, batch)
			? mishaps.flatMap(mishap => overrun(mishap, isIsolated ? [mishap] : mishaps))
			: [];
	});
}

export const guardsOff = (end: Moment): Injury[] =>
	end.guardsOff().flatMap(({name: guard, isFleetWide, hosts}): Injury[] =>
		isFleetWide
			? [{kind: 'guard-off', reason: 'fleet-guard', guard}]
			: hosts.map(host => ({
					kind: 'guard-off',
					reason: 'host-guard',
					guard,
					host,
				})),
	);

/** A play's lost handlers have one fix, and so one cause. A host that is down could run none however the playbook were written. */
export function lostHandlers(end: Moment): Injury[] {
	const byPlay = new Map<Position, Map<Host, Injury>>();
	for (const {step, decision} of end.timeline.events.decisions) {
		const {
			play: {at},
			forceHandlers,
		} = step.batch.play;
		for (const host of decision.rule === 'handler-lost'
			? decision.hosts.filter(host => !end.isDown(host))
			: []) {
			cached(byPlay, at, () => new Map<Host, Injury>()).set(host, {
				kind: 'lost-handler',
				reason: forceHandlers ? 'forced' : 'unforced',
				at,
				step,
				host,
			});
		}
	}

	return [...byPlay.values()].flatMap(injuries => [...injuries.values()]);
}

export function silentStop(end: Moment): Injury[] {
	const {events, ending} = end.timeline;
	return end.hostsIn('pending').map(host => {
		const cut = events.cutsOf(host).at(-1) ?? events.endedPlay;
		const decision = cut?.decision ?? ending!.stop;
		const {reason, at}: Origin = decision ? originOf(decision) : {reason: 'untouched'};
		return {
			kind: 'silent-stop',
			reason,
			at,
			step: cut?.step,
			host,
		};
	});
}

export function capacity(timeline: Timeline, minServing: number): Injury[] {
	const series = minServing > 0 ? timeline.capacity() : [];
	let lowest = 0;
	for (const [position, serving] of series.entries()) {
		lowest = serving < series[lowest]! ? position : lowest;
	}

	if ((series[lowest] ?? Infinity) >= minServing) {
		return [];
	}

	const moment = timeline.at(lowest);
	const isMissing = (host: Host) =>
		!moment.isServing(host) ||
		moment.isDown(host) ||
		['failed', 'unreachable'].includes(moment.stateOf(host));
	return timeline.fleet
		.filter(host => isMissing(host))
		.map(host => ({
			kind: 'capacity',
			reason: 'too-few',
			step: moment.step,
			host,
		}));
}
