import type {Position} from '../base/position.js';
import {blockOf, everyTask} from '../project/load-blocks.js';
import type {
	Block, Node, Play, Role, Task,
} from '../project/playbook.js';
import {writtenArgument, writtenText} from './task-reference.js';

export type TaskFilter = (task: Task) => boolean;

/** The verb of a meta task. */
export const verbOf = (task: Task): string | undefined => task.module === 'meta' ? writtenText(writtenArgument(task, '_raw_params') ?? '') : undefined;

/** The flush after a section and the mark at a role's end: they hold a place in the order, but make no step. */
export const isMarker = (task: Task): boolean => task.implicit === true && task.module === 'meta';

function marker(verb: 'flush_handlers' | 'role_complete' | 'noop', at: Position, role?: Role): Task {
	return {
		kind: 'task',
		at,
		lastLine: at.line,
		action: 'meta',
		module: 'meta',
		args: new Map([['_raw_params', verb]]),
		keywords: {},
		when: [],
		tags: [],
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

const plainBlock = (at: Position, tasks: readonly Node[], always: readonly Node[] = []): Block => ({...blockOf('tasks', at, tasks), always});

/** Drops the tasks that are not kept and the blocks left empty. A role becomes its blocks and a mark at its end. */
export function keepTasks(nodes: readonly Node[], keep: TaskFilter): Node[] {
	return nodes.flatMap((node): Node[] => {
		if (node.kind === 'task') {
			return keep(node) ? [node] : [];
		}

		const tasks = keepTasks(node.tasks, keep);
		if (node.origin === 'role') {
			return [...tasks, plainBlock(node.at, [marker('role_complete', node.at, node.role)])];
		}

		const rescue = keepTasks(node.rescue, keep);
		const always = keepTasks(node.always, keep);
		return tasks.length + rescue.length + always.length > 0
			? [{
				...node, tasks, rescue, always,
			}]
			: [];
	});
}

/** A play's blocks in the order that they run, each section followed by a flush. */
export function layOut(play: Play, keep: TaskFilter, forceHandlers: boolean): Block[] {
	const sections = [play.preTasks, play.tasks, play.postTasks].flatMap(section => {
		const blocks = keepTasks(section, keep).map(node => node.kind === 'block' ? node : plainBlock(node.at, [node]));
		const flush = marker('flush_handlers', play.at);
		// force_handlers is nothing but the flush moved into an `always` around the section.
		return forceHandlers
			? [plainBlock(play.at, section.length > 0 ? blocks : [marker('noop', play.at)], [flush])]
			: [...blocks, plainBlock(play.at, [flush])];
	});
	return keep(play.gatherFacts) ? [plainBlock(play.at, [play.gatherFacts]), ...sections] : sections;
}

/** Every task in the order written, rescue and always included. */
export const tasksOf = (nodes: readonly Node[]): Task[] => everyTask(nodes).filter(task => !isMarker(task));
