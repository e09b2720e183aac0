import type {BatchState} from '../batch/batch-state.js';
import type {StepDecisions} from '../batch/step-decisions.js';
import {
	allButFailed,
	failAndCount,
	healthyAmong,
	hostsThat,
	type FinishedTask,
} from './stop-rules.js';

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
