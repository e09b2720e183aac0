import {quote} from '../explain/words.js';
import type {Play, Task} from '../project/playbook.js';
import {ownName} from '../project/tasks/as-written.js';
import {CannotMend} from './editing/cannot-mend.js';
import type {Item} from './editing/item.js';
import type {PlaybookEditor} from './editing/editor.js';
import type {Mend} from './mend.js';

export const flushLines = (editor: PlaybookEditor, play: Play, beside: Item): string[] =>
	editor.taskLines(
		{
			name: 'Run the notified handlers',
			module: 'meta',
			args: 'flush_handlers',
			keywords: editor.alwaysIn(play),
		},
		beside,
	);

/** It follows the last task that changes the host, so that no handler meets half an update. */
export const flushAfter = (findLastChange: () => Task | undefined, play: Play): Mend => ({
	name: 'flush',
	size: 'task',
	fix:
		'Put meta: flush_handlers right after the last change and any test of the configuration, ' +
		'ahead of the health checks. force_handlers: true would also restart a host whose update failed.',
	catch: 'The handlers then run before the tasks that follow, and again if those notify them.',
	edit(editor) {
		const lastChange = findLastChange();
		if (!lastChange) {
			throw new CannotMend('no task notifies a handler in the run with no fault');
		}

		const item = editor.itemAt(lastChange.at);
		item.insertAfter(flushLines(editor, play, item));
		return {did: `Run the handlers right after ${quote(ownName(lastChange))}.`};
	},
});
