import {InputError} from '../base/input-error.js';
import {didYouMean} from '../base/suggest.js';
import type {Block, Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import {isInclude, taskName, withIncludes} from '../project/tasks/as-written.js';
import type {OutlineEntry} from '../project/tasks/outline.js';
import {namesTask, pointsAt, splitOccurrence} from '../project/tasks/references.js';
import type {PairMarks} from '../setup/setup.js';
import {isBystander} from './task-names.js';

export type MarkKind = keyof PairMarks;

/** `rank` is higher for a mark that picks its task out more narrowly, and that one wins. */
type Mark = {readonly kind: MarkKind; readonly reference: string; readonly rank: number};

const kinds = {drain: 'a drain step', return: 'a return step', notPair: 'neither'} as const;
const ranks = {everyUse: 0, container: 1, oneUse: 2};

const namesBlock = (name: string, block: Block) =>
	block.origin === 'role'
		? block.role?.name === name
		: block.origin !== 'tasks' && (block.name === name || pointsAt(name, block));

/**
 * The tasks of an import, an include, a block or a role that carry its mark. A host is out from
 * the first that acts on it and back with the last, whichever of the conditional ones run.
 */
function carriersOf(kind: MarkKind, members: readonly OutlineEntry[]): Task[] {
	const narrowed = (list: readonly OutlineEntry[], test: (entry: OutlineEntry) => boolean) =>
		list.some(entry => test(entry)) ? list.filter(entry => test(entry)) : list;
	if (kind === 'notPair') {
		return members.map(({task}) => task);
	}

	const runnable = members.filter(
		({task, isOpaque}) => isOpaque || !(isInclude(task.module) || task.module === 'meta'),
	);
	const usual = narrowed(runnable, ({task, isRecovery}) => !isRecovery && !task.implicit);
	const acting = narrowed(usual, ({task, isOpaque}) => isOpaque || !isBystander(task.module));
	const tasks = acting.map(({task}) => task);
	const ordered = kind === 'drain' ? tasks : tasks.toReversed();
	const fewest = Math.min(...tasks.map(({when}) => when.length));
	const certain = ordered.findIndex(({when}) => when.length === fewest);
	return ordered.slice(0, certain + 1);
}

/** Each use of what a name means, in the playbook's order, with the tasks that it stands for. */
function usesOf(name: string, entries: readonly OutlineEntry[]): Map<Task | Block, OutlineEntry[]> {
	const uses = new Map<Task | Block, OutlineEntry[]>();
	for (const entry of entries) {
		const use =
			withIncludes(entry.task).find(task => !task.implicit && namesTask(name, task)) ??
			entry.enclosing.findLast(block => namesBlock(name, block));
		if (use) {
			uses
				.set(use, uses.get(use) ?? [])
				.get(use)!
				.push(entry);
		}
	}

	return uses;
}

/** The tasks that the user has called a drain step, a return step or neither. */
export class Marks {
	private readonly byTask = new Map<Task, Mark>();
	/** Those that name a task wherever it is used, also in a file that only the run will load. */
	private readonly general: Mark[] = [];

	constructor(
		private readonly project: Project,
		marks: PairMarks,
		private readonly entries: readonly OutlineEntry[],
	) {
		const placed = (Object.keys(kinds) as MarkKind[]).flatMap(kind =>
			marks[kind].map(reference => ({kind, reference, tasks: this.place(kind, reference)})),
		);
		for (const {kind, reference, tasks} of placed) {
			if (!tasks.some(task => this.byTask.get(task)!.kind === kind)) {
				const winner = this.byTask.get(tasks[0]!)!;
				throw conflict({kind, reference}, winner);
			}
		}
	}

	/** What is inside an include that only the run can resolve takes the include's mark. */
	of(task: Task): MarkKind | undefined {
		if (this.byTask.size === 0) {
			return undefined;
		}

		const isCovered = (mark?: Mark) => mark?.kind === 'notPair' || !isBystander(task.module);
		const inherited = withIncludes(task.includedBy).map(include => this.byTask.get(include));
		return (
			this.byTask.get(task) ??
			inherited.find(mark => mark && isCovered(mark)) ??
			this.general.find(({reference}) => namesTask(reference, task))
		)?.kind;
	}

	/** Puts a mark on the tasks that it means, and returns them. */
	private place(kind: MarkKind, reference: string): Task[] {
		const {name, from} = splitOccurrence(reference);
		const whole = [...usesOf(reference, this.entries)];
		const isOneUse = whole.length === 0 && name !== reference;
		const all = isOneUse ? [...usesOf(name, this.entries)] : whole;
		const marked: Task[] = [];
		const put = (task: Task, rank: number) => {
			const earlier = this.byTask.get(task);
			if (earlier?.rank === rank && earlier.kind !== kind) {
				throw conflict({kind, reference}, earlier);
			}

			marked.push(task);
			this.byTask.set(task, earlier && earlier.rank > rank ? earlier : {kind, reference, rank});
		};

		for (const [use, members] of isOneUse ? all.slice(from - 1, from) : all) {
			const isContainer = use.kind === 'block' || isInclude(use.module);
			for (const task of carriersOf(kind, members)) {
				put(task, isOneUse ? ranks.oneUse : isContainer ? ranks.container : ranks.everyUse);
			}
		}

		if (all.length === 0) {
			for (const task of this.project.allTasks().filter(task => namesTask(reference, task))) {
				put(task, ranks.everyUse);
			}
		}

		if (marked.length === 0) {
			throw this.missing(reference, all.length);
		}

		if (marked.some(task => namesTask(reference, task) && !isInclude(task.module))) {
			this.general.push({kind, reference, rank: ranks.everyUse});
		}

		return marked;
	}

	private missing(reference: string, useCount: number): InputError {
		const {name, from} = splitOccurrence(reference);
		if (useCount > 0 && from > useCount) {
			const times = useCount === 1 ? 'only once' : `only ${useCount} times`;
			return new InputError(`"${reference}" names no task: "${name}" is used ${times}.`);
		}

		if (useCount > 0) {
			return new InputError(`"${reference}" runs nothing on a host, so it cannot be marked.`, {
				hint: 'Name the task that does the work.',
			});
		}

		const names = new Set([
			...this.project.allTasks().map(task => taskName(task)),
			...this.entries.flatMap(({enclosing}) => enclosing.flatMap(block => block.name ?? [])),
		]);
		return new InputError(
			`There is no task "${reference}" to mark as a drain step, a return step or neither.`,
			{
				hint:
					didYouMean(reference, [...names]) ?? 'Name a task as --list-tasks does, or as FILE:LINE.',
			},
		);
	}
}

const conflict = (mark: Omit<Mark, 'rank'>, other: Mark) =>
	new InputError(
		`"${mark.reference}" is marked as ${kinds[mark.kind]}, ` +
			`but "${other.reference}" marks the same task as ${kinds[other.kind]}.`,
		{hint: 'Where a file is used twice, name each import, or each use: TASK#1 and TASK#2.'},
	);
