import {count} from '../explain/words.js';
import type {Step} from '../engine/index.js';
import {clamp} from './binding.js';
import {momentOf, withMessage, type Session, type Update} from './session.js';

const speeds = [0.5, 1, 2, 4, 8, 16, 32, 64];

/** Keeps the selection in the current batch until the user moves it. */
function follow(session: Session, batch = momentOf(session).batch): Session {
	const hosts = batch?.play.index === momentOf(session).rollout?.index ? batch?.hosts : undefined;
	const isInBatch = session.selected !== undefined && hosts?.includes(session.selected);
	return session.followsBatch && hosts?.[0] && !isInBatch
		? {...session, selected: hosts[0]}
		: session;
}

/** A position past the last one opens the recap. */
export function goTo(session: Session, wanted: number): Session {
	const position = session.timeline.reach(wanted);
	return follow({
		...session,
		position,
		showsRecap: wanted > position,
		scroll: undefined,
		attention: 'run',
	});
}

export const stepBy = (session: Session, steps: number): Session =>
	goTo(session, session.position + steps);

/**
Goes to the border between two batches, and selects a host of the one about to start, because
that is where a fault would act.
*/
function goToBoundary(session: Session, position: number): Session {
	const moved = goTo(session, position);
	return follow(moved, momentOf(moved).next?.batch);
}

export const nextBatch: Update = session =>
	goToBoundary(
		session,
		momentOf(session).isEnd ? Infinity : session.timeline.nextBatch(session.position),
	);
export const previousBatch: Update = session =>
	goToBoundary(session, session.timeline.previousBatch(session.position));

/** Nothing changed, failed or was decided in it. */
const isIdle = (step: Step) =>
	step.fired.length === 0 &&
	step.decisions.every(({rule}) => rule === 'budget') &&
	step.outcomes.every(({status}) => status === 'skipped' || status === 'ok');

export const skipIdle =
	(direction: 1 | -1): Update =>
	session => {
		const {timeline} = session;
		let position = session.position + direction;
		while (
			position > 0 &&
			timeline.reach(position + 1) > position &&
			isIdle(timeline.steps[position - 1]!)
		) {
			position += direction;
		}

		return goTo(session, position);
	};

export function togglePlaying(session: Session): Session {
	const start = !session.isPlaying && momentOf(session).isEnd ? goTo(session, 0) : session;
	return {...start, isPlaying: !session.isPlaying};
}

export const changeSpeed =
	(by: 1 | -1): Update =>
	session => {
		const speed = speeds[clamp(speeds.indexOf(session.speed) + by, 0, speeds.length - 1)]!;
		const pace =
			speed < 1 ? `a task every ${1 / speed} seconds` : `${count(speed, 'task')} a second`;
		return withMessage({...session, speed}, `Plays ${pace}.`);
	};

/** Moves one step on, while the run is playing. */
export function tick(session: Session): Session {
	if (!session.isPlaying) {
		return session;
	}

	const moved = stepBy(session, 1);
	return {...moved, isPlaying: !moved.showsRecap, message: undefined};
}
