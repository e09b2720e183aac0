import type {Host} from '../../project/project.js';
import type {StepDecisions} from '../batch/step-decisions.js';
import type {BatchState} from '../batch/batch-state.js';
import {markFailed, reportDiversion} from '../batch/failure.js';
import type {Runner} from '../batch/runner.js';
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
};

const hostsThat = ({hosts, outcomes}: FinishedTask, status: Outcome['status']) =>
	hosts.filter((_host, index) => outcomes[index]!.status === status);

/**
 * Fails and counts every host but those that failed this task, even one that has a rescue. Gives
 * the ones that were healthy.
 */
function failTheRest(finished: FinishedTask, batch: BatchState): Runner[] {
	const failed = new Set(hostsThat(finished, 'failed'));
	const rest = finished.present.filter(({host}) => !failed.has(host));
	const healthy = rest.filter(
		runner =>
			!runner.isUnreachable &&
			!runner.isLeaving &&
			!batch.counted.has(runner.host) &&
			!batch.world.failed.has(runner.host),
	);
	const stillIn = healthy.filter(runner => !runner.cursor.hasFailed || finished.ranOnce);
	for (const runner of rest) {
		batch.counted.add(runner.host);
		markFailed(runner, batch);
	}

	return stillIn;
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
		outcomes,
		ranOnce,
	} = finished;
	const {run} = batch.play;
	const setting = settingOf('any_errors_fatal', task, run);
	const isFatal = setting ? isTruthyAsWritten(setting.value) : run.anyErrorsFatal;
	const isTrouble = ({status}: Outcome) => status === 'failed' || status === 'unreachable';
	const ignoresErrors = isTruthyAsWritten(settingOf('ignore_errors', task, run)?.value);
	const stopsOnError = (isFatal || ranOnce) && !ignoresErrors;
	if (!stopsOnError || !outcomes.some(outcome => isTrouble(outcome))) {
		return;
	}

	const culprits = [...hostsThat(finished, 'failed'), ...hostsThat(finished, 'unreachable')];
	if (batch.world.isolate(culprits)) {
		return;
	}

	const healthy = failTheRest(finished, batch);
	batch.fatal = decisions.decide({
		rule: 'fatal',
		hosts: healthy.map(({host}) => host),
		culprits,
		keyword: isFatal ? 'any_errors_fatal' : 'run_once',
		at: isFatal ? setting?.at : (settingOf('run_once', task, run)?.at ?? task.at),
	});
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
	const healthy = exceeded ? failTheRest(finished, batch) : [];
	if (!batch.blownBudget) {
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
		batch.blownBudget = exceeded ? decision : undefined;
	}
}
