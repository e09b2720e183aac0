import type {Position} from '../../base/position.js';
import type {Decision, Stop} from '../../engine/index.js';
import {stopClause} from '../../explain/stops.js';
import {cutClause} from '../../explain/strandings.js';
import {hostsDo} from '../../explain/words.js';
import type {Host} from '../../project/project.js';
import type {Incident} from '../finding-rule.js';
import {hasDroppedOut} from './host-failures.js';

type EndVerb = 'end_host' | 'end_batch' | 'end_play' | 'end_role';

/** The ways in which a run can end early for a host that has not failed. */
export type EarlyEnd =
	| 'any_errors_fatal'
	| 'max_fail_percentage'
	| 'run_once'
	| EndVerb
	| 'diverted'
	| 'signal'
	| 'error'
	| 'batch-lost'
	| 'return-is-handler'
	| 'cut-short';

/** Which kind of early end a decision is, and the line that caused it. */
export function earlyEndOf(decision: Decision | Stop): {reason: EarlyEnd; at?: Position} {
	switch (decision.rule) {
		case 'stop': {
			return earlyEndOf(decision.cause);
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

/** Opens an explanation, as in "h02 is". The host that the premise has just named is "it". */
export function openWith(
	{example}: Pick<Incident, 'example'>,
	hosts: readonly Host[],
	one: string,
	many: string,
): string {
	const namesOneHost = example?.trials.kind === 'fail' || example?.trials.kind === 'unreachable';
	const isJustNamed = namesOneHost && hosts.length === 1 && hosts[0] === example.host;
	return isJustNamed ? `it ${one}` : hostsDo(hosts, one, many);
}

/** Why the run did no more for the hosts of a harm, as a clause. */
export function earlyEndClause(incident: Incident): string | undefined {
	const {run, end, harm} = incident;
	const healthy = harm.hosts.find(host => !hasDroppedOut(end, host));
	if (!healthy && harm.hosts.length > 0) {
		return `${openWith(incident, harm.hosts, 'drops', 'drop')} out of the run`;
	}

	const {stop} = run.ending!;
	if (stop) {
		return stopClause(stop);
	}

	const cut = (healthy && run.events.cutsOf(healthy).at(-1)) ?? run.events.endedPlay;
	return cut && cutClause(cut.decision, cut.step, healthy ?? cut.decision.hosts[0]!);
}
