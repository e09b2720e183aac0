// A block can only stand around tasks of one list. These find that list, or make it.
import type {Play, Task} from '../project/playbook.js';
import {hasTask} from '../project/check-references.js';
import {setsVariable} from '../project/tasks/as-written.js';
import {outline} from '../project/tasks/outline.js';
import {CannotMend} from './editing/cannot-mend.js';
import type {PlaybookEditor} from './editing/editor.js';
import type {Item} from './editing/item.js';
import {isBlank, shifted} from './editing/lines.js';
import {flushLines} from './flush.js';

/** Where the ways to two tasks part: at `first` and `last`. `below` leads on from `last`. */
export type Fork = {readonly first: Item; readonly last: Item; readonly below: readonly Item[]};

const sections = ['pre_tasks', 'roles', 'tasks', 'post_tasks'] as const;
const isSection = (key: unknown) => (sections as readonly unknown[]).includes(key);

export function forkOf(editor: PlaybookEditor, play: Play, out: Task, back: Task): Fork {
	if (out.isHandler || back.isHandler) {
		throw new CannotMend('one step of the pair is a handler');
	}

	const [toOut, toBack] = [out, back].map(task => editor.wayTo(task, play)) as [Item[], Item[]];
	const depth = toOut.findIndex((item, index) => item !== toBack[index]);
	const [first, last] = [toOut[depth], toBack[depth]];
	if (!first || !last) {
		throw new CannotMend('both steps of the pair are one task in the file');
	}

	return {first, last, below: toBack.slice(depth + 1)};
}

/** Whether the two lie in different sections of their play, or in different roles. */
export const spansSections = ({first, last}: Fork): boolean =>
	isSection(first.list.key) &&
	first.list.parent === last.list.parent &&
	(first.list.items !== last.list.items || first.list.key === 'roles');

/** The items from `first` up to, but not including, `last`. */
export function itemsBefore({first, last}: Pick<Fork, 'first' | 'last'>): Item[] {
	if (first.list.items !== last.list.items || first.index > last.index) {
		throw new CannotMend('no one list of tasks holds both steps of the pair');
	}

	return first.list.items.slice(first.index, last.index);
}

const roleKeywords = new Set(
	(
		'tags when become become_user become_method remote_user environment delegate_to run_once ' +
		'no_log ignore_errors any_errors_fatal check_mode throttle connection'
	).split(' '),
);

/** An entry of `roles` as an import_role, which Ansible treats alike. */
function importLines(editor: PlaybookEditor, entry: Item): string[] {
	const nameKey = entry.has('role') ? 'role' : 'name';
	const name = entry.keys.length > 0 ? entry.valueOf(nameKey) : entry.node;
	const others = entry.keys.filter(key => key !== nameKey && key !== 'vars');
	const parameters = others.filter(key => !roleKeywords.has(key));
	// A parameter beats set_fact, and a variable does not.
	const isOverridden = hasTask(editor.project, task =>
		parameters.some(key => setsVariable(task, key)),
	);
	if (isOverridden || (parameters.length > 0 && entry.has('vars'))) {
		throw new CannotMend("a role's parameters would not keep their precedence in an import_role");
	}

	const pick = (keys: readonly string[]) =>
		Object.fromEntries(keys.map(key => [key, entry.valueOf(key)]));
	const vars = parameters.length > 0 ? pick(parameters) : entry.valueOf('vars');
	const keywords = {vars, ...pick(others.filter(key => roleKeywords.has(key)))};
	const label = String(name).replace(/^.*\//, '');
	const task = {name: `Apply the role ${label}`, module: 'import_role', args: {name}, keywords};
	const comments = entry.list.node.flow
		? []
		: entry.linesThrough().slice(0, entry.line - entry.top);
	return [...comments, ...editor.taskLines(task, entry)];
}

/** Ansible runs the notified handlers after `pre_tasks`, and again after `tasks`. */
function endsInFlush(editor: PlaybookEditor, play: Play, key: string, next: string): boolean {
	const blocks = key === 'pre_tasks' ? play.preTasks : play.tasks;
	const mayNotify = outline(editor.project, play, blocks).some(
		({task, isOpaque}) => isOpaque || task.keywords.notify !== undefined,
	);
	return mayNotify && !(key === 'roles' && next === 'tasks');
}

/** Moves a play's sections into `tasks`, in the order that they run. */
export function joinSections(editor: PlaybookEditor, play: Play) {
	const item = editor.playItem(play);
	const {file} = item;
	const present = sections.filter(key => item.listUnder(key).length > 0);
	const model = present.filter(key => key !== 'roles').map(key => item.listUnder(key)[0]!)[0];
	const gap = model?.gap ?? [''];
	const parts = present.flatMap((key, index) => {
		const items = item.listUnder(key);
		const {top, line} = item.sectionOf(key);
		const comments = shifted(file.lines.slice(top, line), -item.keyColumn);
		const [first, ...rest] =
			key === 'roles'
				? items.map(entry => importLines(editor, entry))
				: [shifted(file.lines.slice(line + 1, item.sectionOf(key).end), -items[0]!.column)];
		const next = present[index + 1];
		const flush =
			next && endsInFlush(editor, play, key, next) ? [flushLines(editor, play, item)] : [];
		return [
			[...comments, ...first!.slice(first!.findIndex(text => !isBlank(text)))],
			...rest,
			...flush,
		];
	});
	const lines = parts.flatMap((part, index) => (index > 0 ? [...gap, ...part] : part));

	for (const key of sections.filter(key => item.has(key))) {
		const {top, line, end} = item.sectionOf(key);
		if (line === item.line) {
			throw new CannotMend(`the play starts with ${key}`);
		}

		if (key === present[0]) {
			const joined = editor.listLines('tasks', lines, item);
			file.replaceLines(top, end, shifted(joined, item.keyColumn));
		} else {
			file.replaceLines(top - Number(isBlank(file.lines[top - 1]!)), end, []);
		}
	}

	const did = `Join ${present.join(', ').replace(/, (?=\w+$)/, ' and ')} into one list of tasks.`;
	return {did, isPreparing: true} as const;
}
