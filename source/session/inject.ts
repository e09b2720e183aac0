import {faultStatuses} from '../timeline/fault-status.js';
import type {Moment} from '../timeline/moment.js';
import {describeFault} from '../explain/inputs.js';
import {listHosts} from '../explain/words.js';
import {faultKey, triggerOf, type Fault, type MetaVerb} from '../engine/index.js';
import type {Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import {aim} from './aim.js';
import {change} from './changes.js';
import {patternOf, targetsOf} from './selection.js';
import {momentOf, withError, type Session, type Update} from './session.js';

/** A fault without its host and task. */
export type FaultChoice =
	| {readonly kind: 'fail' | 'unreachable' | 'reachable' | 'interrupt' | 'kill'}
	| {readonly kind: 'meta'; readonly verb: MetaVerb}
	| {readonly kind: 'slow'; readonly seconds: number};

/** Some hosts, and the pattern that they were chosen by, if any. */
export type Targets = {readonly hosts: readonly Host[]; readonly pattern?: string};

/** A task, or else the next one, from a position on, or else from here. */
export type When = {readonly task?: Task; readonly from?: number};

/** Whether it acts on a whole batch or more, so that any host of the batch can carry it. */
export function isBatchWide(mishap: FaultChoice): boolean {
	return mishap.kind === 'meta'
		? !['end_host', 'end_role'].includes(mishap.verb)
		: ['interrupt', 'kill'].includes(mishap.kind);
}

export const armedFaults = (moment: Moment): Fault[] =>
	faultStatuses(moment)
		.filter(({status}) => status === 'armed')
		.map(({fault}) => fault);

export const runIsOver: Update = session =>
	withError(session, 'The run is over. To inject a fault, step back with p or start again with g.');

const describeAll = (faults: readonly Fault[]) =>
	faults.length <= 2
		? faults.map(fault => describeFault(fault)).join('; ')
		: `${faults.length} faults`;

export function removeFaults(session: Session, removed: readonly Fault[]): Session {
	const faults = session.timeline.setup.faults.filter(fault => !removed.includes(fault));
	return change(session, {faults}, `Removed: ${describeAll(removed)}`);
}

function nothingToAimAt(session: Session, {kind}: FaultChoice, hosts: readonly Host[]): Session {
	if (hosts.length === 0) {
		return withError(session, 'No host is selected.');
	}

	const isDelegate = kind === 'fail' && hosts.some(host => !momentOf(session).isInFleet(host));
	const advice = isDelegate ? ' u takes a delegate down.' : '';
	return withError(session, `This run has no task left for ${listHosts(hosts)}.${advice}`);
}

/** Arms a fault on each target. */
export function inject(
	session: Session,
	mishap: FaultChoice,
	{hosts, pattern}: Targets,
	{task, from = session.position}: When = {},
): Session {
	const {timeline} = session;
	if (momentOf(session).isEnd) {
		return runIsOver(session);
	}

	const aims = aim(timeline, from, {hosts, task, trigger: triggerOf(mishap)});
	if (aims.length === 0) {
		return nothingToAimAt(session, mishap, hosts);
	}

	const known = new Set(timeline.setup.faults.map(fault => faultKey(fault)));
	const faults = aims
		.map((each): Fault => ({
			...mishap,
			host: pattern && aims.length === 1 ? pattern : patternOf(each.hosts),
			task: each.reference,
		}))
		.filter(fault => !known.has(faultKey(fault)));
	return faults.length === 0
		? withError(session, 'That fault is armed already. z undoes it, and I lists every fault.')
		: change(
				session,
				{faults: [...timeline.setup.faults, ...faults]},
				`Armed: ${describeAll(faults)}`,
			);
}

export const failTargets: Update = session =>
	inject(session, {kind: 'fail'}, {hosts: targetsOf(session)});

export function toggleReachable(session: Session): Session {
	const moment = momentOf(session);
	const hosts = targetsOf(session);
	const kind = hosts.every(host => moment.isDown(host)) ? 'reachable' : 'unreachable';
	const names = new Set(hosts.map(({name}) => name));
	const armed = faultStatuses(moment)
		.filter(
			({fault, status}) =>
				status !== 'fired' &&
				fault.kind === kind &&
				fault.host.split(',').every(name => names.has(name)),
		)
		.map(({fault}) => fault);
	return armed.length > 0 ? removeFaults(session, armed) : inject(session, {kind}, {hosts});
}

/** A host that runs the next task: the selected one if it does. */
function carrierOf(session: Session): Host[] {
	const {next} = momentOf(session);
	const hosts = next?.hosts.length ? next.hosts : (next?.batch.hosts ?? []);
	return session.selected && hosts.includes(session.selected)
		? [session.selected]
		: hosts.slice(0, 1);
}

export function injectNow(session: Session, mishap: FaultChoice): Session {
	return inject(session, mishap, {
		hosts: isBatchWide(mishap) ? carrierOf(session) : targetsOf(session),
	});
}

export const clearErrors: Update = session =>
	injectNow(session, {kind: 'meta', verb: 'clear_host_errors'});
