import {bareModuleName} from '../project/playbook/module-names.js';
import {didYouMean} from '../base/suggest.js';
import {InputError} from '../base/input-error.js';
import {outline, placeOf} from '../project/tasks/outline.js';
import {refersTo} from '../project/tasks/references.js';
import {taskName} from '../project/tasks/as-written.js';
import {sectionsOf} from '../project/playbook/load-blocks.js';
import type {Play, Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import type {PairMarks} from '../setup/setup.js';
import {searchableText, writtenArguments} from './arguments.js';
import type {Half} from './half.js';
import {halvesOfModule, mayBeHalf} from './modules.js';
import {halfOfName} from './names.js';

/** What a task does to pairs, as far as its text tells. */
export type TaskHalves = {
	readonly source: 'module' | 'name' | 'marked';
	readonly halves: readonly Half[];
	/** Whether its rendered arguments may tell more. */
	readonly needsArguments: boolean;
};

/** Without `play`, it is in a file that only a templated include names. */
export type Sighting = {readonly task: Task; readonly play?: Play; readonly reading: TaskHalves};

/** A bare "Re-enable" takes its object from its play's name. */
function nameOf(task: Task, play?: Play): string {
	const name = searchableText(task.name) ?? '';
	const playName = searchableText(play?.name) ?? '';
	return name !== '' && playName.startsWith(`${name} `) && !name.includes(' ') ? playName : name;
}

export function readTask(task: Task, marks: PairMarks, play?: Play): TaskHalves | undefined {
	const isMarked = (references: readonly string[]) =>
		references.some(reference => refersTo(reference, task));
	if (task.implicit ?? isMarked(marks.notPair)) {
		return undefined;
	}

	if (isMarked(marks.drain)) {
		return {source: 'marked', halves: [{family: 'named', direction: 'out'}], needsArguments: false};
	}

	const module = bareModuleName(task.module);
	const variants = writtenArguments(task, play).filter(read => mayBeHalf(module, read));
	const halves = variants.flatMap(read => halvesOfModule(module, read));
	if (isMarked(marks.return)) {
		return {
			source: 'marked',
			halves: [
				{family: 'named', direction: 'back'},
				{family: 'service', direction: 'back'},
			],
			needsArguments: false,
		};
	}

	const named = halves.length === 0 ? halfOfName(nameOf(task, play), module) : undefined;
	if (named) {
		return {source: 'name', halves: [named], needsArguments: false};
	}

	return variants.length > 0 ? {source: 'module', halves, needsArguments: true} : undefined;
}

function checkMarks(project: Project, marks: PairMarks): void {
	for (const reference of [...marks.drain, ...marks.return, ...marks.notPair]) {
		const tasks = project.allTasks();
		if (!tasks.some(task => refersTo(reference, task))) {
			throw new InputError(
				`There is no task "${reference}" to mark as a drain step, a return step or neither.`,
				{
					hint:
						didYouMean(
							reference,
							tasks.map(task => taskName(task)),
						) ?? 'Name a task as --list-tasks does, or as FILE:LINE.',
				},
			);
		}
	}
}

/** Every task that may be half of a pair, in the order that the playbook has them. */
export function survey(project: Project, marks: PairMarks): Sighting[] {
	checkMarks(project, marks);
	const entries = project.plays.flatMap(play =>
		outline(project, play, [...sectionsOf(play), ...play.handlers]).map(entry => ({
			...entry,
			play,
		})),
	);
	const places = new Set(entries.map(({task}) => placeOf(task)));
	const mayHide = entries.some(({isOpaque, task}) => isOpaque || task.module === 'include_role');
	const hidden = mayHide
		? project
				.allTasks()
				.filter(task => !places.has(placeOf(task)))
				.map(task => ({task, play: undefined}))
		: [];
	return [...entries, ...hidden].flatMap(({task, play}) => {
		const reading = readTask(task, marks, play);
		return reading ? [{task, play, reading}] : [];
	});
}
