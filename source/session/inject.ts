import {isRunning} from '../timeline/step-source.js';
import {faultStatuses} from '../timeline/fault-status.js';
import type {Moment} from '../timeline/moment.js';
import {describeFault} from '../explain/inputs.js';
import {listHosts} from '../explain/words.js';
import {faultKey, triggerOf, type Fault, type MetaVerb} from '../engine/index.js';
import type {Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import {printable} from '../base/printable.js';
import {ownName} from '../project/tasks/as-written.js';
import {placeFault} from './fault-placement.js';
import {changeSetup} from './change-setup.js';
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
export function isBatchWide(choice: FaultChoice): boolean {
	return choice.kind === 'meta'
		? !['end_host', 'end_role'].includes(choice.verb)
		: ['interrupt', 'kill'].includes(choice.kind);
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
	return changeSetup(
		session,
		{faults},
		`Removed: ${describeAll(removed)}`,
		`Undone. Armed again: ${describeAll(removed)}`,
	);
}

function noTaskLeft(session: Session, {kind}: FaultChoice, hosts: readonly Host[]): Session {
	if (hosts.length === 0) {
		return withError(session, 'No host is selected.');
	}

	const isDelegate = kind === 'fail' && hosts.some(host => !momentOf(session).isInFleet(host));
	const advice = isDelegate ? ' Press u to take a delegate down.' : '';
	return withError(session, `This run has no task left for ${listHosts(hosts)}.${advice}`);
}

/** Arms a fault on each target. */
export function inject(
	session: Session,
	choice: FaultChoice,
	{hosts, pattern}: Targets,
	{task, from = session.position}: When = {},
): Session {
	const {timeline} = session;
	if (momentOf(session).isEnd) {
		return runIsOver(session);
	}

	// What lies ahead of a real run that is under way is known only to its simulation.
	const ahead = isRunning(timeline) ? timeline.withFaults(timeline.setup.faults) : timeline;
	const placements = placeFault(ahead, from, {hosts, task, trigger: triggerOf(choice)});
	if (placements.length === 0) {
		return noTaskLeft(session, choice, hosts);
	}

	const outsideRole = placements.find(({task}) => task.role === undefined);
	if (choice.kind === 'meta' && choice.verb === 'end_role' && outsideRole) {
		const name = printable(ownName(outsideRole.task));
		return withError(session, `end_role only works inside a role, and "${name}" is not in one.`);
	}

	const known = new Set(timeline.setup.faults.map(fault => faultKey(fault)));
	const faults = placements
		.map((each): Fault => ({
			...choice,
			host: pattern && placements.length === 1 ? pattern : patternOf(each.hosts),
			task: each.reference,
		}))
		.filter(fault => !known.has(faultKey(fault)));
	return faults.length === 0
		? withError(session, 'That fault is already armed. Press I to see or remove it.')
		: changeSetup(
				session,
				{faults: [...timeline.setup.faults, ...faults]},
				`Armed: ${describeAll(faults)}`,
				`Undone. No longer armed: ${describeAll(faults)}`,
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

export function injectNow(session: Session, choice: FaultChoice): Session {
	return inject(session, choice, {
		hosts: isBatchWide(choice) ? carrierOf(session) : targetsOf(session),
	});
}

export const clearErrors: Update = session =>
	injectNow(session, {kind: 'meta', verb: 'clear_host_errors'});
