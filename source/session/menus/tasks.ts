import type {PairMarks} from '../../analysis/setup.js';
import {outline, placeOf} from '../../analysis/outline.js';
import {describePairs} from '../../analysis/sentences/inputs.js';
import {refersTo} from '../../engine/task-reference.js';
import type {Task} from '../../project/playbook.js';
import {referenceTo, stepsFrom} from '../aim.js';
import {change} from '../changes.js';
import {offer} from '../overlay.js';
import {momentOf, type Session} from '../session.js';
import {taskItem} from '../task-label.js';
import {goTo} from '../travel.js';

/** Lists each task of the run once. Choosing one goes to its next start, or else to its last. */
export function offerJump(session: Session): Session {
	const {timeline, position} = session;
	const targets = new Map<string, {task: Task; position: number}>();
	for (const {task, index} of stepsFrom(timeline, 0)) {
		if ((targets.get(placeOf(task))?.position ?? 0) <= position) {
			targets.set(placeOf(task), {task, position: index + 1});
		}
	}

	const {step} = momentOf(session);
	return offer(session, {
		title: 'Go to a task',
		isSearchable: true,
		cursor: step && [...targets.keys()].indexOf(placeOf(step.task)),
		items: [...targets.values()].map(target => ({...taskItem(timeline, target.task), choose: current => goTo(current, target.position)})),
	});
}

function mark(session: Session, task: Task, role: keyof PairMarks | undefined, label: string): Session {
	const {timeline} = session;
	const marksAs = (kind: keyof PairMarks) => [...timeline.setup.pairs[kind].filter(reference => !refersTo(reference, task)), ...kind === role ? [referenceTo(timeline, task)] : []];
	return change(session, {pairs: {drain: marksAs('drain'), return: marksAs('return'), notPair: marksAs('notPair')}}, `"${taskItem(timeline, task).label}" ${label}`);
}

function offerRoles(session: Session, task: Task): Session {
	return offer(session, {
		title: taskItem(session.timeline, task).label,
		items: [
			{label: 'Drain step', detail: 'takes a host out of service', choose: current => mark(current, task, 'drain', 'is now a drain step')},
			{label: 'Return step', detail: 'puts it back', choose: current => mark(current, task, 'return', 'is now a return step')},
			{label: 'Neither', detail: 'whatever it looks like', choose: current => mark(current, task, 'notPair', 'is now an ordinary task')},
			{label: 'As recognised', detail: 'from its module or name', choose: current => mark(current, task, undefined, 'is no longer marked')},
		],
	});
}

export function offerPairs(session: Session): Session {
	const {timeline} = session;
	const written = timeline.project.plays.flatMap(play => [
		...outline(timeline.project, play, [...play.preTasks, ...play.tasks, ...play.postTasks]).map(({task}) => task),
		...play.handlers,
	]);
	const tasks = [...new Map([...written, ...timeline.steps.map(({task}) => task)].filter(task => !task.implicit).map(task => [placeOf(task), task])).values()];
	const {step, next} = momentOf(session);
	const here = step ?? next;
	return offer(session, {
		title: 'Mark a drain or return step',
		help: describePairs(timeline),
		isSearchable: true,
		cursor: here && tasks.findIndex(task => placeOf(task) === placeOf(here.task)),
		items: tasks.map(task => {
			const item = taskItem(timeline, task);
			const role = timeline.pairs.of(task);
			return {...item, detail: role ? `${role.direction} · ${item.detail}` : item.detail, choose: current => offerRoles(current, task)};
		}),
	});
}
