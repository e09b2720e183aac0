import {hasTask} from '../../project/check-references.js';
import {isVariableName} from '../../project/playbook/nodes.js';
import {setsVariable} from '../../project/tasks/as-written.js';
import {possibleValueOf, warnOfUnrenderable} from '../guesses/unrenderable.js';
import type {Assumption} from '../steps.js';
import type {Attempt, Evaluation} from './execution.js';
import {settingOf} from './keywords.js';

// A guess must not abort the run, so these functions undo a failure that only a guess caused.

const undefinedVariable = ({failure}: Attempt) =>
	failure?.cause === 'template' && isVariableName(failure.undefinedName ?? '')
		? failure.undefinedName
		: undefined;

/** An evaluation to run instead, in which a variable that a real run may well have is unknown. */
export function assumeDefined(attempt: Attempt, evaluation: Evaluation): Evaluation | undefined {
	const {task, scope, assumptions} = evaluation;
	const name = undefinedVariable(attempt);
	const unknown = name === undefined ? undefined : possibleValueOf(name, scope);
	if (name === undefined || !unknown || scope.get(name) !== undefined) {
		return undefined;
	}

	assumptions.settle(
		{
			kind: 'keyword',
			at: task.at,
			expression: `${name} is defined`,
			unknown,
			assumed: true,
		},
		scope,
	);
	return {...evaluation, scope: scope.with([[name, unknown]])};
}

/** Whether a `when` was taken as true with nothing to demand it. */
const isFreeGuess = ({kind, assumed, isImplied, followsFailure}: Assumption) =>
	kind === 'when' && assumed === true && !isImplied && !followsFailure;

/**
 * An evaluation to run instead, for a task that cannot be rendered under a `when` that was only
 * guessed. It guesses again, and skips the task if the earlier guesses allow that.
 */
export function assumeSkipped(attempt: Attempt, evaluation: Evaluation): Evaluation | undefined {
	const {task, play, world, assumptions} = evaluation;
	const isBroken = attempt.failure?.cause === 'template';
	if (!isBroken || evaluation.prefersSkip || !assumptions.made.some(each => isFreeGuess(each))) {
		return undefined;
	}

	// A variable that another task should have set stays an error: that is how a partial run breaks.
	const name = undefinedVariable(attempt);
	if (name !== undefined && hasTask(world.program.project, other => setsVariable(other, name))) {
		return undefined;
	}

	const reason = settingOf('no_log', task, play) ? undefined : attempt.message;
	warnOfUnrenderable(task, reason, world.program);
	assumptions.takeBack();
	return {...evaluation, prefersSkip: true};
}
