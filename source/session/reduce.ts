import {openTimeline} from '../analysis/timeline.js';
import {InputError, type Notice} from '../base/input-error.js';
import {printable} from '../base/printable.js';
import type {Project} from '../project/project.js';
import {actionFor, type Key, type Viewport} from './binding.js';
import {switchTo} from './changes.js';
import {activeBindings} from './keys.js';
import {type} from './overlay.js';
import {refuse, say, type Session} from './session.js';
import {tick} from './travel.js';

export type Event =
	| {readonly kind: 'key'; readonly key: Key}
	| {readonly kind: 'tick'}
	/** The project's files were saved, and load or do not. */
	| {readonly kind: 'reloaded'; readonly project: Project}
	| {readonly kind: 'broken'; readonly notice: Notice};

function press(session: Session, key: Key, viewport: Viewport): Session {
	const quiet = {...session, message: undefined};
	const action = actionFor(activeBindings(session), session, key);
	return action ? action(quiet, viewport) : type(quiet, key);
}

function reload(session: Session, project: Project): Session {
	const reloaded = switchTo(session, openTimeline(session.timeline.setup, project), 'The files were edited');
	// A menu holds hosts and tasks of the project that it was opened on.
	const overlay = session.overlay?.kind === 'page' ? session.overlay : undefined;
	return say({...reloaded, overlay, brokenSave: undefined}, 'Reloaded, with the same faults. The compare view shows what the edit changed.');
}

function apply(session: Session, event: Event, viewport: Viewport): Session {
	switch (event.kind) {
		case 'key': {
			return press(session, event.key, viewport);
		}

		case 'tick': {
			return tick(session);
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
		return apply(settled, event, viewport);
	} catch (error) {
		if (!(error instanceof InputError)) {
			throw error;
		}

		return event.kind === 'reloaded' ? {...settled, brokenSave: error} : refuse(settled, printable([error.message, error.hint].filter(Boolean).join(' ')));
	}
}
