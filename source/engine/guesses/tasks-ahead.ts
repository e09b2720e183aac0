import {cached} from '../../base/cached.js';
import type {Play, Task} from '../../project/playbook.js';
import {sectionsOf} from '../../project/playbook/load-blocks.js';
import type {Project} from '../../project/project.js';
import {makesGroups, variablesSetBy} from '../../project/tasks/as-written.js';
import {outline, placeOf, type OutlineEntry} from '../../project/tasks/outline.js';
import {hasTemplates} from '../../template/render.js';
import type {Variables} from '../../template/values.js';
import {factName} from '../variables/facts.js';
import {decidingWords, writtenWords} from './condition-words.js';

export type Entry = OutlineEntry & {readonly play: Play};

/** A task to come that bears on a guess. */
export type TaskAhead = Entry & {
	/** Whether all the variables that it will see can be told from where the guess is made. */
	readonly isNear: boolean;
	/** Whether the playbook names every variable that is defined on the way to it. */
	readonly isInSight: boolean;
};

/** How far a guess looks ahead. */
const mostTasksAhead = 40;

type Index<Item> = Map<string, Item[]>;

function addTo<Item>(index: Index<Item>, words: Iterable<string>, item: Item): void {
	for (const word of new Set(words)) {
		cached(index, word, (): Item[] => []).push(item);
	}
}

/** The words, and all that the indexes lead to from them. */
function closureOf(words: Iterable<string>, ...indexes: Array<Index<string>>): Set<string> {
	const reached = new Set(words);
	for (const word of reached) {
		for (const next of indexes.flatMap(index => index.get(word) ?? [])) {
			reached.add(next);
		}
	}

	return reached;
}

/** After these, variables or groups exist that reading the playbook does not reveal. */
const hidesChanges = ({task, isOpaque}: Entry) =>
	isOpaque || makesGroups(task) || /(?:^include_vars|^setup|^getent|_facts)$/.test(task.module);

/** Tasks in the order written, indexed by the variables that their decisions rest on. */
export class Schedule {
	private readonly places: Index<number> = new Map();
	private readonly readers: Index<number> = new Map();
	private readonly setters: Index<number> = new Map();
	/** For a word, the variables defined in terms of it: those that follow it, and set_fact's. */
	private readonly aliases: Index<string> = new Map();
	private readonly copies: Index<string> = new Map();
	private readonly hiddenChanges: number[] = [];

	constructor(
		private readonly entries: readonly Entry[],
		otherVariables: readonly Variables[],
	) {
		const definitions = new Set(otherVariables);
		let hidden = 0;
		for (const [position, entry] of entries.entries()) {
			const {task, play} = entry;
			const words = decidingWords(task);
			addTo(this.places, [placeOf(task)], position);
			addTo(this.readers, words, position);
			for (const name of variablesSetBy(task).map(name => factName(name))) {
				addTo(this.setters, [name], position);
				addTo(this.copies, task.module === 'set_fact' ? words : [], name);
			}

			for (const variables of [play.vars, task.vars, task.role?.vars, task.role?.defaults]) {
				definitions.add(variables ?? play.vars);
			}

			this.hiddenChanges.push(hidden);
			hidden += Number(hidesChanges(entry));
		}

		for (const variables of definitions) {
			for (const [name, value] of variables) {
				addTo(this.aliases, hasTemplates(value) ? writtenWords(value) : [], factName(name));
			}
		}
	}

	/** Where a task first stands in a play, or without one where the play starts. */
	positionOf(play: Play, task?: Task): number | undefined {
		const isInPlay = (position: number) => this.entries[position]!.play === play;
		if (!task) {
			return [...this.entries.keys()].find(position => isInPlay(position));
		}

		const positions = this.places.get(placeOf(task)) ?? [];
		const isSame = (position: number) => this.entries[position]!.task === task;
		return positions.find(each => isSame(each)) ?? positions.find(each => isInPlay(each));
	}

