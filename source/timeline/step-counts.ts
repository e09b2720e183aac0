import {cached} from '../base/cached.js';
import type {Decision, Outcome, Status, Step} from '../engine/index.js';
import type {Host} from '../project/project.js';
import type {Moment} from './moment.js';

export const statuses = [
	'ok',
	'changed',
	'skipped',
	'failed',
	'unreachable',
] as const satisfies readonly Status[];

export function countStatuses({outcomes}: Pick<Step, 'outcomes'>): Record<Status, number> {
	const counts = {
		ok: 0,
		changed: 0,
		skipped: 0,
		failed: 0,
		unreachable: 0,
	};
	for (const {status} of outcomes) {
		counts[status]++;
	}

	return counts;
}

const places = new WeakMap<readonly Host[], ReadonlyMap<Host, number>>();

/** Like indexOf, but quick to ask of a long list again and again. */
export function placeIn(hosts: readonly Host[], host: Host): number {
	if (hosts.length < 64) {
		return hosts.indexOf(host);
	}

	return (
		cached(places, hosts, () => new Map(hosts.map((each, index) => [each, index]))).get(host) ?? -1
	);
}

export const outcomeOf = (step: Step, host: Host): Outcome | undefined =>
	step.outcomes[placeIn(step.hosts, host)];

export const hostsThatRan = ({hosts, outcomes}: Step): Host[] =>
	hosts.filter((_, index) => outcomes[index]!.status !== 'skipped');

/**
 * max_fail_percentage in the current batch. `allowed` is how many hosts may fail without tripping
 * it.
 */
export type Budget = {
	readonly failed: number;
	readonly size: number;
	readonly limit: number;
	readonly allowed: number;
	readonly exceeded: boolean;
};

export function budgetAt({batch, position, timeline}: Moment): Budget | undefined {
	const limit = batch?.play.maxFailPercentage;
	if (!batch || limit === undefined || batch.play.strategy !== 'linear') {
		return undefined;
	}

	const isCount = (decision: Decision) =>
		decision.rule === 'budget' ||
		(decision.rule === 'meta' && decision.verb === 'clear_host_errors');
	const latest = timeline.events.decisions.findLast(
		({step, decision}) =>
			step.index < position && (isCount(decision) || step.index < batch.firstStep),
	);
	const tested =
		latest && latest.step.index >= batch.firstStep && latest.decision.rule === 'budget'
			? latest.decision
			: undefined;
	const size = tested?.size ?? batch.hosts.length;
	return {
		failed: tested?.failed ?? 0,
		size,
		limit,
		allowed: Math.max(0, Math.min(size, Math.floor((size * limit) / 100))),
		exceeded: tested?.exceeded ?? false,
	};
}
