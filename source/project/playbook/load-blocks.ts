import {exitCodes, InputError} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import type {Position} from '../../base/position.js';
import {didYouMean} from '../../base/suggest.js';
import {isDict} from '../../template/convert.js';
import type {Dict} from '../../template/values.js';
import type {YamlNode} from '../../template/yaml-values.js';
import type {Block, Node, Play, Task} from '../playbook.js';
import {readAction} from './action.js';
import {countLoaded, contextInFile, contextWithin, type LoadContext} from './context.js';
import {renderEarly} from './parse-time-rendering.js';
import {includeTarget} from './include-arguments.js';
import {checkKeywords} from './keywords.js';
import {loadCalledRole} from './load-role.js';
import {loadTask} from './load-task.js';
import {describeNode, given, isEmpty, listOf, parseError, sourceText} from './nodes.js';
import {inLatestSyntax} from './release-syntax.js';

export const blockOf = (origin: Block['origin'], at: Position, tasks: readonly Node[]): Block => ({
	kind: 'block',
	at,
	origin,
	tasks,
	rescue: [],
	always: [],
});

export const sectionsOf = (play: Play): Node[] => [
	...play.preTasks,
	...play.tasks,
	...play.postTasks,
];

export const everyTask = (nodes: readonly Node[]): Task[] =>
	nodes.flatMap(node =>
		node.kind === 'task' ? [node] : everyTask([...node.tasks, ...node.rescue, ...node.always]),
	);

/**
 * The handlers among those blocks. Ansible never runs the rescue or the always of a block of
 * handlers.
 */
export const handlersIn = (nodes: readonly Node[]): Task[] =>
	nodes.flatMap(node => (node.kind === 'task' ? [node] : handlersIn(node.tasks)));

export const listHandlers = (blocks: readonly Block[]): Task[] =>
	blocks.flatMap(listedIn =>
		handlersIn([listedIn]).map(handler => Object.assign(handler, {listedIn})),
	);

const sections = ['block', 'rescue', 'always'];
const isBlock = (node: YamlNode) => sections.some(keyword => node.entries?.has(keyword));

/**
 * Where a file of tasks is looked for. In a role, an import looks beside itself first, but an
 * include in the role's own folder.
 */
export function taskFolders(
	{folders, role, play, isHandler}: LoadContext,
	isDynamic: boolean,
): string[] {
	if (!role) {
		return [...new Set([...folders.slice(0, 1), play.folder, ...folders])];
	}

	const inRole = [
		path.join(role.path, isHandler ? 'handlers' : 'tasks'),
		path.join(role.path, 'tasks'),
		role.path,
	];
	return [
		...new Set([
			...(isDynamic ? inRole : []),
			...folders,
			...inRole,
			path.join(play.folder, 'tasks'),
			play.folder,
		]),
	];
}

/** The file of an import_tasks or an include_tasks. */
export function loadTaskFile({module, at}: Task, args: Dict, context: LoadContext): Block[] {
	const {reader} = context.loader;
	const name = sourceText(includeTarget(args))?.trim() ?? '';
	const isDynamic = module === 'include_tasks';
	const candidates = taskFolders(context, isDynamic).map(folder => path.resolve(folder, name));
	const location = candidates.find(candidate => reader.disk.kindOf(candidate) === 'file');
	if (location === undefined) {
		const hint =
			didYouMean(path.basename(name), reader.disk.list(path.dirname(candidates[0]!))) ??
			`Looked for ${reader.disk.nameOf(candidates[0]!)}.`;
		throw new InputError(`Cannot find the file of tasks ${name}.`, {at, hint});
	}

	const root = reader.document(location);
	if (!isEmpty(root) && !root.items) {
		throw new InputError(`A file of tasks must be a list, but this is ${describeNode(root)}.`, {
			at: root.at,
			exitCode: isDynamic ? exitCodes.error : exitCodes.parseError,
		});
	}

	return loadBlocks(
		isEmpty(root) ? undefined : root,
		'A file of tasks',
		contextInFile(context, at, [path.dirname(location), ...context.folders]),
	);
}

function loadImport(task: Task, node: YamlNode, outer: LoadContext): Block {
	if (task.loop) {
		throw parseError(
			`${task.module} cannot loop.`,
			task.loop.items.at,
			`Use ${task.module.replace('import', 'include')} instead.`,
		);
	}

	const context = contextWithin(outer, node);
	const args = renderEarly(
		task.args,
		task.at,
		context,
		task.module === 'import_role' ? exitCodes.error : exitCodes.parseError,
	);
	if (!isDict(args)) {
		throw parseError(`The arguments of ${task.module} must be a mapping.`, task.at);
	}

	const blocks =
		task.module === 'import_role'
			? [loadCalledRole(task, args, context)]
			: loadTaskFile(task, args, context);
	return {...blockOf('import', task.at, blocks), name: sourceText(task.name)};
}

function loadBlock(node: YamlNode, outer: LoadContext): Block {
	checkKeywords(node, 'block');
	const empty = sections.find(section => node.get(section)?.value === null);
	if (empty) {
		throw parseError(
			`This ${empty} is empty.`,
			node.get(empty)!.at,
			`Indent its tasks under "${empty}:".`,
		);
	}

	const nested = outer.isHandler
		? node.get('block')?.items?.find(item => isBlock(item))
		: undefined;
	if (nested) {
		throw parseError('A block of handlers cannot hold another block.', nested.at);
	}

	const context = contextWithin(outer, node);
	const [tasks = [], rescue = [], always = []] = sections.map(keyword =>
		listOf(node.get(keyword), keyword).map(item => loadNode(item, context)),
	);
	if (tasks.length === 0 && rescue.length + always.length > 0) {
		throw parseError(
			`${rescue.length > 0 ? 'rescue' : 'always'} needs a block with tasks beside it.`,
			node.at,
			'Line it up under "block:", with no "- " before it.',
		);
	}

	return {
		...blockOf('block', node.at, tasks),
		name: sourceText(given(node, 'name')?.value),
		rescue,
		always,
	};
}

function loadNode(written: YamlNode, context: LoadContext): Node {
	const node = inLatestSyntax(written, 'task', context);
	countLoaded(context.loader, node.at);
	if (!node.entries) {
		throw parseError(
			`A task must be a mapping, but this is ${describeNode(node)}.`,
			node.at,
			'Write "- module:" and then its arguments.',
		);
	}

	if (isBlock(node)) {
		return loadBlock(node, context);
	}

	const task = loadTask(node, readAction(node), context);
	if (context.isHandler && (task.module === 'import_role' || task.module === 'include_role')) {
		throw parseError(
			`${task.module} cannot be a handler.`,
			task.at,
			'Put it in a file of tasks of its own, or use include_tasks.',
		);
	}

	return task.module === 'import_tasks' || task.module === 'import_role'
		? loadImport(task, node, context)
		: task;
}

/**
 * A section of a play, or a file. Each run of entries that are not blocks becomes a block of its
 * own.
 */
export function loadBlocks(
	list: YamlNode | undefined,
	what: string,
	context: LoadContext,
	opening?: Task,
): Block[] {
	const blocks: Block[] = [];
	let run: Node[] | undefined;
	const loaded = listOf(list, what)
		.filter(item => item.value !== null)
		.map(item => loadNode(item, context));
	for (const node of opening ? [opening, ...loaded] : loaded) {
		if (node.kind === 'block' && node.origin === 'block') {
			blocks.push(node);
			run = undefined;
		} else if (run) {
			run.push(node);
		} else {
			run = [node];
			blocks.push(blockOf('tasks', node.at, run));
		}
	}

	return blocks;
}
