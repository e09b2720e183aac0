import {playScript} from '../../scenario/course/stage-beats.js';
import type {KeyAction, Binding} from '../binding.js';
import {withMessage, type Session} from '../session.js';
import {printable} from '../../base/printable.js';
import {shorten} from '../../explain/words.js';
import {lastSentenceOf} from '../../scenario/course/questions.js';
import {openMenu} from '../overlay.js';
import {narrationOf, notesAt} from './narration.js';
import {scoreOf, sessionAt, type Lesson} from './lesson.js';
import {startChallenge} from './challenge.js';
import {answerKeysAt} from './answer-keys.js';

/** The session at one of a lesson's stops. */
export function showStop(lesson: Lesson, index: number, previous?: Session): Session {
	const {scenario, stops} = lesson;
	const stop = stops[index]!;
	const isLast = index === stops.length - 1;
	const {right, answered} = scoreOf(lesson);
	const score = isLast && answered > 0 ? ` · ${right} of ${answered} right` : '';
	const answering = answerKeysAt(lesson, index);
	const isDone = lesson.isDone === true || (isLast && !scenario.challenge);
	return {
		...sessionAt(stop, previous),
		...(stop.comparedWith && {
			view: 'compare',
			previous: {timeline: stop.comparedWith, change: 'The lesson changed the run'},
		}),
		lesson: {...lesson, index, isDone, draft: undefined},
		guide: {
			title: scenario.title,
			note: `${index + 1}/${stops.length}${score}`,
			paragraphs: narrationOf(lesson, index),
			hosts: stop.hosts,
			picks: lesson.markings?.get(index)?.picks,
			source: stop.source,
			onPick: answering.onPick,
			bindings: [...answering.bindings, ...beatBindings(onwardWord(lesson, index))],
		},
	};
}

function onwardWord({scenario, stops}: Lesson, index: number): string {
	if (index === stops.length - 1) {
		return scenario.challenge ? 'start' : 'finish';
	}

	return stops[index + 1]!.beat.kind === 'answer' ? 'reveal' : 'next';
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
		: withMessage(session, 'That was the last beat. Press L to explore this run, or q to quit.');
};

const previousBeat: KeyAction = session =>
	showStop(session.lesson!, Math.max(0, session.lesson!.index - 1), session);

export function offerBeats(session: Session): Session {
	const {stops, index} = session.lesson!;
	// An answer's own words would give it away.
	const labelOf = ({kind, text = ''}: (typeof stops)[number]['beat']) =>
		({answer: 'The answer', takeaway: 'The takeaway', question: lastSentenceOf(text), say: text})[
			kind
		];
	return openMenu(session, {
		title: 'Go to a beat',
		isSearchable: true,
		cursor: index,
		items: stops.map(({beat}, place) => ({
			label: `${place + 1}. ${printable(shorten(labelOf(beat).replaceAll('`', ''), 60))}`,
			choose: current => showStop(current.lesson!, place, current),
		})),
	});
}

export function toggleNotes(session: Session): Session {
	const lesson = {...session.lesson!, showsNotes: !session.lesson!.showsNotes};
	const shown = showStop(lesson, lesson.index, session);
	return lesson.showsNotes && !notesAt(lesson, lesson.index)
		? withMessage(shown, 'Speaker notes are on, and this beat has none.')
		: shown;
}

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
		hint: ({lesson}) =>
			lesson!.draft === undefined ? {keys: 'p', text: 'back', rank: 0} : undefined,
	},
	{
		label: 'Space → ←',
		help: 'next, next, previous beat',
		actions: {Space: nextBeat, Right: nextBeat, Left: previousBeat},
		// While an answer is being made, they pick and select hosts.
		when: ({lesson, overlay}) => lesson!.draft === undefined && overlay === undefined,
	},
];

export function leaveScript(session: Session): Session {
	const {message} = session;
	const note = 'Press L to go back to the lesson.';
	return {
		...session,
		lesson: {...session.lesson!, draft: undefined},
		guide: undefined,
		message: {
			text: `${message?.text ?? 'You have left the script, so n and p now move by tasks.'} ${note}`,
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
