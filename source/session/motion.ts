import type {Session, ViewName} from './session.js';
import {goTo} from './stepping.js';

const viewsThatMove = new Set<ViewName>(['hosts', 'timeline', 'capacity']);

/** Where a jump sets out from, if it goes forward through a run that is on show. */
function startOfJump(before: Session, after: Session): number | undefined {
	if (after.overlay !== undefined || after.isPlaying || !viewsThatMove.has(after.view)) {
		return undefined;
	}

	const {lesson} = after;
	if (lesson && before.lesson && lesson.index !== before.lesson.index) {
		const stop = lesson.index === before.lesson.index + 1 ? lesson.stops[lesson.index] : undefined;
		return stop && (stop.beat.restarts ? -1 : before.position);
	}

	return after.timeline === before.timeline ? before.position : undefined;
}

/** A caption is true only at its own place, so there is none on the way. A question stays. */
function onTheWay(before: Session, after: Session): Session {
	const {guide, lesson} = after;
	const isAnswer = lesson?.stops[lesson.index]?.beat.kind === 'answer';
	const question = isAnswer ? before.guide?.paragraphs.slice(0, 1) : undefined;
	return {
		...after,
		message: undefined,
		guide: guide && {...guide, hosts: undefined, picks: undefined, paragraphs: question ?? []},
	};
}

/** The sessions that a jump of several steps passes through: at most `most`, evenly spread. */
export function sessionsOnTheWay(before: Session, after: Session, most: number): Session[] {
	const start = startOfJump(before, after) ?? after.position;
	const distance = after.position - start;
	const size = Math.max(0, Math.min(distance - 1, most));
	return Array.from({length: size}, (_, index) =>
		goTo(onTheWay(before, after), start + Math.round(((index + 1) * distance) / (size + 1))),
	);
}
