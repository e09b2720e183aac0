import {writtenText} from '../../project/tasks/as-written.js';
import type {Dict} from '../../template/values.js';
import type {Fault} from '../inputs.js';
import type {Attempt, Evaluation} from '../task/execution.js';
import {traitsOf} from './traits.js';
import {acceptedStatuses, unknownFields} from './unknown-fields.js';

const failingStatuses = [503, 500, 502, 404, -1];
const failingCodes = [1, 2, 3, 4, 8, 127, 255];

/** The values of `rc`, or the HTTP statuses, that the module fails with: the usual one first. */
export function failureCodes(args: Dict, {task}: Evaluation): number[] {
	const {statusKey, passingCodes} = traitsOf(task.module);
	const passing = statusKey ? (acceptedStatuses(args) ?? []) : passingCodes;
	const named = task.failedWhen
		.flatMap(({value}) => writtenText(value).match(/\b\d+\b/g) ?? [])
		.flatMap(digits => [Number(digits), Number(digits) + 1])
		.filter(code => (statusKey ? code >= 400 && code < 600 : code < 256));
	return [...(statusKey ? failingStatuses : failingCodes), ...named].filter(
		code => !passing.includes(code),
	);
}

/** What a module reports when a fault makes it fail. */
export function injectedFailure(
	args: Dict,
	evaluation: Evaluation,
	fault: Fault & {kind: 'fail'},
): Attempt {
	const {statusKey = 'rc'} = traitsOf(evaluation.task.module);
	return {
		status: 'failed',
		failure: {cause: 'injected'},
		message: 'injected failure',
		fields: [[statusKey, fault.code ?? failureCodes(args, evaluation)[0] ?? -1]],
		rest: unknownFields(args, evaluation, true),
		fault,
	};
}
