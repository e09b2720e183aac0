import {fromStart} from '../timeline/task-references.js';
import {describeFault} from '../explain/inputs.js';
import {noticeInBrief} from '../explain/notice.js';
import type {Setup} from '../setup/setup.js';
import {openTimeline} from '../timeline/timeline.js';
import {InputError} from '../base/input-error.js';
import {formatPosition} from '../base/position.js';
import {checkHost, checkTask} from '../project/check-references.js';
import {pointsAt, splitOccurrence} from '../project/tasks/references.js';
import {taskName} from '../project/tasks/as-written.js';
import type {Fault} from '../engine/index.js';
import type {Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import {switchTo} from './change-setup.js';
import {withError, withMessage, viewNames, type Revision, type Session} from './session.js';

/** The line numbers of the tasks in the same file that have this task's name. */
function linesOfNamesakes(task: Task, project: Project): number[] {
	const namesakes = project
		.allTasks()
		.filter(
			other => other.at.file.path === task.at.file.path && taskName(other) === taskName(task),
		);
	return [...new Set(namesakes.map(({at}) => at.line))].sort((a, b) => a - b);
}

/**
Updates a FILE:LINE reference after an edit has moved lines. The task is found again by its name,
and by its place among the tasks of that name.
*/
function follow(reference: string, before: Project, after: Project): string {
	const {name, from} = splitOccurrence(reference);
	const task = before.allTasks().find(each => !each.implicit && pointsAt(name, each));
	if (!task) {
		return reference;
	}

	const line = linesOfNamesakes(task, after)[linesOfNamesakes(task, before).indexOf(task.at.line)];
	// A task that is gone is referred to by name, so that its fault is dropped and does not move to
	// whatever is on that line now.
	return fromStart(line === undefined ? taskName(task) : formatPosition({...task.at, line}), from);
}

function stillApplies({host, task}: Fault, project: Project): boolean {
	try {
		checkHost(host, project);
		if (task !== undefined) {
			checkTask(task, project);
		}

		return true;
	} catch (error) {
		if (error instanceof InputError) {
			return false;
		}

		throw error;
	}
}

/** A setup for the project as it is now, and the faults that it had to drop. */
function carry(setup: Setup, before: Project, after: Project): {setup: Setup; dropped: Fault[]} {
	const followAll = (references: readonly string[]) =>
		references.map(reference => follow(reference, before, after));
	const moved = setup.faults.map((fault): Fault =>
		fault.task === undefined ? fault : {...fault, task: follow(fault.task, before, after)},
	);
	const faults = moved.filter(fault => stillApplies(fault, after));
	const pairs = {
		drain: followAll(setup.pairs.drain),
		return: followAll(setup.pairs.return),
		notPair: followAll(setup.pairs.notPair),
	};
	return {
		setup: {...setup, faults, pairs},
		dropped: moved.filter(fault => !faults.includes(fault)),
	};
}

/** Moves the session to its files as they were just saved. */
export function reload(session: Session, project: Project): Session {
	const {timeline} = session;
	const {setup, dropped} = carry(
		{...timeline.setup, sources: project.sources},
		timeline.project,
		project,
	);
	const carryAll = (revisions: readonly Revision[]) =>
		revisions.map(revision => ({
			...revision,
			setup: carry(revision.setup, timeline.project, project).setup,
		}));
	const reloaded = {
		...switchTo(session, openTimeline(setup, project), 'The files were edited'),
		undo: carryAll(session.undo),
		redo: carryAll(session.redo),
		// A menu holds hosts and tasks of the project that it was opened on.
		overlay: session.overlay?.kind === 'page' ? session.overlay : undefined,
		brokenSave: undefined,
	};
	const droppedList = dropped.map(fault => describeFault(fault)).join('; ');
	const news =
		dropped.length > 0
			? `Dropped, since its host or task is gone: ${droppedList}.`
			: `Press ${viewNames.indexOf('compare') + 1} to see what the edit changed.`;
	const warning = project.warnings.find(
		({message}) => !timeline.project.warnings.some(known => known.message === message),
	);
	const losses = dropped.length > 0 ? ` ${news}` : '';
	return warning
		? withError(reloaded, `Reloaded, with a warning: ${noticeInBrief(warning)}${losses}`)
		: withMessage(reloaded, `Reloaded. ${news}`);
}
