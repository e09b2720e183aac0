import {cached} from '../../base/cached.js';
import type {SourceFile} from '../../base/position.js';
import type {Task} from '../playbook.js';
import {isDict, toText} from '../../template/convert.js';
import {Template, type Value} from '../../template/values.js';

/** A value as the user wrote it, unrendered. */
export const writtenText = (value: Value): string =>
	value instanceof Template ? value.source : toText(value);

/** One of a task's arguments as written. */
export const writtenArgument = (task: Task, name: string): Value | undefined =>
	isDict(task.args) ? task.args.get(name) : undefined;

const fileLines = new WeakMap<SourceFile, string[]>();

/** A task's lines as the user wrote them. */
export const sourceOf = ({at, lastLine}: Task): string =>
	cached(fileLines, at.file, () => at.file.text.split('\n'))
		.slice(at.line - 1, lastLine)
		.join('\n');

/** A task, and then the includes that led to it. */
export const withIncludes = (task?: Task): Task[] =>
	task ? [task, ...withIncludes(task.includedBy)] : [];

const ownNames = new WeakMap<Task, string>();

/** The name without its role: what the task says, or else what Ansible makes up. */
export const ownName = (task: Task): string =>
	cached(ownNames, task, () => {
		const role =
			task.module === 'include_role'
				? (writtenArgument(task, 'name') ?? writtenArgument(task, 'role'))
				: undefined;
		return (
			writtenText(task.name ?? '').trim() ||
			(role === undefined ? task.action : `${task.action} : ${writtenText(role)}`)
		);
	});

/** Ansible puts the role before every task's name but an include_role's. */
export const withRole = (task: Task, name: string): string =>
	task.role && task.module !== 'include_role' ? `${task.role.label} : ${name}` : name;

/** As Ansible prints it, with any template unrendered. */
export const taskName = (task: Task): string => withRole(task, ownName(task));

export const assertionsOf = (task: Task): Value[] =>
	task.module === 'assert' ? [writtenArgument(task, 'that') ?? []].flat() : [];

export const makesGroups = ({module}: Task): boolean =>
	module === 'add_host' || module === 'group_by';

export const variablesSetBy = ({register, module, args}: Task): string[] =>
	[register, ...(module === 'set_fact' && isDict(args) ? args.keys() : [])].filter(
		name => typeof name === 'string',
	);

export const setsVariable = (task: Task, name: string): boolean =>
	variablesSetBy(task).includes(name);

export const isInclude = (module: string): boolean =>
	module === 'include_tasks' || module === 'include_role';
