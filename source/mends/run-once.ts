// run_once means once a batch, so smaller batches would repeat such a task.
import {
	controllerActions,
	isTruthyAsWritten,
	settingOf,
	traitsOf,
	type PlayRun,
} from '../engine/index.js';
import {listNames, quote} from '../explain/words.js';
import type {Task} from '../project/playbook.js';
import {isInclude, ownName, sourceOf} from '../project/tasks/as-written.js';
import {outlinedTasks, placeOf} from '../project/tasks/outline.js';
import {CannotMend} from './editing/cannot-mend.js';
import type {PlaybookEditor} from './editing/editor.js';

/** Unlike ansible_play_hosts_all, this passes over a host that an earlier play has lost. */
const isFirstHost = 'inventory_hostname == ansible_play_hosts[0]';

export function isRunOnce(task: Task, play: PlayRun): boolean {
	const setting = settingOf('run_once', task, play);
	return setting !== undefined && isTruthyAsWritten(setting.value);
}

/** Whether it does no harm to run a task again. A `pause` would ask again. */
export const isRepeatable = ({module, changedWhen}: Task): boolean =>
	module !== 'pause' &&
	(controllerActions.has(module) ||
		isInclude(module) ||
		traitsOf(module).isReadOnly ||
		changedWhen.some(({value}) => value === false));

/**
 * Keeps to the first batch what a play of one batch runs once, such as a migration. It says so in a
 * sentence, if there is such a task.
 */
export function keepOnce(editor: PlaybookEditor, play: PlayRun): string | undefined {
	const all = play.batches.length > 1 ? [] : outlinedTasks(editor.project, play.play);
	const once = all.filter(task => isRunOnce(task, play) && !isRepeatable(task));
	const tasks = [...new Map(once.map(task => [placeOf(task), task])).values()];
	for (const task of tasks) {
		const readsResult = (other: Task) =>
			!once.includes(other) && sourceOf(other).split(/\W/).includes(task.register!);
		if (all.some(other => readsResult(other))) {
			throw new CannotMend(
				`every batch would need the result of ${quote(ownName(task))}, which must run only once`,
			);
		}

		editor.itemAt(task.at).append('when', isFirstHost);
	}

	const names = listNames(tasks.map(task => ownName(task)));
	return tasks.length > 0 ? `Keep ${names} to the first batch, to run only once.` : undefined;
}
