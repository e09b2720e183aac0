import {playScript} from '../../scenario/course/stage-beats.js';
import type {KeyAction, Binding} from '../binding.js';
import {withMessage, type Session} from '../session.js';
import {startChallenge} from './challenge.js';
import {sessionAt, type Lesson} from './lesson.js';
import {narrationOf} from './narration.js';

/** The session at one of a lesson's stops. */
export function showStop(lesson: Lesson, index: number, previous?: Session): Session {
	const {scenario, stops} = lesson;
	const stop = stops[index]!;
	return {
		...sessionAt(stop, previous),
		...(stop.comparedWith && {
			view: 'compare',
			previous: {timeline: stop.comparedWith, change: 'The lesson changed the run'},
		}),
		lesson: {...lesson, index},
		guide: {
			title: scenario.title,
			note: `${index + 1}/${stops.length}`,
			paragraphs: narrationOf(stop, scenario.isAltered),
			hosts: stop.hosts,
			source: stop.source,
			bindings: beatBindings(onwardWord(lesson, index)),
		},
	};
}

function onwardWord({scenario, stops}: Lesson, index: number): string {
	if (index === stops.length - 1) {
		return scenario.challenge ? 'start' : 'finish';
	}

	return stops[index]!.beat.kind === 'question' ? 'reveal' : 'next';
}

const nextBeat: KeyAction = session => {
	const lesson = session.lesson!;
	if (lesson.index + 1 < lesson.stops.length) {
		return showStop(lesson, lesson.index + 1, session);
	}

	if (lesson.scenario.challenge) {
		return startChallenge(lesson, session);
	}

	return session.hasPicker
		? {...session, request: {kind: 'picker', isDone: true}}
		: withMessage(session, 'That was the last beat. L explores, and q quits.');
};

const previousBeat: KeyAction = session =>
	showStop(session.lesson!, Math.max(0, session.lesson!.index - 1), session);

const beatBindings = (onward: string): Binding[] => [
	{
		label: 'n',
		help: 'next beat',
		actions: {n: nextBeat, PageDown: nextBeat},
		hint: {keys: 'n', text: onward, rank: 0},
	},
	{
		label: 'p',
		help: 'previous beat',
		actions: {p: previousBeat, PageUp: previousBeat},
		hint: {keys: 'p', text: 'back', rank: 0},
	},
];

export function leaveScript(session: Session): Session {
	const {message} = session;
	const note = 'L goes back to the lesson.';
	return {
		...session,
		guide: undefined,
		message: {
			text: `${message?.text ?? 'Off the script: n and p now move by tasks.'} ${note}`,
			isError: message?.isError ?? false,
		},
	};
}

export function rejoinScript(session: Session): Session {
	const lesson = session.lesson!;
	const index = Math.min(lesson.index, lesson.stops.length - 1);
	// The project is another if its files were saved meanwhile.
	const isStale = !lesson.stops.some(({timeline}) => timeline.project === session.timeline.project);
	return showStop(
		isStale ? {...lesson, stops: playScript(lesson.scenario)} : lesson,
		index,
		session,
	);
}

/** Whether the screen still shows the moment that the narration speaks of. */
export function isAtStop({lesson, timeline, position, isPlaying}: Session): boolean {
	const stop = lesson!.stops[lesson!.index]!;
	return timeline === stop.timeline && position === timeline.reach(stop.position) && !isPlaying;
}
