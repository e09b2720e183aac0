import type {Position} from '../../base/position.js';
import type {Release} from '../../base/releases/release.js';
import {blockOf, everyTask} from '../../project/playbook/load-blocks.js';
import type {Block, Node, Play, Role, Task} from '../../project/playbook.js';
import {writtenArgument, writtenText} from '../../project/tasks/as-written.js';

export type TaskFilter = (task: Task) => boolean;

/** The verb of a meta task. Other tasks have none. */
export const verbOf = (task: Task): string | undefined =>
	task.module === 'meta' ? writtenText(writtenArgument(task, '_raw_params') ?? '') : undefined;

/**
 * Whether this is one of the meta tasks that Ansible adds by itself: the flush after a section, or
 * the mark at a role's end. They hold a place in the order, but make no step. They are tagged
 * `always`, so skipping that tag loses every handler (found-skipping-always-loses-handlers).
 */
export const isMarker = (task: Task): boolean => task.implicit === true && task.module === 'meta';

function marker(
	verb: 'flush_handlers' | 'role_complete' | 'noop',
	at: Position,
	role?: Role,
): Task {
	return {
		kind: 'task',
		at,
		lastLine: at.line,
		action: 'meta',
		module: 'meta',
		args: new Map([['_raw_params', verb]]),
		keywords: {},
		when: [],
		tags: ['always'],
		vars: new Map(),
		includeParameters: new Map(),
		role,
		changedWhen: [],
		failedWhen: [],
		until: [],
		isHandler: false,
		listen: [],
		implicit: true,
	};
}

const plainBlock = (at: Position, tasks: readonly Node[], always: readonly Node[] = []): Block => ({
	...blockOf('tasks', at, tasks),
	always,
});

/**
 * Drops the tasks that are not kept and the blocks left empty. A role becomes its blocks and a mark
 * at its end.
 */
export function keepTasks(nodes: readonly Node[], keep: TaskFilter): Node[] {
	return nodes.flatMap((node): Node[] => {
		if (node.kind === 'task') {
			return keep(node) ? [node] : [];
		}

		const tasks = keepTasks(node.tasks, keep);
		if (node.origin === 'role') {
			return [
				...tasks,
				...keepTasks([plainBlock(node.at, [marker('role_complete', node.at, node.role)])], keep),
			];
		}

		const rescue = keepTasks(node.rescue, keep);
		const always = keepTasks(node.always, keep);
		return tasks.length + rescue.length + always.length > 0
			? [
					{
						...node,
						tasks,
						rescue,
						always,
					},
				]
			: [];
	});
}

/**
 * Where a play's tags drop its fact gathering, Ansible runs an empty argument check in its place
 * (found-check-in-place-of-facts).
 */
function opening({gatherFacts}: Play, keep: TaskFilter, release: Release): Task | undefined {
	const check = {
		...gatherFacts,
		name: 'Validating arguments against arg spec None',
		action: 'validate_argument_spec',
		module: 'validate_argument_spec',
		tags: [...gatherFacts.tags, 'always'],
	};
	return [gatherFacts, ...(release.has('playArgumentCheck') ? [check] : [])].find(task =>
		keep(task),
	);
}

/** A play's blocks in the order that they run, each section followed by a flush. */
export function layOut(
	play: Play,
	keep: TaskFilter,
	{gathers, forceHandlers, release}: {gathers: boolean; forceHandlers: boolean; release: Release},
): Block[] {
	const sections = [play.preTasks, play.tasks, play.postTasks].flatMap(section => {
		const blocks = keepTasks(section, keep).map(node =>
			node.kind === 'block' ? node : plainBlock(node.at, [node]),
		);
		// In a block of its own, so that a host which fails there can be readmitted
		// (found-cleared-after-forced-flush).
		const flush = plainBlock(play.at, keepTasks([marker('flush_handlers', play.at)], keep));
		// force_handlers is nothing but the flush moved into an `always` around the section.
		return forceHandlers
			? [
					plainBlock(
						play.at,
						section.length > 0 ? blocks : keepTasks([marker('noop', play.at)], keep),
						keepTasks([flush], keep),
					),
				]
			: [...blocks, flush];
	});
	const first = gathers ? opening(play, keep, release) : undefined;
	return first ? [plainBlock(play.at, [first]), ...sections] : sections;
}

/** Every task in the order written, rescue and always included. */
export const tasksOf = (nodes: readonly Node[]): Task[] =>
	everyTask(nodes).filter(task => !isMarker(task));
