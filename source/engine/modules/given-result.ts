import {toBoolean, toText} from '../../template/convert.js';
import type {Dict, Variables} from '../../template/values.js';
import type {Attempt, Evaluation} from '../task/execution.js';
import {traitsOf} from './traits.js';
import {acceptedStatuses, unknownFields} from './unknown-fields.js';

/** Ansible splits a module's output into lines by itself. */
const outputLines = (given: Dict) =>
	['stdout', 'stderr'].flatMap(name => {
		const text = given.get(name);
		return typeof text === 'string'
			? [[`${name}_lines`, text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/)] as const]
			: [];
	});

/** Whether the module would fail with these fields, and what it would say of an HTTP status. */
function judge(given: Dict, args: Dict, module: string): {isFailed: boolean; message?: string} {
	const {name, statusKey, passingCodes} = traitsOf(module);
	const status = statusKey === undefined ? undefined : given.get(statusKey);
	const accepted = name === 'get_url' ? [200, 304] : acceptedStatuses(args);
	if (status !== undefined && accepted?.includes(Number(toText(status))) === false) {
		const message = `Status code was ${toText(status)} and not [${accepted.join(', ')}]`;
		return {isFailed: true, message};
	}

	return {isFailed: !passingCodes.includes(Number(toText(given.get('rc') ?? 0)))};
}

/**
The module's report with the fields that the user gave, judged as the module would judge them.
*/
export function withGivenFields(
	attempt: Attempt,
	given: Dict,
	args: Dict,
	evaluation: Evaluation,
): Attempt {
	const isSet = (name: string) => toBoolean(given.get(name));
	const verdict = judge(given, args, evaluation.task.module);
	const isFailed = isSet('failed') ?? verdict.isFailed;
	return {
		...attempt,
		status: isFailed ? 'failed' : isSet('skipped') ? 'skipped' : 'ok',
		failure: isFailed ? {cause: 'given'} : undefined,
		message: isFailed ? verdict.message : undefined,
		isChanged: isSet('changed') ?? attempt.isChanged,
		rest: unknownFields(args, evaluation, isFailed),
		fields: [
			...attempt.fields!,
			...outputLines(given),
			...[...(given as Variables)].filter(([name]) => name !== 'changed' && name !== 'failed'),
		],
	};
}
