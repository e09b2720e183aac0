import {cached} from '../base/cached.js';
import {hostNames} from '../project/inventory/host-lists.js';
import type {Project} from '../project/project.js';
import {ownName, taskName, variablesSetBy, writtenText} from '../project/tasks/as-written.js';

/** The names of a project's tasks, plays, files, hosts and groups, which any run shows anyway. */
export class Vocabulary {
	private readonly names: readonly string[];
	private readonly words: ReadonlySet<string>;
	private readonly namesHolding = new Map<string, readonly string[]>();

	constructor(project: Project) {
		const tasks = project.allTasks();
		const names = new Set([
			...tasks.flatMap(task => [ownName(task), taskName(task)]),
			...project.plays.map(play => writtenText(play.name ?? play.hosts.value)),
			...project.filesRead().map(({name}) => name),
			...hostNames(project.inventory.hosts),
			...project.inventory.groups().keys(),
		]);
		this.words = new Set(
			[...names]
				.flatMap(name => [...name.split(/[^\w.-]+/), ...name.split(/[^a-z\d]+/i)])
				.map(word => word.toLowerCase()),
		);
		// A message may name a variable too, but few do, so its words stay secret elsewhere.
		this.names = [...names, ...new Set(tasks.flatMap(task => variablesSetBy(task)))];
	}

	hasWord(word: string): boolean {
		return this.words.has(word.toLowerCase());
	}

	/** Whether `part`, found at `offset` in a text, is there as a part of a longer name. */
	isWithinName(part: string, text: string, offset: number): boolean {
		const names = cached(this.namesHolding, part, () =>
			this.names.filter(name => name !== part && name.includes(part)),
		);
		return names.some(name =>
			[name.indexOf(part), name.lastIndexOf(part)].some(
				start => start <= offset && text.startsWith(name, offset - start),
			),
		);
	}
}
