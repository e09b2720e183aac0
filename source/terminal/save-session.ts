import {shellWord} from '../explain/command-line.js';
import {noticeInBrief} from '../explain/notice.js';
import {InputError} from '../base/input-error.js';
import {writeWhole} from '../disk/write-whole.js';
import {scenarioText} from '../scenario/save.js';
import {sceneViews} from '../scenario/scenario.js';
import type {SaveRequest} from '../session/lesson/saving.js';
import type {Event} from '../session/reduce.js';
import type {Session} from '../session/session.js';
import {isTaken, locate} from '../disk/typed-path.js';

function write(
	{timeline, position, showsRecap, view}: Session,
	file: string,
	name: string,
): boolean {
	if (timeline.project.filesRead().some(each => each.path === file)) {
		throw new InputError(`Not saved: ${name} is a file of the project.`, {
			hint: 'Choose another name.',
		});
	}

	const open = {
		to: showsRecap ? 'end' : position > 0 ? `step ${position}` : undefined,
		show: sceneViews.find(each => each === view && each !== 'hosts'),
	};
	const {text, hidesSecrets} = scenarioText(timeline, {file, open});
	writeWhole(file, text, name);
	return hidesSecrets;
}

/** Serves the `s` key: writes the session's run as a scenario, and tells how that went. */
export function saveSession(session: Session, request: SaveRequest, folder: string): Event {
	const file = locate(request.file, folder);
	if (!request.mayReplace && isTaken(file)) {
		return {kind: 'file-exists', request};
	}

	try {
		const hidesSecrets = write(session, file, request.file);
		const word = shellWord(request.file.startsWith('~/') ? file : request.file);
		const advice = hidesSecrets ? '  Secret values are left out; give them again with -e.' : '';
		return {
			kind: 'message',
			text: `Saved. Open it with: rollscope ${word}${advice}`,
			isError: false,
		};
	} catch (error) {
		if (error instanceof InputError) {
			return {kind: 'message', text: noticeInBrief(error), isError: true};
		}

		throw error;
	}
}
