import {InputError, type Notice} from '../base/input-error.js';
import {printable} from '../base/printable.js';
import type {Project} from '../project/project.js';
import type {Scenario} from '../scenario/scenario.js';
import type {Timeline} from '../timeline/timeline.js';
import type {Viewport} from './binding.js';
import {applyInput, type Input} from './input.js';
import {followLesson} from './lesson/keys.js';
import {reloadScenario} from './lesson/open.js';
import {askToReplace, type SaveRequest} from './lesson/saving.js';
import {logGrew} from './real-run.js';
import {reload} from './reload.js';
import {withError, type Session} from './session.js';
import {tick} from './stepping.js';

/** All that can happen to a session. Events are plain data, so that they can be replayed. */
export type Event =
	| Input
	| {readonly kind: 'tick'}
	/** News from the program around the reducer, such as how a save went. */
	| {readonly kind: 'message'; readonly text: string; readonly isError: boolean}
	/** A save was not made, because it would replace a file. */
	| {readonly kind: 'file-exists'; readonly request: SaveRequest}
	| {readonly kind: 'scenario-saved'; readonly scenario: Scenario}
	/** The project's files were saved, and load or do not. */
	| {readonly kind: 'reloaded'; readonly project: Project}
	| {readonly kind: 'broken'; readonly notice: Notice}
	/** More has come of the log of a run that is under way. */
	| {readonly kind: 'log-grew'; readonly timeline: Timeline};

function apply(session: Session, event: Event, viewport: Viewport): Session {
	switch (event.kind) {
		case 'tick': {
			return tick(session);
		}

		case 'message': {
			return {...session, message: {text: event.text, isError: event.isError}};
		}

		case 'file-exists': {
			return askToReplace(session, event.request);
		}

		case 'scenario-saved': {
			return reloadScenario(session, event.scenario);
		}

		case 'reloaded': {
			return reload(session, event.project);
		}

		case 'log-grew': {
			return logGrew(session, event.timeline);
		}

		case 'broken': {
			return {...session, brokenSave: event.notice};
		}

		default: {
			return applyInput(session, event, viewport);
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
