import {InputError} from '../../base/input-error.js';
import {noticeInBrief} from '../../explain/notice.js';
import {inScenario} from '../../scenario/place-errors.js';
import {openTimeline} from '../../timeline/timeline.js';
import type {Scenario} from '../../scenario/scenario.js';
import {playScript, stage} from '../../scenario/course/stage-beats.js';
import {withError, withMessage, type Session} from '../session.js';
import {goTo} from '../stepping.js';
import {count} from '../../explain/words.js';
import {usageError} from '../../setup/fault-flags.js';
import {startChallenge} from './challenge.js';
import {sessionAt} from './lesson.js';
import {showStop} from './walkthrough.js';

/** The session of each beat, with its captions in `guide.paragraphs`. */
export function beatSessions(scenario: Scenario): Session[] {
	const lesson = {scenario, stops: playScript(scenario), index: 0};
	return lesson.stops.map((_, index) => showStop(lesson, index));
}

/** What follows the goal tells which keys to press, and a viewer has none. */
const goalAlone = (session: Session): Session => ({
	...session,
	guide: {...session.guide!, paragraphs: session.guide!.paragraphs.slice(0, 1)},
});

/** The same, and then a challenge's goal: all that can be shown without a learner. */
export function scriptedSessions(scenario: Scenario): Session[] {
	const beats = beatSessions(scenario);
	return scenario.challenge && beats.length > 0
		? [...beats, goalAlone(startChallenge(beats[0]!.lesson!))]
		: beats;
}

/** `beat` counts from 1, as the screen does. */
export type LessonOptions = {
	readonly hasPicker?: boolean;
	readonly beat?: number;
	readonly showsNotes?: boolean;
};

/** The session that a scenario opens on: its first beat, its challenge, or else its run. */
export function openScenario(
	scenario: Scenario,
	{hasPicker = false, beat, showsNotes}: LessonOptions = {},
): Session {
	const stops = playScript(scenario);
	if (beat !== undefined && beat > stops.length) {
		throw usageError(`There is no beat ${beat}: this has ${count(stops.length, 'beat')}.`);
	}

	const lesson = {scenario, stops, index: 0, showsNotes};
	if (stops.length > 0 || scenario.challenge) {
		return {
			...(stops.length > 0 ? showStop(lesson, (beat ?? 1) - 1) : startChallenge(lesson)),
			hasPicker,
		};
	}

	const session = {
		...sessionAt(stage(scenario, scenario.opening, openTimeline(scenario.setup))),
		hasPicker,
	};
	return scenario.summary ? withMessage(session, scenario.summary.replaceAll('`', '')) : session;
}

/** Moves a reloaded scenario to the beat or step that the user had reached before. */
function resumeIn(opened: Session, before: Session): Session {
	const {lesson} = opened;
	if (!lesson) {
		return goTo(
			{...opened, hasPicker: before.hasPicker, isThemeSwapped: before.isThemeSwapped},
			before.showsRecap ? Infinity : before.position,
		);
	}

	const index = before.lesson?.index ?? 0;
	return index >= lesson.stops.length && lesson.scenario.challenge
		? startChallenge(lesson, before)
		: showStop(lesson, Math.min(index, lesson.stops.length - 1), before);
}

/** Shows an author the scenario as it was just saved, at the beat that is on screen. */
export function reloadScenario(session: Session, scenario: Scenario): Session {
	try {
		const opened = inScenario(scenario.file, () =>
			openScenario(scenario, {showsNotes: session.lesson?.showsNotes}),
		);
		return withMessage(resumeIn(opened, session), 'Reloaded.');
	} catch (error) {
		if (error instanceof InputError) {
			return withError(session, notReloaded(error));
		}

		throw error;
	}
}

export const notReloaded = (error: InputError): string => `Not reloaded. ${noticeInBrief(error)}`;
