import {cached} from '../../base/cached.js';
import type {Position, SourceFile} from '../../base/position.js';
import type {Block, Node, Play, Task} from '../../project/playbook.js';
import {sectionsOf} from '../../project/playbook/load-blocks.js';
import type {Project} from '../../project/project.js';
import {includedBy, outlinedTasks} from '../../project/tasks/outline.js';
import type {Timeline} from '../../timeline/timeline.js';
import {CannotMend} from './cannot-mend.js';
import {Item} from './item.js';
import {shifted} from './lines.js';
import {YamlText} from './yaml-text.js';

/** A task that a mend adds. */
export type NewTask = {
	readonly name: string;
	/** One of Ansible's own, without its collection. */
	readonly module: string;
	readonly args: unknown;
	readonly keywords?: Readonly<Record<string, unknown>>;
};

/** A block or a play that a mend adds. Its lists are lines that stand at the left edge. */
export type NewBlock = {
	readonly name: string;
	readonly keywords?: Readonly<Record<string, unknown>>;
	readonly lists: Readonly<
		Partial<Record<'tasks' | 'block' | 'rescue' | 'always', readonly string[]>>
	>;
};

/** The blocks, imports and roles around a task, outermost first. */
function blocksAround(task: Task, nodes: readonly Node[]): Block[] | undefined {
	for (const node of nodes) {
		const inner =
			node.kind === 'block' && blocksAround(task, [...node.tasks, ...node.rescue, ...node.always]);
		if (inner) {
			return [node, ...inner];
		}
	}

	return nodes.includes(task) ? [] : undefined;
}

/** Finds the plays and tasks of a project in its files, and collects the changes to them. */
export class PlaybookEditor {
	/** The names of the tasks that have been added. */
	readonly addedNames = new Set<string>();
	private readonly opened = new Map<string, {file: SourceFile; text: YamlText; items: Item[]}>();

	/**
	 * `run` is the project's finished run with no fault. `savedText` gives a file as it is on the
	 * disk, before its line ends were made plain.
	 */
	constructor(
		readonly run: Timeline,
		private readonly savedText: (file: SourceFile) => string,
	) {}

	get project(): Project {
		return this.run.project;
	}

	get results(): Array<{file: SourceFile; text: string}> {
		return [...this.opened.values()]
			.filter(({text}) => text.isChanged)
			.map(({file, text}) => ({file, text: text.result}));
	}

	/** The innermost play, block or task that a position lies in. */
	itemAt(at: Position): Item {
		const item = this.itemsAround(at).at(-1);
		if (!item) {
			throw new CannotMend(`${at.file.name}:${at.line} is in no list of plays or tasks`);
		}

		return item;
	}

	playItem({at}: Play): Item {
		return this.itemsAround(at)[0] ?? this.itemAt(at);
	}

	/** The way from a play down to a task, through its blocks, roles and includes in any file. */
	wayTo(task: Task, play: Play): Item[] {
		const items = this.placesOf(task, play).flatMap(at => this.itemsAround(at));
		return [...new Set(items)].filter(item => item !== this.playItem(play));
	}

	/** Keeps an added task in a run that goes by tags. A play with none needs no such line. */
	alwaysIn(play: Play): {tags?: string} {
		const hasTags = outlinedTasks(this.project, play).some(
			({tags, implicit}) => !implicit && tags.some(tag => !play.tags.includes(tag)),
		);
		return hasTags ? {tags: 'always'} : {};
	}

	/** A task's lines, in the style of the file of the item that it will stand `beside`. */
	taskLines({name, module, args, keywords}: NewTask, beside: Item): string[] {
		const {file} = beside;
		this.addedNames.add(name);
		const action = this.usesFullNames(file) ? `ansible.builtin.${module}` : module;
		return file.itemLines(file.linesFor({name, [action]: args, ...keywords}));
	}

	blockLines({name, keywords, lists}: NewBlock, beside: Item): string[] {
		const sections = Object.entries(lists).flatMap(([key, lines]) =>
			this.listLines(key, lines, beside),
		);
		return beside.file.itemLines([...beside.file.linesFor({name, ...keywords}), ...sections]);
	}

	/** A key with a list under it. */
	listLines(key: string, lines: readonly string[], {file}: Item): string[] {
		return [`${key}:`, ...shifted(lines, file.listIndent)];
	}

	/** A file with no task of its own goes by the rest of the project. */
	private usesFullNames({name}: YamlText): boolean {
		const all = this.project.allTasks().filter(({implicit}) => !implicit);
		const own = all.filter(({at}) => at.file.name === name);
		const actions = (own.length > 0 ? own : all).map(({action}) => action);
		const full = actions.filter(action => action.includes('.'));
		const short = actions.length - full.length;
		// A collection's module has to be named in full, so it counts only where none is short.
		return (
			short === 0 || full.filter(action => action.startsWith('ansible.builtin.')).length > short
		);
	}

	private itemsAround({file, line, column}: Position): Item[] {
		const opened = cached(this.opened, file.path, () => {
			const text = new YamlText(file.name, this.savedText(file));
			return {file, text, items: Item.listOf(text, text.root)};
		});
		const around: Item[] = [];
		const lists = [
			'pre_tasks',
			'roles',
			'tasks',
			'post_tasks',
			'handlers',
			'block',
			'rescue',
			'always',
		];
		let {items} = opened;
		for (let item; (item = items.find(each => each.holds(line - 1, column - 1)));) {
			const outer = item;
			around.push(outer);
			items = lists.flatMap(key => outer.listUnder(key));
		}

		return around;
	}

	private placesOf(task: Task, play: Play): Position[] {
		const include = task.includedBy;
		const nodes = include ? (includedBy(this.project, play, include) ?? []) : sectionsOf(play);
		const doors = (blocksAround(task, nodes) ?? []).filter(
			({origin}) => origin === 'import' || origin === 'role',
		);
		return [...(include ? this.placesOf(include, play) : []), ...doors.map(({at}) => at), task.at];
	}
}
