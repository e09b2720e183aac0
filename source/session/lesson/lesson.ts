import type {Scenario} from '../../scenario/scenario.js';
import type {Staged, StagedBeat} from '../../scenario/course/stage-beats.js';
import {openSession, type Session} from '../session.js';
import {goTo} from '../stepping.js';

/** A scenario's beats, and which one is on show. A challenge comes after the last beat. */
export type Lesson = {
	readonly scenario: Scenario;
	readonly stops: readonly StagedBeat[];
	readonly index: number;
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
