import type {PairMarks} from '../../setup/setup.js';
import {outlinedTasks, placeOf} from '../../project/tasks/outline.js';
import {refersTo} from '../../project/tasks/references.js';
import {referenceTo} from '../../timeline/task-references.js';
import {describePairs} from '../../explain/inputs.js';
import type {Task} from '../../project/playbook.js';
import {stepsFrom} from '../fault-placement.js';
import {changeSetup} from '../change-setup.js';
import {openMenu} from '../overlay.js';
import {momentOf, type Session} from '../session.js';
import {eachOnce, taskItem} from '../task-label.js';
import {goTo} from '../stepping.js';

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
	return openMenu(session, {
		title: 'Go to a task',
		isSearchable: true,
		cursor: step && [...targets.keys()].indexOf(placeOf(step.task)),
		verb: 'go',
		items: [...targets.values()].map(({task, position}) => ({
			...taskItem(task),
			choose: current => goTo(current, position),
		})),
	});
}

type Role = {
	readonly kind?: keyof PairMarks;
	readonly label: string;
	readonly detail: string;
	readonly result: string;
};

const roles: readonly Role[] = [
	{
		kind: 'drain',
		label: 'Drain step',
		detail: 'takes a host out of service',
		result: 'is now a drain step',
	},
	{
		kind: 'return',
		label: 'Return step',
		detail: 'puts it back',
		result: 'is now a return step',
	},
	{
		kind: 'notPair',
		label: 'Neither',
		detail: 'whatever it looks like',
		result: 'is now an ordinary task',
	},
	{label: 'As recognised', detail: 'from its module or name', result: 'is no longer marked'},
];

function mark(session: Session, task: Task, role: Role): Session {
	const {timeline} = session;
	const marksAs = (kind: keyof PairMarks) => [
		...timeline.setup.pairs[kind].filter(reference => !refersTo(reference, task)),
		...(kind === role.kind ? [referenceTo(timeline, task)] : []),
	];
	const pairs = {drain: marksAs('drain'), return: marksAs('return'), notPair: marksAs('notPair')};
	return changeSetup(session, {pairs}, `"${taskItem(task).label}" ${role.result}`);
}

const offerRoles = (session: Session, task: Task) =>
	openMenu(session, {
		title: taskItem(task).label,
		items: roles.map(role => ({
			label: role.label,
			detail: role.detail,
			choose: current => mark(current, task, role),
		})),
	});

export function offerPairs(session: Session): Session {
	const {timeline} = session;
	const {project} = timeline;
	const written = project.plays.flatMap(play => [
		...outlinedTasks(project, play),
		...play.handlers,
	]);
	const tasks = eachOnce(
		[...written, ...timeline.steps.map(({task}) => task)].filter(task => !task.implicit),
	);
	const {step, next} = momentOf(session);
	const here = step ?? next;
	return openMenu(session, {
		title: 'Mark a drain or return step',
		help: describePairs(timeline),
		isSearchable: true,
		cursor: here && tasks.findIndex(task => placeOf(task) === placeOf(here.task)),
		items: tasks.map(task => {
			const {label, detail} = taskItem(task);
			const pair = timeline.pairs.of(task);
			return {
				label: pair ? `${label} (${pair.direction})` : label,
				detail,
				choose: current => offerRoles(current, task),
			};
		}),
	});
}
