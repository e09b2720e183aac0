import type {Action, Binding} from '../binding.js';
import {close, offer} from '../overlay.js';
import type {Session} from '../session.js';
import {withGoal} from './challenge.js';
import {askToRecord, askToSave} from './saving.js';
import {isAtStop, leaveScript, rejoinScript} from './walkthrough.js';

const isInChallenge = ({lesson}: Session) => lesson !== undefined && lesson.index === lesson.stops.length;
const isOnScript = (session: Session) => session.lesson !== undefined && session.guide !== undefined && !isInChallenge(session);

/** After each event: a key that moves or changes the run leaves the script, so that no narration stands under a run that it is not true of. */
export function followLesson(session: Session): Session {
	if (isInChallenge(session)) {
		return withGoal(session);
	}

	return isOnScript(session) && !isAtStop(session) ? leaveScript(session) : session;
}

const leave = (session: Session): Session => ({...session, request: {kind: 'picker', isDone: false}});

const toPicker: Action = session => session.undo.length === 0
	? leave(session)
	: offer(session, {title: 'Leave, and lose your changes?', items: [{label: 'Stay', detail: 's saves them', choose: close}, {label: 'Back to the lessons', choose: leave}]});

export const lessonBindings: readonly Binding[] = [
	{
		label: 's', help: 'save this run as a scenario', actions: {s: askToSave},
	},
	{
		label: 'R', help: 'save your keys as a screencast', actions: {R: askToRecord},
	},
	{
		label: 'L', help: 'leave a lesson\'s script, to try something', actions: {L: leaveScript}, hint: {keys: 'L', text: 'explore', rank: 0}, when: isOnScript,
	},
	{
		label: 'L', help: 'go back to the script', actions: {L: rejoinScript}, hint: {keys: 'L', text: 'lesson', rank: 0}, when: session => session.lesson !== undefined && !session.guide,
	},
	{
		label: 'Esc',
		help: 'back to the list of lessons',
		actions: {Esc: toPicker},
		hint: {keys: 'Esc', text: 'lessons', rank: 0},
		when: session => session.hasPicker === true && !session.overlay && (session.view === 'hosts' || isOnScript(session)),
	},
];
