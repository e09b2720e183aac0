import type {Step} from '../../engine/index.js';
import {listHosts} from '../../explain/words.js';
import type {Host} from '../../project/project.js';
import type {HostFailure} from '../../timeline/event-index.js';
import type {Moment} from '../../timeline/moment.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';

export const hasDroppedOut = (end: Moment, host: Host): boolean =>
	['failed', 'unreachable'].includes(end.stateOf(host));

/** The hosts of the fleet that end unreachable or failed. */
export const droppedOut = (end: Moment): Host[] => [
	...end.hostsIn('unreachable'),
	...end.hostsIn('failed'),
];

/** Such as "h01 dropped out of the run, but is still in service." */
export function describeDroppedOut(hosts: readonly Host[], link: string, state: string): string {
	const verb = hosts.length === 1 ? 'is' : 'are';
	return `${listHosts(hosts)} dropped out of the run, ${link} ${verb} still ${state}.`;
}

/** The last failure of each host that ends failed or unreachable, in the fleet or not. */
export const finalFailures = (end: Moment): HostFailure[] =>
	[...end.timeline.events.hostFailures].flatMap(([host, failures]) =>
		hasDroppedOut(end, host) ? failures.slice(-1) : [],
	);

/** The first failure that no fault caused, and that makes the run end badly. */
export function ownFailureOf(run: Timeline): HostFailure | undefined {
	const end = run.at(Infinity);
	const failures = run.ending!.exitCode === 0 ? [] : [...run.events.hostFailures.values()].flat();
	return failures.find(({outcome, host}) => !outcome.fault && end.stateOf(host) === 'failed');
}

/** Whether the step changed the host itself, and not a delegate or the host's place in a pool. */
export function changesHost(step: Step, host: Host): boolean {
	const outcome = outcomeOf(step, host);
	if (!outcome || outcome.effects) {
		return false;
	}

	const isChange = outcome.status === 'changed' || outcome.changed === true;
	return isChange && (outcome.delegates?.includes(host) ?? true);
}
