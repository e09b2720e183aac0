import {exitCodes} from '../base/input-error.js';
import type {Ending, Recap, Stop} from '../engine/index.js';
import type {Host, Inventory} from '../project/project.js';
import {maskAssignments} from '../secrets/free-text.js';
import type {LoggedRun} from './log/logged-run.js';

/** How a run stopped, where all that is known is that its log has no recap. */
export function loggedStop({ending}: LoggedRun, isLive: boolean): Stop | undefined {
	if (ending.kind === 'recap') {
		return undefined;
	}

	if (isLive && ending.kind !== 'interrupted') {
		return {rule: 'logged', how: 'running'};
	}

	const message = ending.kind === 'error' ? maskAssignments(ending.message) : undefined;
	return {rule: 'logged', how: ending.kind, message};
}

/** No log holds the exit code. This is the one that its last lines suggest. */
export function loggedEnding({recap, ending}: LoggedRun, stop: Stop | undefined): Ending {
	const has = (counter: keyof Recap) => [...(recap?.values() ?? [])].some(row => row[counter] > 0);
	const afterRecap = has('failed') ? exitCodes.hostsFailed : exitCodes.ok;
	const exitCode = {
		recap: has('unreachable') ? exitCodes.hostsUnreachable : afterRecap,
		interrupted: exitCodes.interrupted,
		error: exitCodes.error,
		cut: exitCodes.killed,
	}[ending.kind];
	return {exitCode, stop, isExitCodeUnknown: true};
}

/** The recap as Ansible printed it, for the hosts of a project. */
export const loggedRecap = (
	{recap}: LoggedRun,
	inventory: Inventory,
): Map<Host, Recap> | undefined =>
	recap && new Map([...recap].map(([{name}, row]) => [inventory.host(name), row]));
