import {formatPosition, type Position} from '../../base/position.js';
import type {Condition} from '../../project/playbook.js';
import {holds} from '../../template/render.js';
import {NeverTrue, TemplateError, type Unknown} from '../../template/values.js';
import {verbOf} from '../play/layout.js';
import {hasTask} from '../../project/check-references.js';
import type {Assumption} from '../steps.js';
import {pointsAt} from '../../project/tasks/references.js';
import {setsVariable, sourceOf, writtenText} from '../../project/tasks/as-written.js';
import type {Evaluation} from './execution.js';

type Guess = boolean | ((condition: Condition) => boolean);

/**
Whether the undefined variable is set by a task that tags or --start-at-task may have left out.
*/
function isLeftUnset(
	{details: {undefinedName: name}}: TemplateError,
	{
		world: {
			program: {options, project},
		},
	}: Evaluation,
): boolean {
	const isPartial = [options.tags, options.skipTags, options.startAtTask].some(
		given => given !== undefined && given.length > 0,
	);
	return isPartial && name !== undefined && hasTask(project, task => setsVariable(task, name));
}

/**
The first condition that does not hold. Conditions with an unknown result are guessed only when
every known one holds.
*/
export function firstFalseCondition(
	conditions: readonly Condition[],
	kind: Assumption['kind'],
	assumed: Guess,
	evaluation: Evaluation,
): Condition | undefined {
	const {scope, world, assumptions} = evaluation;
	const allowBroken =
		world.program.project.config.allowBrokenConditionals ||
		world.program.release.has('oldTemplating');
	const open: Array<[Condition, Unknown]> = [];
	const assume = (guess: Guess) =>
		open.find(
			([condition, unknown]) =>
				!assumptions.settle(
					{
						kind,
						at: condition.at,
						expression: writtenText(condition.value),
						unknown,
						assumed: typeof guess === 'boolean' ? guess : guess(condition),
					},
					scope,
				),
		)?.[0];

	for (const condition of conditions) {
		let verdict;
		try {
			verdict = holds(condition.value, scope, {at: condition.at, allowBroken});
			if (verdict instanceof NeverTrue) {
				open.push([condition, verdict.guard]);
				throw verdict.error;
			}
		} catch (error) {
			// An unknown condition before this one is most likely there to guard it.
			const guard =
				error instanceof TemplateError
					? assume(isLeftUnset(error, evaluation) && assumed)
					: undefined;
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

/**
Whether the task depends on other tasks under the same unknown block condition: it follows a rescued
failure, or reads what one of them set. The guess that let them run must then hold for it too.
*/
export function isActedOn(condition: Position, {task, scope, world}: Evaluation): boolean {
	if (pointsAt(formatPosition(condition), task)) {
		return false;
	}

	const words = sourceOf(task).match(/\w+/g) ?? [];
	return (
		scope.get('ansible_failed_task') !== undefined ||
		hasTask(
			world.program.project,
			other =>
				other.when.some(({at}) => at.line === condition.line && at.file === condition.file) &&
				words.some(word => setsVariable(other, word)),
		)
	);
}

/**
The `when` that skips the task. A guess skips `fail` and the `end_*` verbs, and runs the rest.
*/
export function skippingCondition(
	evaluation: Evaluation,
	when = evaluation.task.when,
): Condition | undefined {
	const {task} = evaluation;
	if (when.length === 0) {
		return undefined;
	}

	const aborts = task.module === 'fail' || verbOf(task)?.startsWith('end_');
	return firstFalseCondition(
		when,
		'when',
		!aborts || (({at}) => isActedOn(at, evaluation)),
		evaluation,
	);
}
