import {formatPosition} from '../base/position.js';
import {
	ownName, refersTo, splitOccurrence, taskName,
} from '../engine/task-reference.js';
import type {Task} from '../project/playbook.js';
import {Template} from '../template/values.js';
import {placeOf} from './outline.js';
import type {Timeline} from './timeline.js';

/** A task's name where that means no other task, or else FILE:LINE. */
export function referenceTo(timeline: Timeline, task: Task): string {
	const isPlain = (name: string) => splitOccurrence(name).name === name && !/[@=]/.test(name) && timeline.simulation.redact(name) === name;
	const isItsOwn = (name: string) => {
		const named = timeline.project.allTasks().filter(other => refersTo(name, other));
		return named.length > 0 && named.every(other => placeOf(other) === placeOf(task));
	};

	const name = [ownName(task), taskName(task)].find(name => !(task.name instanceof Template) && isPlain(name) && isItsOwn(name));
	return name ?? formatPosition(task.at);
}
