import {cached} from '../../base/cached.js';
import {shortName} from '../../project/playbook/action.js';
import type {Task} from '../../project/playbook.js';
import {hasMarkers} from '../../template/convert.js';
import {render} from '../../template/render.js';
import {Template} from '../../template/values.js';
import type {Evaluation} from './execution.js';

const variants = new WeakMap<Task, Map<string, Task>>();

/**
`action: "{{ name }}"` calls the module that it renders as. Any other task is left as it is, and so
is one whose module is unknown.
*/
export function withModuleRendered(evaluation: Evaluation): Evaluation {
	const {task, scope} = evaluation;
	const action = hasMarkers(task.action)
		? render(new Template(task.action, task.at), scope)
		: undefined;
	if (typeof action !== 'string') {
		return evaluation;
	}

	const byAction = cached(variants, task, () => new Map<string, Task>());
	return {
		...evaluation,
		task: cached(byAction, action, () => ({...task, module: shortName(action)})),
	};
}
