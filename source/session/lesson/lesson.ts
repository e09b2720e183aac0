import type {Scenario} from '../../scenario/scenario.js';
import type {Staged, StagedBeat} from '../../scenario/course/stage-beats.js';
import {openSession, type Session} from '../session.js';
import {goTo} from '../stepping.js';
import type {LessonResult} from '../../scenario/course/progress.js';
import type {Marking} from '../../scenario/course/questions.js';

/** A scenario's beats, and which one is on show. A challenge comes after the last beat. */
export type Lesson = {
	readonly scenario: Scenario;
	readonly stops: readonly StagedBeat[];
	readonly index: number;
	/** The answer that the learner is making: the digits typed, or none while hosts are picked. */
	readonly draft?: string;
	/** How the learner's latest guess at each question was marked, by the index of its answer. */
	readonly markings?: ReadonlyMap<number, Marking>;
	/** Whether the first guess at each question was right. Only that one counts for the score. */
	readonly firstTries?: ReadonlyMap<number, boolean>;
	readonly showsNotes?: boolean;
	/** Whether the learner has got to the last beat or, where there is a challenge, solved it. */
	readonly isDone?: boolean;
};

/** A fresh session on a scene, with what `previous` had of the user's own choices. */
export function sessionAt(
	{timeline, position, view = 'hosts', hosts}: Staged,
	previous?: Session,
): Session {
	const {isThemeSwapped = false, hasPicker} = previous ?? {};
	const session = goTo(
		{
			...openSession(timeline),
			view,
			isThemeSwapped,
			hasPicker,
		},
		position,
	);
	const selected =
		hosts && [...timeline.fleet, ...timeline.others].find(({name}) => hosts.has(name));
	return selected ? {...session, selected} : session;
}

export function scoreOf({firstTries = new Map()}: Lesson): {right: number; answered: number} {
	return {right: [...firstTries.values()].filter(Boolean).length, answered: firstTries.size};
}

export const resultOf = ({lesson}: Session): LessonResult => ({
	done: lesson?.isDone === true,
	...(lesson ? scoreOf(lesson) : {right: 0, answered: 0}),
});
