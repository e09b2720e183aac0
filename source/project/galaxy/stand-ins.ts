import type {Position} from '../../base/position.js';
import type {Block, Play, Task} from '../playbook.js';
import type {LoadContext} from '../playbook/context.js';
import {blockOf} from '../playbook/load-blocks.js';
import {bareTask} from '../playbook/load-task.js';

/**
 * The one step of a role or a playbook that is not installed. It acts as any unknown module does.
 */
export function standInBlock(subject: string, at: Position, context: LoadContext): Block {
	const task: Task = {
		...bareTask(context, at, {action: 'stand_in', module: 'stand_in', args: new Map()}),
		name: context.isHandler ? 'handler (not installed)' : '(not installed)',
		standsInFor: subject,
	};
	const {unreadFiles} = context.loader.reader;
	if (!unreadFiles.includes(subject)) {
		unreadFiles.push(subject);
	}

	return blockOf('tasks', at, [task]);
}

/** Nothing tells which hosts a playbook that is not installed runs on, so it runs on localhost. */
export const standInPlay = (
	name: string,
	at: Position,
	playbook: number,
	context: LoadContext,
): Play => ({
	at,
	name,
	hosts: {value: 'localhost', at},
	keywords: {gather_facts: {value: false}},
	tags: context.tags,
	vars: context.vars,
	varsFiles: [],
	prompts: [],
	folder: context.play.folder,
	playbook,
	gatherFacts: bareTask(context, at, {
		action: 'gather_facts',
		module: 'gather_facts',
		args: new Map(),
	}),
	preTasks: [],
	tasks: [standInBlock(`the playbook ${name}`, at, context)],
	postTasks: [],
	handlers: [],
	roles: [],
});
