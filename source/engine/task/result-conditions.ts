import {limits} from '../../base/limits.js';
import {spend} from '../../template/budget.js';
import type {Value} from '../../template/values.js';
import {firstFalseCondition} from './conditions.js';
import type {Attempt, Evaluation} from './execution.js';
import {renderKeyword, toInteger, toNumber} from './keywords.js';
import {failureOf, resultOf} from './result.js';

/** What one attempt costs against the operations budget, apart from its templates. */
export const operationsPerAttempt = 50;

/**
A module's own conditions see the facts that it has just found, though not yet under `ansible_facts`
(found-conditions-see-new-facts).
*/
function foundFacts({writes = [], isOpen}: Attempt, {world}: Evaluation): Array<[string, Value]> {
	const found =
		isOpen && world.program.project.config.injectFactsAsVars
			? writes.flatMap(write => (write.kind === 'facts' ? [...write.variables] : []))
			: [];
	return found.map(([name, value]) => [`ansible_${name}`, value]);
}

/** The evaluation as it looks with the attempt's result registered and its facts set. */
export function withResultInScope(attempt: Attempt, evaluation: Evaluation): Evaluation {
	const {task, scope} = evaluation;
	const locals = (attempt.writes ?? []).flatMap(write =>
		(write.kind === 'set' || write.kind === 'include') && !write.target ? [...write.variables] : [],
	);
	locals.push(...foundFacts(attempt, evaluation));
	if (task.register) {
		locals.push([task.register, resultOf(attempt, task)]);
	}

	return locals.length > 0 ? {...evaluation, scope: scope.with(locals)} : evaluation;
}

const withField = (attempt: Attempt, name: string, value: Value): Attempt => ({
	...attempt,
	fields: [...(attempt.fields ?? []), [name, value]],
});

function applyChangedAndFailed(attempt: Attempt, evaluation: Evaluation): Attempt {
	const {changedWhen, failedWhen} = evaluation.task;
	let judged = attempt;
	try {
		if (changedWhen.length > 0) {
			judged = {
				...judged,
				isChanged: !firstFalseCondition(
					changedWhen,
					'changed_when',
					true,
					withResultInScope(judged, evaluation),
				),
			};
		}

		if (failedWhen.length > 0) {
			const isFailed = !firstFalseCondition(
				failedWhen,
				'failed_when',
				false,
				withResultInScope(judged, evaluation),
			);
			const failure = isFailed
				? (judged.failure ?? ({cause: 'failed_when', at: failedWhen[0]!.at} as const))
				: undefined;
			judged = withField(
				{...judged, status: isFailed ? 'failed' : 'ok', failure},
				'failed_when_result',
				isFailed,
			);
		}

		return judged;
	} catch (error) {
		return {...judged, ...failureOf(error)};
	}
}

/**
Applies `until` and `retries`. A simulated module gives the same result on each try, so only
`attempts` can change whether the condition holds.
*/
function retry(attempt: Attempt, evaluation: Evaluation): Attempt {
	const {task} = evaluation;
	const setting = (name: 'retries' | 'delay') => renderKeyword(name, task[name], evaluation);
	const retries = Math.min(
		toInteger('retries', setting('retries'), evaluation) ?? (task.until.length > 0 ? 3 : 0),
		limits.loopItems,
	);
	const delay = toNumber('delay', setting('delay'), evaluation) ?? 5;
	if (retries <= 0) {
		return attempt;
	}

	const after = (attempts: number) => ({
		...withField(attempt, 'attempts', attempts),
		seconds: attempts + (attempts - 1) * delay,
	});
	for (let attempts = 1; attempts <= retries + 1; attempts++) {
		spend(operationsPerAttempt);
		const isDone =
			task.until.length > 0
				? !firstFalseCondition(
						task.until,
						'until',
						true,
						withResultInScope(after(attempts), evaluation),
					)
				: attempt.status !== 'failed';
		if (isDone) {
			return after(attempts);
		}
	}

	// The last try counts only if it succeeds (found-until-sees-last-attempt).
	const exhausted = withField(after(retries + 1), 'attempts', retries);
	// With failed_when, running out of retries does not fail the task (jinja-result-conditions).
	return task.failedWhen.length > 0 || attempt.status === 'failed'
		? withField(exhausted, 'failed', true)
		: {...exhausted, status: 'failed', failure: {cause: 'until', at: task.until[0]!.at}};
}

/** Applies changed_when, failed_when and until to what the module reported. */
export function applyResultConditions(attempt: Attempt, evaluation: Evaluation): Attempt {
	return attempt.status === 'ok' || attempt.status === 'failed'
		? retry(applyChangedAndFailed(attempt, evaluation), evaluation)
		: attempt;
}