	/**
	The tasks from `start` on that decide on these variables, and those that set what they read.
	*/
	tasksReading(names: readonly string[], start: number): TaskAhead[] {
		const following = closureOf(names, this.aliases);
		const end = Math.max(...names.map(name => this.nextRegistered(name, start)));
		const readers = [...closureOf(names, this.aliases, this.copies)].flatMap(word =>
			(this.readers.get(word) ?? []).filter(
				position => position >= start && (position <= end || !following.has(word)),
			),
		);
		const chosen = new Set(ascending(readers).slice(0, mostTasksAhead));
		for (const position of chosen) {
			const setters = decidingWords(this.entries[position]!.task)
				.flatMap(word => this.setters.get(word) ?? [])
				.filter(setter => setter >= start && setter < position);
			for (const setter of chosen.size < 2 * mostTasksAhead ? ascending(setters).slice(-8) : []) {
				chosen.add(setter);
			}
		}

		return ascending(chosen).map(position => ({
			...this.entries[position]!,
			isNear: this.isNear(start, position),
			isInSight: this.isInSight(start, position),
		}));
	}

	/** Where a variable is next replaced by the result of another task. */
	private nextRegistered(name: string, start: number): number {
		const replaces = (position: number) =>
			position > start && this.entries[position]!.task.register === name;
		return this.setters.get(name)?.find(position => replaces(position)) ?? Infinity;
	}

	private isInSight(start: number, position: number): boolean {
		return (
			this.entries[start]!.play === this.entries[position]!.play &&
			this.hiddenChanges[start] === this.hiddenChanges[position]
		);
	}

	private isNear(start: number, position: number): boolean {
		const [first, later] = [this.entries[start]!, this.entries[position]!];
		return (
			this.isInSight(start, position) &&
			first.task.role === later.task.role &&
			first.task.includedBy === later.task.includedBy
		);
	}
}

const ascending = (positions: Iterable<number>) => [...new Set(positions)].sort((a, b) => a - b);

const plainEntry = (task: Task, play: Play, isRecovery = false): Entry => ({
	task,
	play,
	isRecovery,
	isOpaque: false,
	enclosing: [],
});

function scheduleOf(project: Project): Schedule {
	const {plays, inventory} = project;
	const entries = plays.flatMap(play => [
		...outline(project, play, sectionsOf(play)).map(entry => ({...entry, play})),
		...play.handlers.map(task => plainEntry(task, play)),
	]);
	const [host] = inventory.hosts;
	const {folder} = plays[0]!;
	return new Schedule(entries, host ? [inventory.groupVariables(host, folder)] : []);
}

/** The tasks of a file whose name only a run can tell. Any of them may be in a rescue. */
function fileScheduleOf(project: Project, play: Play, {at: {file}}: Task): Schedule {
	const tasks = project.allTasks().filter(({at}) => at.file.path === file.path);
	const byPlace = new Map(tasks.map(task => [placeOf(task), task]));
	return new Schedule(
		[...byPlace.values()].map(task => plainEntry(task, play, true)),
		[],
	);
}

const schedules = new WeakMap<Project, Map<string, Schedule>>();
const found = new WeakMap<Task | Play, Map<string, readonly TaskAhead[]>>();

function findAhead(
	project: Project,
	play: Play,
	task: Task | undefined,
	names: readonly string[],
): TaskAhead[] {
	const known = cached(schedules, project, () => new Map<string, Schedule>());
	const whole = cached(known, '', () => scheduleOf(project));
	const position = whole.positionOf(play, task);
	if (position !== undefined || !task) {
		return position === undefined ? [] : whole.tasksReading(names, position);
	}

	const key = `${project.plays.indexOf(play)} ${task.at.file.path}`;
	const file = cached(known, key, () => fileScheduleOf(project, play, task));
	const start = file.positionOf(play, task);
	const outside = task.includedBy ? findAhead(project, play, task.includedBy, names) : [];
	return [
		...(start === undefined ? [] : file.tasksReading(names, start)),
		...outside.map(entry => ({...entry, isNear: false, isInSight: false})),
	];
}

/** The tasks that bear on a guess about some variables, from the task that makes it onwards. */
export function tasksAhead(
	project: Project,
	play: Play,
	task: Task | undefined,
	names: readonly string[],
): readonly TaskAhead[] {
	const byNames = cached(found, task ?? play, () => new Map<string, readonly TaskAhead[]>());
	return cached(byNames, names.join(' '), () => findAhead(project, play, task, names));
}
