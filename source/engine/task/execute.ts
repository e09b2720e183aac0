import {isInclude} from '../../project/tasks/as-written.js';
import {alone} from '../../project/inventory/host-lists.js';
import type {Outcome} from '../steps.js';
import {attemptTask} from './attempt.js';
import {combineRounds, delegatesOf, itemStatuses, loopResult} from './combine-items.js';
import type {Attempt, Evaluation, Execution} from './execution.js';
import {isOn} from './keywords.js';
import {runLoop, type LoopItemRun} from './loop.js';
import {assumeInUnreadFile, assumeSkipped} from './revise-guesses.js';
import {resultOf, statusOf} from './result.js';

function conclude(
	attempt: Attempt,
	rounds: readonly LoopItemRun[] | undefined,
	evaluation: Evaluation,
): Execution {
	const {task, assumptions} = evaluation;
	const isHidden = isOn('no_log', evaluation);
	const isOk = attempt.status === 'ok';
	const isInstant = attempt.status === 'skipped' || isInclude(task.module);
	const outcome: Outcome = {
		status: statusOf(attempt),
		handled: attempt.isIgnored ? 'ignored' : undefined,
		failure: attempt.failure,
		changed: attempt.status === 'failed' && attempt.isChanged ? true : undefined,
		skippedBy: attempt.skippedBy,
		message: isHidden ? undefined : attempt.message,
		delegates: rounds ? delegatesOf(rounds) : attempt.delegate && alone(attempt.delegate),
		items: rounds && itemStatuses(rounds, isHidden),
		effects: (rounds ?? isOk) ? attempt.effects : undefined,
		notified: undefined,
		assumptions: assumptions.made.length > 0 ? assumptions.made : undefined,
		fault: attempt.fault,
		seconds: isInstant ? 0 : (attempt.seconds ?? 1),
	};
	const needsResult = task.register !== undefined || attempt.status === 'failed';
	return {
		outcome,
		result: needsResult
			? rounds
				? loopResult(rounds, attempt, task)
				: resultOf(attempt, task)
			: undefined,
		writes: isOk ? attempt.writes : undefined,
		notify: isOk ? attempt.notify : undefined,
		includes: isOk ? attempt.includes : undefined,
	};
}

/** Works out what a task comes to on one host. */
export function execute(evaluation: Evaluation): Execution {
	const {loop} = evaluation.task;
	const done = loop ? runLoop(loop, evaluation) : attemptTask(evaluation);
	const attempt = Array.isArray(done) ? combineRounds(done) : done;
	const hopeful = assumeInUnreadFile(attempt, evaluation);
	if (hopeful) {
		return execute(hopeful);
	}

	const skipped = assumeSkipped(attempt, evaluation);
	if (!skipped || !Array.isArray(done)) {
		return conclude(skipped ?? attempt, Array.isArray(done) ? done : undefined, evaluation);
	}

	const rounds = done.map(round => ({
		...round,
		attempt: round.attempt.failure?.cause === attempt.failure!.cause ? skipped : round.attempt,
	}));
	return conclude(combineRounds(rounds), rounds, evaluation);
}
