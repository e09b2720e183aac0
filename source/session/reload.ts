import {describeFault} from '../analysis/sentences/inputs.js';
import type {Setup} from '../analysis/setup.js';
import {openTimeline} from '../analysis/timeline.js';
import {InputError} from '../base/input-error.js';
import {formatPosition} from '../base/position.js';
import type {Fault} from '../engine/inputs.js';
import {checkHost, checkTask} from '../engine/references.js';
import {
	pointsAt, splitOccurrence, taskName,
} from '../engine/task-reference.js';
import type {Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import {switchTo} from './changes.js';
import {say, type Session} from './session.js';

/** An edit moves lines. The task that FILE:LINE meant is found again by its name, and its turn among its namesakes in that file. */
function follow(reference: string, before: Project, after: Project): string {
	const {name, from} = splitOccurrence(reference);
	const task = before.allTasks().find(each => !each.implicit && pointsAt(name, each));
	if (!task) {
		return reference;
	}

	const isNamesake = (other: Task) => other.at.file.path === task.at.file.path && taskName(other) === taskName(task);
	const linesIn = (project: Project) => [...new Set(project.allTasks().filter(other => isNamesake(other)).map(({at}) => at.line))].sort((a, b) => a - b);
	const line = linesIn(after)[linesIn(before).indexOf(task.at.line)];
	// A task that is gone keeps its name, so that the fault is dropped rather than moved to whatever is on that line now.
	return (line === undefined ? taskName(task) : formatPosition({...task.at, line})) + (from > 1 ? `#${from}` : '');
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

/** Moves the session to its files as they were just saved. */
export function reload(session: Session, project: Project): Session {
	const moved = (reference: string) => follow(reference, session.timeline.project, project);
	const movedFaults = ({faults}: Setup) => faults.map((fault): Fault => fault.task === undefined ? fault : {...fault, task: moved(fault.task)});
	const carry = (setup: Setup): Setup => ({
		...setup,
		faults: movedFaults(setup).filter(fault => stillApplies(fault, project)),
		pairs: {drain: setup.pairs.drain.map(task => moved(task)), return: setup.pairs.return.map(task => moved(task)), notPair: setup.pairs.notPair.map(task => moved(task))},
	});
	const dropped = movedFaults(session.timeline.setup).filter(fault => !stillApplies(fault, project)).map(fault => describeFault(fault));
	const [undo = [], redo = []] = [session.undo, session.redo].map(revisions => revisions.map(({setup, label}) => ({setup: carry(setup), label})));
	const reloaded = switchTo(session, openTimeline(carry(session.timeline.setup), project), 'The files were edited');
	// A menu holds hosts and tasks of the project that it was opened on.
	const overlay = session.overlay?.kind === 'page' ? session.overlay : undefined;
	return say({
		...reloaded, undo, redo, overlay, brokenSave: undefined,
	}, dropped.length > 0 ? `Reloaded. Dropped, since its host or task is gone: ${dropped.join('; ')}.` : 'Reloaded. The compare view shows what the edit changed.');
}
