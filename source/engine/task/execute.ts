import {isInclude} from '../actions/include.js';
import {alone} from '../members.js';
import type {Outcome} from '../steps.js';
import {attemptTask} from './attempt.js';
import {
	combineRounds, delegatesOf, itemsOf, loopResult,
} from './combine-rounds.js';
import type {Attempt, Evaluation, Execution} from './execution.js';
import {flag} from './keywords.js';
import {runLoop, type Round} from './loop.js';
import {assumeSkipped, assumeVaulted} from './second-thoughts.js';
import {failureOf, resultOf, statusOf} from './result.js';

/** These keywords are read whatever became of the task, so one that cannot be rendered counts as `otherwise`. */
export function quietFlag(keyword: Parameters<typeof flag>[0], evaluation: Evaluation, otherwise = false): boolean {
	try {
		return flag(keyword, evaluation) ?? false;
	} catch (error) {
		failureOf(error);
		return otherwise;
	}
}

function handlingOf({status}: Attempt, evaluation: Evaluation): Outcome['handled'] {
	const isIgnored = status === 'failed' ? quietFlag('ignore_errors', evaluation) : status === 'unreachable' && quietFlag('ignore_unreachable', evaluation);
	return isIgnored ? 'ignored' : undefined;
}

function conclude(attempt: Attempt, rounds: readonly Round[] | undefined, evaluation: Evaluation): Execution {
	const {task, assumptions} = evaluation;
	const isHidden = quietFlag('no_log', evaluation, true);
	const isOk = attempt.status === 'ok';
	const isInstant = attempt.status === 'skipped' || isInclude(task.module);
	const outcome: Outcome = {
		status: statusOf(attempt),
		handled: handlingOf(attempt, evaluation),
		failure: attempt.failure,
		changed: attempt.status === 'failed' && attempt.isChanged ? true : undefined,
		skippedBy: attempt.skippedBy,
		message: isHidden ? undefined : attempt.message,
		delegates: rounds ? delegatesOf(rounds) : attempt.delegate && alone(attempt.delegate),
		items: rounds && itemsOf(rounds, isHidden),
		effects: rounds ?? isOk ? attempt.effects : undefined,
		notified: undefined,
		assumptions: assumptions.made.length > 0 ? assumptions.made : undefined,
		fault: attempt.fault,
		seconds: isInstant ? 0 : attempt.seconds ?? 1,
	};
	const needsResult = task.register !== undefined || attempt.status === 'failed';
	return {
		outcome,
		result: needsResult ? (rounds ? loopResult(rounds, attempt, task) : resultOf(attempt, task)) : undefined,
		writes: isOk ? attempt.writes : undefined,
		notify: isOk && attempt.isChanged ? attempt.notify : undefined,
		includes: isOk ? attempt.includes : undefined,
	};
}

/** Works out what a task comes to on one host. */
export function execute(evaluation: Evaluation): Execution {
	const {loop} = evaluation.task;
	const done = loop ? runLoop(loop, evaluation) : attemptTask(evaluation);
	const attempt = Array.isArray(done) ? combineRounds(done) : done;
	const vaulted = assumeVaulted(attempt, evaluation);
	if (vaulted) {
		return execute(vaulted);
	}

	const skipped = assumeSkipped(attempt, evaluation);
	return skipped ? conclude(skipped, undefined, evaluation) : conclude(attempt, Array.isArray(done) ? done : undefined, evaluation);
}
