import {Unknown} from '../../template/values.js';
import {hasTask} from '../references.js';
import {setsVariable} from '../task-reference.js';
import type {Attempt, Evaluation} from './execution.js';

// Unknown never aborts. These take back a template error that only a guess brought about.

/** Any name at all may stand in a file that is encrypted as a whole. Gives the evaluation to try instead. */
export function assumeVaulted({failure}: Attempt, evaluation: Evaluation): Evaluation | undefined {
	const {task, scope, world, assumptions} = evaluation;
	const name = failure?.cause === 'template' && world.program.project.vaultedFiles.length > 0 ? failure.undefinedName : undefined;
	if (name === undefined || scope.get(name) !== undefined) {
		return undefined;
	}

	const unknown = new Unknown('vault', name);
	assumptions.settle({
		kind: 'keyword', at: task.at, expression: `${name} is defined`, unknown, assumed: true,
	}, scope);
	return {...evaluation, scope: scope.with([[name, unknown]])};
}

/**
A task that cannot work, under a `when` that was only assumed, is taken to be one that real runs skip.
A variable that another task should have set stays an error, since that is how a partial run breaks.
*/
export function assumeSkipped({failure, message}: Attempt, {task, world: {program}, assumptions}: Evaluation): Attempt | undefined {
	const guess = failure?.cause === 'template' ? assumptions.made.find(({kind, assumed}) => kind === 'when' && assumed === true) : undefined;
	const name = failure?.cause === 'template' ? failure.undefinedName : undefined;
	if (!guess || (name !== undefined && hasTask(program.project, other => setsVariable(other, name)))) {
		return undefined;
	}

	assumptions.made.splice(0, Infinity, {...guess, assumed: false});
	program.warn({message: `This task is assumed to be skipped. It would fail if its condition held: ${program.secrets.redact(message ?? '')}`, at: task.at});
	return {status: 'skipped', skippedBy: guess.at};
}
