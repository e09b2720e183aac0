import type {Condition} from '../../project/playbook.js';
import {holds} from '../../template/render.js';
import {TemplateError, type Unknown} from '../../template/values.js';
import {verbOf} from '../layout.js';
import type {Assumption} from '../steps.js';
import {writtenText} from '../task-reference.js';
import type {Evaluation} from './execution.js';

/** The first condition that does not hold. Unknown ones are assumed only when no known one settles the matter. */
export function firstFalse(conditions: readonly Condition[], kind: Assumption['kind'], assumed: boolean, evaluation: Evaluation): Condition | undefined {
	const {scope, world, assumptions} = evaluation;
	const allowBroken = world.program.project.config.allowBrokenConditionals || world.program.hasOldTemplating;
	const open: Array<[Condition, Unknown]> = [];
	const assume = (fallback: boolean) => open.find(([{value, at}, unknown]) => !assumptions.settle({
		kind, at, expression: writtenText(value), unknown, assumed: fallback,
	}, scope))?.[0];

	for (const condition of conditions) {
		let verdict;
		try {
			verdict = holds(condition.value, scope, {at: condition.at, allowBroken});
		} catch (error) {
			// An unknown condition before this one is most likely there to guard it.
			const guard = error instanceof TemplateError ? assume(false) : undefined;
			if (guard) {
				return guard;
			}

			throw error;
		}

		if (verdict === false) {
			return condition;
		}

		if (verdict !== true) {
			open.push([condition, verdict]);
		}
	}

	return assume(assumed);
}

/** The `when` that skips the task. Unknown never ends a host or a play. */
export function skippingCondition(evaluation: Evaluation, when = evaluation.task.when): Condition | undefined {
	const {task} = evaluation;
	return when.length > 0 ? firstFalse(when, 'when', task.module !== 'fail' && !verbOf(task)?.startsWith('end_'), evaluation) : undefined;
}
