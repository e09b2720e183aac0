import {argument, renderArguments} from '../task/arguments.js';
import type {Attempt, Evaluation} from '../task/execution.js';
import {includedName} from './guess-included-file.js';
import {taskError} from './debug-fail-assert.js';

/**
Works out what include_tasks or include_role names. The batch loads it afterwards, for all hosts
together.
*/
export function include(evaluation: Evaluation): Attempt {
	const args = new Map(renderArguments(evaluation));
	const keys =
		evaluation.task.module === 'include_role'
			? ['name', 'role', 'tasks_from']
			: ['_raw_params', 'file'];
	if (argument(args, ...keys) === undefined) {
		throw taskError(`${evaluation.task.action} names nothing to include`, evaluation);
	}

	for (const key of keys.filter(key => args.has(key))) {
		const name = includedName(args.get(key)!, 'tasks', evaluation);
		if (name === undefined) {
			return {status: 'skipped'};
		}

		args.set(key, name);
	}

	const file = argument(args, '_raw_params', 'file');
	const fields: Attempt['fields'] =
		file === undefined
			? [['include_args', args]]
			: [
					['include', file],
					['include_args', new Map()],
				];
	return {status: 'ok', seconds: 0, fields, includes: [{args, loopVariables: new Map()}]};
}
