import {isVariableName} from '../../project/playbook/nodes.js';
import {Unknown} from '../../template/values.js';
import {Assumptions} from '../assumptions.js';
import {hasTask} from '../../project/check-references.js';
import type {Assumption} from '../steps.js';
import {setsVariable, withIncludes} from '../../project/tasks/as-written.js';
import {firstFalseCondition, isActedOn} from './conditions.js';
import type {Attempt, Evaluation} from './execution.js';
import {settingOf} from './keywords.js';
import {failureOf} from './result.js';

// A guess must not abort the run, so these functions undo a failure that only a guess caused.

const undefinedVariable = ({failure}: Attempt) =>
	failure?.cause === 'template' && isVariableName(failure.undefinedName ?? '')
		? failure.undefinedName
		: undefined;

/**
An undefined variable may be defined in a file that is vaulted or could not be read. Gives an
evaluation in which it is unknown, to run instead.
*/
export function assumeInUnreadFile(
	attempt: Attempt,
	evaluation: Evaluation,
): Evaluation | undefined {
	const {task, scope, world, assumptions} = evaluation;
	const {vaultedFiles, unreadFiles} = world.program.project;
	const name =
		vaultedFiles.length + unreadFiles.length > 0 ? undefinedVariable(attempt) : undefined;
	if (name === undefined || scope.get(name) !== undefined) {
		return undefined;
	}

	const unknown =
		vaultedFiles.length > 0 ? new Unknown('vault', name) : new Unknown('lookup', unreadFiles[0]!);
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

/**
The first guess in the `when` of an include that led to the task. A task does not inherit those
conditions, so they are evaluated again.
*/
function guessAbove(evaluation: Evaluation): Assumption | undefined {
	for (const include of withIncludes(evaluation.task.includedBy)) {
		const assumptions = new Assumptions(include);
		try {
			firstFalseCondition(include.when, 'when', true, {...evaluation, assumptions});
		} catch (error) {
			failureOf(error);
		}

		if (assumptions.made.length > 0) {
			return {...assumptions.made[0]!, at: evaluation.task.at};
		}
	}

	return undefined;
}

function guessBehind(attempt: Attempt, evaluation: Evaluation): Assumption | undefined {
	const {
		assumptions,
		world: {program},
	} = evaluation;
	const guesses = assumptions.made.filter(({kind, assumed}) => kind === 'when' && assumed === true);
	if (attempt.failure?.cause !== 'template') {
		return attempt.failure?.cause === 'assert'
			? guesses.find(({at}) => !isActedOn(at, evaluation))
			: undefined;
	}

	// A variable that another task should have set stays an error, since that is how a partial run
	// breaks.
	const guess =
		guesses[0] ??
		(attempt.failure.undefinedName === undefined ? undefined : guessAbove(evaluation));
	const name = guess && undefinedVariable(attempt);
	return name !== undefined && hasTask(program.project, other => setsVariable(other, name))
		? undefined
		: guess;
}

/**
A task that cannot be rendered, or an assert that is false, under a `when` that was only assumed, is
taken to be one that real runs skip.
*/
export function assumeSkipped(attempt: Attempt, evaluation: Evaluation): Attempt | undefined {
	const {
		task,
		play,
		scope,
		world: {program},
		assumptions,
	} = evaluation;
	const guess = attempt.failure && guessBehind(attempt, evaluation);
	if (!guess || program.answers.toAssumption(guess, scope) === true) {
		return undefined;
	}

	assumptions.made.splice(0, Infinity, ...assumptions.made.filter(({kind}) => kind === 'loop'), {
		...guess,
		assumed: false,
	});
	const reason = settingOf('no_log', task, play) ? '.' : `: ${attempt.message ?? ''}`;
	program.warn({
		message: `This task is assumed to be skipped. It would fail if its condition held${reason}`,
		at: task.at,
	});
	return {status: 'skipped', skippedBy: guess.at};
}
