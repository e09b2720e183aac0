import type {Host} from '../../project/project.js';
import type {StepDecisions} from '../batch/step-decisions.js';
import type {BatchState} from '../batch/batch-state.js';
import {markFailed, reportDiversion} from '../batch/failure.js';
import {nextHandlerIndex, standsFailed, type Runner} from '../batch/runner.js';
import type {Slot} from '../play/slot.js';
import type {Outcome} from '../steps.js';
import {isTruthyAsWritten, settingOf} from '../task/keywords.js';

/** A task that the linear strategy has just run. `present` were reachable when it started. */
export type FinishedTask = {
	readonly slot: Slot;
	readonly present: readonly Runner[];
	readonly hosts: readonly Host[];
	readonly outcomes: readonly Outcome[];
	readonly ranOnce: boolean;
	readonly isVerb: boolean;
};

const hostsThat = ({hosts, outcomes}: FinishedTask, status: Outcome['status']) =>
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

const failedHosts = (finished: FinishedTask, batch: BatchState) =>
	batch.release.has('fatalSparesRecovery')
		? standingFailed(finished, batch)
		: hostsThat(finished, 'failed');

function allButFailed(finished: FinishedTask, batch: BatchState): Runner[] {
	const failed = new Set(failedHosts(finished, batch));
	return finished.present.filter(({host}) => !failed.has(host));
}

/** The hosts whose next task is not one of a rescue or an always. */
const outsideRecovery = ({present}: FinishedTask) =>
	present.filter(runner => nextHandlerIndex(runner) >= 0 || !runner.cursor.next.isInRecovery);

/** The hosts to which nothing had happened before a stop rule struck them. */
function healthyAmong(runners: readonly Runner[], {ranOnce}: FinishedTask, batch: BatchState) {
	const isLost = ({host, isUnreachable, isLeaving}: Runner) =>
		isUnreachable || isLeaving || batch.counted.has(host) || batch.world.failed.has(host);
	// Under run_once, sharing the result has failed them already.
	return runners.filter(runner => !isLost(runner) && (ranOnce || !runner.cursor.hasFailed));
}

/** A stop rule counts each host that it fails, even one that has a rescue. */
function failAndCount(runners: readonly Runner[], batch: BatchState): void {
	for (const runner of runners) {
		batch.counted.add(runner.host);
		markFailed(runner, batch);
	}
}

/**
 * any_errors_fatal, which run_once implies. An unreachable host sets it off too, even an ignored
 * one.
 */
export function applyFatal(
	finished: FinishedTask,
	batch: BatchState,
	decisions: StepDecisions,
): void {
	const {
		slot: {task},
		ranOnce,
	} = finished;
	const {run} = batch.play;
	const setting = settingOf('any_errors_fatal', task, run);
	const isFatal = setting ? isTruthyAsWritten(setting.value) : run.anyErrorsFatal;
	const ignoresErrors = isTruthyAsWritten(settingOf('ignore_errors', task, run)?.value);
	const stopsOnError = (isFatal || ranOnce) && !ignoresErrors;
	if (!stopsOnError) {
		return;
	}

	const cause = isFatal
		? ({keyword: 'any_errors_fatal', at: setting?.at} as const)
		: ({keyword: 'run_once', at: settingOf('run_once', task, run)?.at ?? task.at} as const);
	const isOld = batch.release.has('fatalSparesRecovery');
	const culprits = [...failedHosts(finished, batch), ...hostsThat(finished, 'unreachable')];
	if (culprits.length === 0) {
		const spared = hostsThat(finished, 'failed');
		if (spared.length > 0) {
			batch.hasSpared ||= isFatal;
			decisions.decide({
				rule: 'fatal-spared',
				hosts: spared,
				version: batch.release.version,
				...cause,
			});
		}

		return;
	}

	if (batch.world.isolate(culprits)) {
		return;
	}

	const struck = isOld ? outsideRecovery(finished) : allButFailed(finished, batch);
	const healthy = healthyAmong(struck, finished, batch);
	batch.fatal = decisions.decide({
		rule: 'fatal',
		hosts: healthy.map(({host}) => host),
		culprits,
		...cause,
	});
	if (isOld) {
		// They are counted but not sent down their failure path, so they go on unless the batch ends.
		for (const {host} of struck) {
			batch.counted.add(host);
			batch.brokenBy ??= batch.fatal;
		}

		return;
	}

	failAndCount(struck, batch);
	for (const runner of healthy) {
		reportDiversion(runner, batch, decisions);
	}
}

/** max_fail_percentage, tested after every task against the failures counted in this batch. */
export function applyBudget(
	finished: FinishedTask,
	batch: BatchState,
	decisions: StepDecisions,
): void {
	const {maxFailPercentage: limit, keywords} = batch.play.run;
	const size = batch.runners.length;
	if (limit === undefined) {
		return;
	}

	const isOneTooMany = 1 / size > limit / 100;
	if (batch.world.isolate(isOneTooMany ? batch.counted : [])) {
		return;
	}

	const failed = batch.counted.size;
	const exceeded = failed / size > limit / 100;
	const isNews = finished.outcomes.some(
		({status, handled}) =>
			(status === 'failed' || status === 'unreachable') && handled !== 'ignored',
	);
	if (!exceeded && !isNews) {
		return;
	}

	const deferred = hostsThat(finished, 'failed').filter(host => !batch.counted.has(host));
	const struck = exceeded ? allButFailed(finished, batch) : [];
	const healthy = healthyAmong(struck, finished, batch);
	failAndCount(struck, batch);
	if (!batch.brokenBy) {
		const decision = decisions.decide({
			rule: 'budget',
			hosts: healthy.map(({host}) => host),
			failed,
			size,
			limit,
			exceeded,
			deferred,
			at: keywords.max_fail_percentage?.at,
		});
		batch.brokenBy = exceeded ? decision : undefined;
	}
}
