import {isVariableName} from '../../project/playbook/nodes.js';
import {Unknown} from '../../template/values.js';
import {controller, leafTerm} from '../../template/symbolic/term.js';
import {unlistedFactsMark} from '../variables/facts.js';
import {hasTask} from '../../project/check-references.js';
import type {Assumption} from '../steps.js';
import {setsVariable, withIncludes} from '../../project/tasks/as-written.js';
import {onTrial} from './condition-memo.js';
import {firstFalseCondition} from './conditions.js';
import type {Attempt, Evaluation} from './execution.js';
import {settingOf} from './keywords.js';
import {failureOf} from './result.js';

// A guess must not abort the run, so these functions undo a failure that only a guess caused.

const undefinedVariable = ({failure}: Attempt) =>
	failure?.cause === 'template' && isVariableName(failure.undefinedName ?? '')
		? failure.undefinedName
		: undefined;

/**
 * A variable may stand in a file that is vaulted or unread or in the real inventory, or be a fact
 * of an unlisted module.
 */
function possibleValueOf(name: string, {scope, world}: Evaluation): Unknown | undefined {
	const {vaultedFiles, unreadFiles} = world.program.project;
	const leaf = (owner?: string) => leafTerm({id: `variable ${name}`, name, owner});
	if (vaultedFiles.length > 0) {
		return new Unknown('vault', name, leaf(controller));
	}

	if (unreadFiles.length > 0) {
		return new Unknown('lookup', unreadFiles[0]!, leaf(controller));
	}

	// A variable that a task sets stays undefined, since that is how a partial run breaks.
	const {project} = world.program;
	if (project.expectsFromInventory(name) && !hasTask(project, task => setsVariable(task, name))) {
		return new Unknown('lookup', `your inventory's ${name}`, leaf());
	}

	return scope.get(unlistedFactsMark) ? new Unknown('fact', name, leaf()) : undefined;
}

/** An evaluation to run instead, in which a variable that a real run may well have is unknown. */
export function assumeDefined(attempt: Attempt, evaluation: Evaluation): Evaluation | undefined {
	const {task, scope, assumptions} = evaluation;
	const name = undefinedVariable(attempt);
	const unknown = name === undefined ? undefined : possibleValueOf(name, evaluation);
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

/**
 * The first guess in the `when` of an include that led to the task. A task does not inherit those
 * conditions, so they are evaluated again.
 */
function guessAbove(evaluation: Evaluation): Assumption | undefined {
	for (const include of withIncludes(evaluation.task.includedBy)) {
		const trial = onTrial(evaluation, include);
		const {assumptions} = trial;
		try {
			firstFalseCondition(include.when, 'when', true, trial);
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
	const guess_ = assumptions.made.find(({kind, assumed}) => kind === 'when' && assumed === true);
	if (attempt.failure?.cause !== 'template') {
		return undefined;
	}

	// A variable that another task should have set stays an error, since that is how a partial run
	// breaks.
	const guess =
		guess_ ?? (attempt.failure.undefinedName === undefined ? undefined : guessAbove(evaluation));
	const name = guess && undefinedVariable(attempt);
	return name !== undefined && hasTask(program.project, other => setsVariable(other, name))
		? undefined
		: guess;
}

/**
 * A task that cannot be rendered under a `when` that was only assumed is taken to be one that real
 * runs skip.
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

	const {term} = guess.unknown;
	assumptions.takeBack();
	assumptions.guess(
		guess,
		term,
		{usual: false, reasons: [{kind: 'abort', term, truth: false}]},
		scope,
	);
	assumptions.record({...guess, assumed: false, isImplied: undefined});
	const reason = settingOf('no_log', task, play) ? '.' : `: ${attempt.message ?? ''}`;
	program.warn({
		message: `This task is assumed to be skipped. It would fail if its condition held${reason}`,
		at: task.at,
	});
	return {status: 'skipped', skippedBy: guess.at};
}
