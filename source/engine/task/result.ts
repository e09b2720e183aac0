import type {Task} from '../../project/playbook.js';
import {OpenDict, TemplateError, Unknown, type Dict, type Value} from '../../template/values.js';
import type {Status} from '../steps.js';
import type {Attempt} from './execution.js';

/**
Result keys that Ansible's controller sets, never a module. If one is missing here, it is undefined
and not unknown.
*/
const controllerKeys = new Set([
	'skipped',
	'skip_reason',
	'unreachable',
	'results',
	'attempts',
	'failed_when_result',
	'item',
]);

/** Package modules return `results` even without a loop. */
const packageModules = /(?:^|\.)(?:dnf5?|yum|package)$/;
const packageControllerKeys = new Set([...controllerKeys].filter(key => key !== 'results'));

/**
The `rc` of a module that is not a command. Most return none when they succeed, and some playbooks
detect a failure by `rc is defined`, so that test stays unknown.
*/
export const presumedSuccess = ['rc', 0] as const;

export const statusOf = ({status, isChanged}: Attempt): Status =>
	status === 'ok' && isChanged ? 'changed' : status;

/** What `register` would hold. */
export function resultOf(
	{status, isChanged = false, message, fields = [], isOpen}: Attempt,
	task: Task,
): Dict {
	const entries: Array<readonly [string, Value]> = [['changed', isChanged]];
	if (status === 'skipped') {
		entries.push(['skipped', true], ['skip_reason', 'Conditional result was False']);
	} else if (status === 'unreachable') {
		entries.push(['unreachable', true]);
	} else {
		entries.push(['failed', status === 'failed']);
	}

	if (message !== undefined) {
		entries.push(['msg', message]);
	}

	entries.push(...fields);
	const presumed =
		fields.findLast(([name]) => name === 'rc') === presumedSuccess ? 'rc' : undefined;
	const absent = packageModules.test(task.module) ? packageControllerKeys : controllerKeys;
	return isOpen
		? new OpenDict(
				new Unknown('result', task.register ?? 'ansible_failed_result'),
				entries,
				absent,
				presumed,
			)
		: new Map(entries);
}

/** Turns a template error into a failed attempt. Any other error is thrown on. */
export function failureOf(error: unknown): Attempt {
	if (!(error instanceof TemplateError)) {
		throw error;
	}

	return {status: 'failed', failure: {cause: 'template', ...error.details}, message: error.message};
}
