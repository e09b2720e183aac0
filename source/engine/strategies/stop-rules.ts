// What any_errors_fatal and max_fail_percentage have in common: whom they count, and whom they
// fail.
import type {Host} from '../../project/project.js';
import type {BatchState} from '../batch/batch-state.js';
import {markFailed} from '../batch/failure.js';
import {standsFailed, type Runner} from '../batch/runner.js';
import type {Slot} from '../play/slot.js';
import type {Outcome} from '../steps.js';

/** A task that the linear strategy has just run. `present` were reachable when it started. */
export type FinishedTask = {
	readonly slot: Slot;
	readonly present: readonly Runner[];
	readonly hosts: readonly Host[];
	readonly outcomes: readonly Outcome[];
	readonly ranOnce: boolean;
	readonly isVerb: boolean;
};

export const hostsThat = ({hosts, outcomes}: FinishedTask, status: Outcome['status']) =>
	hosts.filter((_host, index) => outcomes[index]!.status === status);

/**
 * The hosts that an older release sees as failed after a task. It asks where each host stands, not
 * what the task did: a host in a rescue or an always has not failed, and one that failed earlier
 * and is waiting for its always has.
 */
function standingFailed(finished: FinishedTask, batch: BatchState): Host[] {
	const {present, hosts, isVerb, ranOnce} = finished;
	const failed = new Set(hostsThat(finished, 'failed'));
	const ran = new Set(hosts);
	// A task that runs once for all ends the round before later hosts are looked at.
	const seen = ranOnce
		? present.slice(0, present.findIndex(({host}) => host === hosts.at(-1)) + 1)
		: present;
	const isLookedAt = (runner: Runner) =>
		ran.has(runner.host) ? isVerb || failed.has(runner.host) : batch.upcoming(runner) !== undefined;
	return seen.filter(runner => standsFailed(runner) && isLookedAt(runner)).map(({host}) => host);
}

export const failedHosts = (finished: FinishedTask, batch: BatchState) =>
	batch.release.has('fatalSparesRecovery')
		? standingFailed(finished, batch)
		: hostsThat(finished, 'failed');

export function allButFailed(finished: FinishedTask, batch: BatchState): Runner[] {
	const failed = new Set(failedHosts(finished, batch));
	return finished.present.filter(({host}) => !failed.has(host));
}

/** The hosts to which nothing had happened before a stop rule struck them. */
export function healthyAmong(
	runners: readonly Runner[],
	{ranOnce}: FinishedTask,
	batch: BatchState,
) {
	const isLost = ({host, isUnreachable, isLeaving}: Runner) =>
		isUnreachable || isLeaving || batch.counted.has(host) || batch.world.failed.has(host);
	// Under run_once, sharing the result has failed them already.
	return runners.filter(runner => !isLost(runner) && (ranOnce || !runner.cursor.hasFailed));
}

/** A stop rule counts each host that it fails, even one that has a rescue. */
export function failAndCount(runners: readonly Runner[], batch: BatchState): void {
	for (const runner of runners) {
		batch.counted.add(runner.host);
		markFailed(runner, batch);
	}
}
