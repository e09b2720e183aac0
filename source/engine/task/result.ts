import type {Task} from '../../project/playbook.js';
import {OpenDict, TemplateError, Unknown, type Dict, type Value} from '../../template/values.js';
import type {Status} from '../steps.js';
import type {Attempt} from './execution.js';

/** Keys that Ansible itself puts in a result, or does not: never a module's secret. */
const bookkeeping = new Set([
	'skipped',
	'skip_reason',
	'unreachable',
	'results',
	'attempts',
	'failed_when_result',
	'item',
]);

/** These report `results` without a loop. */
const packageModules = /(?:^|\.)(?:dnf5?|yum|package)$/;
const packageBookkeeping = new Set([...bookkeeping].filter(key => key !== 'results'));

/** Most modules return no `rc` when they succeed, and some playbooks tell a failure by its being there. */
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
	const absent = packageModules.test(task.module) ? packageBookkeeping : bookkeeping;
	return isOpen
		? new OpenDict(
				new Unknown('result', task.register ?? 'ansible_failed_result'),
				entries,
				absent,
				presumed,
			)
		: new Map(entries);
}

/** A template that cannot be rendered fails the host. Any other error is not the task's. */
export function failureOf(error: unknown): Attempt {
	if (!(error instanceof TemplateError)) {
		throw error;
	}

	return {status: 'failed', failure: {cause: 'template', ...error.details}, message: error.message};
}
