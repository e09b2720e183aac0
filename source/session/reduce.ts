import {InputError, type Notice} from '../base/input-error.js';
import {printable} from '../base/printable.js';
import type {Project} from '../project/project.js';
import {actionFor, type Key, type Viewport} from './binding.js';
import {type} from './dialog-keys.js';
import {activeBindings} from './keys.js';
import {followLesson} from './lesson/keys.js';
import {reload} from './reload.js';
import {withError, type Session, type Update} from './session.js';
import {tick} from './travel.js';

export type Event =
	| {readonly kind: 'key'; readonly key: Key}
	| {readonly kind: 'tick'}
	/** What came of a request. */
	| {readonly kind: 'answer'; readonly update: Update}
	/** The project's files were saved, and load or do not. */
	| {readonly kind: 'reloaded'; readonly project: Project}
	| {readonly kind: 'broken'; readonly notice: Notice};

function press(session: Session, key: Key, viewport: Viewport): Session {
	const quiet = {...session, message: undefined};
	const action = actionFor(activeBindings(session), session, key);
	return action ? action(quiet, viewport) : type(quiet, key);
}

function apply(session: Session, event: Event, viewport: Viewport): Session {
	switch (event.kind) {
		case 'key': {
			return press(session, event.key, viewport);
		}

		case 'tick': {
			return tick(session);
		}

		case 'answer': {
			return event.update(session);
		}

		case 'reloaded': {
			return reload(session, event.project);
		}

		case 'broken': {
			return {...session, brokenSave: event.notice};
		}
	}
}

/** The session after an event. Bad input leaves the run as it was, and says why. */
export function reduce(session: Session, event: Event, viewport: Viewport): Session {
	const settled = {...session, request: undefined};
	try {
		return followLesson(apply(settled, event, viewport));
	} catch (error) {
		if (!(error instanceof InputError)) {
			throw error;
		}

		const complaint = printable([error.message, error.hint].filter(Boolean).join(' '));
		return event.kind === 'reloaded'
			? {...settled, brokenSave: error}
			: withError(settled, complaint);
	}
}
