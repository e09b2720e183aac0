import {isRunning} from '../timeline/step-source.js';
import {needsPlaybook, type Timeline} from '../timeline/timeline.js';
import type {Binding} from './binding.js';
import {switchTo} from './change-setup.js';
import type {Session} from './session.js';
import {goTo} from './stepping.js';

function withTimeline(session: Session, timeline: Timeline): Session {
	// A longer log is no change to compare with, and an open menu holds the hosts of the old one.
	const overlay = session.overlay?.kind === 'page' ? session.overlay : undefined;
	return {...switchTo(session, timeline, ''), previous: session.previous, overlay};
}

/** At the latest step of a run that goes on, and at the recap of one that is over. */
export function atEndOfLog(session: Session, timeline = session.timeline): Session {
	const moved = timeline === session.timeline ? session : withTimeline(session, timeline);
	return goTo(moved, isRunning(timeline) ? timeline.steps.length : Infinity);
}

/** Moves on to a longer log. The screen keeps up with it, unless the user has stepped back. */
export function logGrew(session: Session, timeline: Timeline): Session {
	const {timeline: shown, position, overlay, undo} = session;
	if (!shown.source.log) {
		// The user is trying a what-if, and undoing it leads back to the log as it is by now.
		const [first, ...rest] = undo;
		return first ? {...session, undo: [{...first, setup: timeline.setup}, ...rest]} : session;
	}

	if (overlay && overlay.kind !== 'page' && isRunning(timeline)) {
		return session;
	}

	return position >= shown.steps.length
		? atEndOfLog(session, timeline)
		: withTimeline(session, timeline);
}

const refuse = (): never => {
	throw needsPlaybook();
};

/** With no playbook to simulate, these keys say so before they open a menu. */
export const logAloneBindings: readonly Binding[] = [
	{
		label: '',
		help: '',
		when: ({timeline}) => timeline.setup.isLogAlone === true,
		actions: Object.fromEntries([...'fFumciIwadx'].map(key => [key, refuse])),
	},
];
