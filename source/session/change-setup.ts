import {placeOf} from '../project/tasks/outline.js';
import type {Step} from '../engine/index.js';
import type {Setup} from '../setup/setup.js';
import type {Timeline} from '../timeline/timeline.js';
import type {Host} from '../project/project.js';
import {everyHost} from './selection.js';
import {withError, withMessage, type Revision, type Session} from './session.js';
import {goTo} from './stepping.js';

const mostRevisions = 200;

/**
The position in another run that is most like this step's: the same task in the same batch, or
else the start of that batch.
*/
function samePlace(step: Step | undefined, timeline: Timeline): number {
	if (!step) {
		return 0;
	}

	if (timeline.reach(step.index + 1) > step.index && timeline.steps[step.index] === step) {
		return step.index + 1;
	}

	const order = ({batch}: Step) =>
		batch.play.index - step.batch.play.index || batch.number - step.batch.number;
	const inBatch: Step[] = [];
	let index = 0;
	for (; timeline.reach(index + 1) > index && order(timeline.steps[index]!) <= 0; index++) {
		if (order(timeline.steps[index]!) === 0) {
			inBatch.push(timeline.steps[index]!);
		}
	}

	const offset = step.index - step.batch.firstStep;
	const distance = (other: Step) => Math.abs(other.index - other.batch.firstStep - offset);
	const nearestFirst = inBatch.toSorted((a, b) => distance(a) - distance(b));
	const match =
		nearestFirst.find(({name}) => name === step.name) ??
		nearestFirst.find(({task}) => placeOf(task) === placeOf(step.task)) ??
		nearestFirst[0];
	return match ? match.index + 1 : index;
}

/** Moves the session to another run, keeping its place and its hosts. */
export function switchTo(session: Session, timeline: Timeline, change: string): Session {
	const position = session.showsRecap
		? Infinity
		: samePlace(session.timeline.steps[session.position - 1], timeline);
	let {selected, marked} = session;
	if (timeline.fleet !== session.timeline.fleet) {
		const hosts = new Map(everyHost(timeline).map(host => [host.name, host]));
		selected = hosts.get(selected?.name ?? '') ?? timeline.fleet[0];
		marked = new Set([...marked].flatMap(({name}): Host[] | Host => hosts.get(name) ?? []));
	}

	const moved = goTo(
		{
			...session,
			timeline,
			previous: {timeline: session.timeline, change},
			selected,
			marked,
		},
		position,
	);
	// A change must not take the selection from the host that it was made for.
	return moved.position === session.position ? {...moved, selected} : moved;
}

/**
Changes the setup in a way that can be undone. Throws an InputError if the new setup names
something that does not exist. `label` tells of the change, and `undone` of taking it back.
*/
export function changeSetup(
	session: Session,
	changes: Partial<Setup>,
	label: string,
	undone = `Undid the change: ${label}`,
): Session {
	const {setup} = session.timeline;
	const changed = switchTo(session, session.timeline.withSetup({...setup, ...changes}), label);
	return withMessage(
		{...changed, undo: [...session.undo, {setup, label, undone}].slice(-mostRevisions), redo: []},
		`${label}.`,
	);
}

function restore(session: Session, from: 'undo' | 'redo', to: 'undo' | 'redo'): Session {
	const revision = session[from].at(-1);
	if (!revision) {
		return withError(session, `Nothing to ${from}.`);
	}

	const wayBack: Revision = {...revision, setup: session.timeline.setup};
	const label = from === 'undo' ? revision.undone : `Redone. ${revision.label}`;
	const restored = switchTo(session, session.timeline.withSetup(revision.setup), label);
	return withMessage(
		{...restored, [from]: session[from].slice(0, -1), [to]: [...session[to], wayBack]},
		`${label}.`,
	);
}

export const undo = (session: Session): Session => restore(session, 'undo', 'redo');
export const redo = (session: Session): Session => restore(session, 'redo', 'undo');
