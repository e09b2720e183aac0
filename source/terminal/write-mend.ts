import {InputError} from '../base/input-error.js';
import {writeChanges} from '../disk/write-changes.js';
import {noticeInBrief} from '../explain/notice.js';
import {count} from '../explain/words.js';
import {mendingOf} from '../session/mending.js';
import type {Event} from '../session/reduce.js';
import type {Session} from '../session/session.js';

/** Serves the `W` key. The watcher of the project's files then loads them anew. */
export function writeMend(session: Session): Event {
	const {draft} = mendingOf(session)!.fix.proof;
	try {
		writeChanges(draft);
		return {kind: 'message', text: `Wrote ${count(draft.changes.size, 'file')}.`, isError: false};
	} catch (error) {
		if (error instanceof InputError) {
			return {kind: 'message', text: noticeInBrief(error), isError: true};
		}

		throw error;
	}
}
