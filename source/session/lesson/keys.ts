import type {KeyAction, Binding} from '../binding.js';
import {closeOverlay, openMenu} from '../overlay.js';
import type {Session} from '../session.js';
import {isInChallenge, isSolved, withGoal} from './challenge.js';
import {askToRecord, askToSave} from './saving.js';
import {isAtStop, leaveScript, offerBeats, rejoinScript, toggleNotes} from './walkthrough.js';

export const isOnScript = (session: Session): boolean =>
	session.lesson !== undefined && session.guide !== undefined && !isInChallenge(session);
const isOffScript = ({lesson, guide}: Session) => lesson !== undefined && guide === undefined;

/**
 * Runs after each event. A key that moves or changes the run leaves the lesson's script, so that
 * narration never stands under a run that it is not true of.
 */
export function followLesson(session: Session): Session {
	if (isInChallenge(session)) {
		return withGoal(session);
	}

	if (!isOnScript(session) || isAtStop(session)) {
		return session;
	}

	// A learner who sets to work at the beat that introduces a challenge has started it.
	const lesson = session.lesson!;
	const {scenario, stops, index} = lesson;
	const hasStarted =
		scenario.challenge !== undefined &&
		!scenario.challenge.repair &&
		index === stops.length - 1 &&
		stops[index]!.beat.setup === scenario.setup;
	return hasStarted
		? withGoal({...session, lesson: {...lesson, index: stops.length}})
		: leaveScript(session);
}

/** A clicker has no L, so one click past the recap goes back to the script. */
export const orRejoin =
	(step: KeyAction): KeyAction =>
	(session, viewport) =>
		isOffScript(session) && session.showsRecap ? rejoinScript(session) : step(session, viewport);

const leave = (session: Session): Session => ({
	...session,
	request: {kind: 'picker', isDone: session.lesson?.isDone === true},
});

const toPicker: KeyAction = session =>
	session.undo.length === 0 || isSolved(session)
		? leave(session)
		: openMenu(session, {
				title: 'Leave, and lose your changes?',
				items: [
					{label: 'Stay', detail: 's saves them', choose: closeOverlay},
					{label: 'Back to the lessons', choose: leave},
				],
			});

export const lessonBindings: readonly Binding[] = [
	{
		label: 's',
		help: 'save this run as a scenario',
		actions: {s: askToSave},
	},
	{
		label: 'R',
		help: 'save your keys as a screencast',
		actions: {R: askToRecord},
	},
	{
		label: 'L',
		help: "leave a lesson's script, to try something",
		actions: {L: leaveScript},
		hint: {keys: 'L', text: 'explore', rank: 0},
		when: isOnScript,
	},
	{
		label: 'L',
		help: 'go back to the script',
		actions: {L: rejoinScript},
		hint: {keys: 'L', text: 'lesson', rank: 0},
		when: isOffScript,
	},
	{
		label: '#',
		help: 'go to a beat of the lesson',
		actions: {'#': offerBeats},
		when: ({lesson}) => Boolean(lesson?.stops.length),
	},
	{
		label: 'O',
		help: "show or hide the speaker's notes",
		actions: {O: toggleNotes},
		when: isOnScript,
	},
	{
		label: 'Esc',
		help: 'back to the list of lessons',
		actions: {Esc: toPicker},
		hint: {keys: 'Esc', text: 'lessons', rank: 0},
		when: session =>
			session.hasPicker === true &&
			!session.overlay &&
			(session.view === 'hosts' || isOnScript(session)),
	},
];
