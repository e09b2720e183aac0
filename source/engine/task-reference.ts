import {cached} from '../base/cached.js';
import type {SourceFile} from '../base/position.js';
import type {Task} from '../project/playbook.js';
import {isDict, toText} from '../template/convert.js';
import {Template, type Value} from '../template/values.js';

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
const places = new Map<string, {file: string; line: number}>();
const splitReferences = new Map<string, {name: string; from: number}>();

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

/** Splits `TASK#2` into the task and the start that it counts from. */
export const splitOccurrence = (reference: string): {name: string; from: number} =>
	cached(splitReferences, reference, () => {
		const match = /^(.*\S)#([1-9]\d*)$/s.exec(reference);
		return match ? {name: match[1]!, from: Number(match[2])} : {name: reference, from: 1};
	});

/** Whether FILE:LINE, with as much of the file's path as the user cares to give, points into these lines. */
export function pointsAt(
	reference: string,
	{at, lastLine = at.line}: Pick<Task, 'at'> & {lastLine?: number},
): boolean {
	const {file, line} = cached(places, reference, () => {
		const [, file = '', line = '0'] = /^(.+):(\d+)$/s.exec(reference) ?? [];
		return {file, line: Number(line)};
	});
	return (
		line >= at.line &&
		line <= lastLine &&
		(at.file.name === file || at.file.path === file || at.file.name.endsWith(`/${file}`))
	);
}

const isCalled = (reference: string, task: Task, name: string) =>
	reference.endsWith(name) && (reference === name || reference === withRole(task, name));

/** Whether the reference is exactly this task's name or place. `rendered` is its own name once templates are filled in. */
export const namesTask = (reference: string, task: Task, rendered?: string): boolean =>
	isCalled(reference, task, ownName(task)) ||
	(rendered !== undefined && isCalled(reference, task, rendered)) ||
	pointsAt(reference, task);

/** Whether a name, with or without its role, or FILE:LINE means this task. Any `#N` is set aside. */
export const refersTo = (reference: string, task: Task, rendered?: string): boolean =>
	namesTask(reference, task, rendered) ||
	(reference.includes('#') && namesTask(splitOccurrence(reference).name, task, rendered));

/** Whether the task's templated name could render as the reference. */
export function couldRenderAs(reference: string, task: Task): boolean {
	if (!(task.name instanceof Template)) {
		return false;
	}

	let from = 0;
	return task.name.source.split(/{[{%].*?[%}]}/s).every(text => {
		from = reference.indexOf(text.trim(), from);
		return from >= 0;
	});
}

export const makesGroups = ({module}: Task): boolean =>
	module === 'add_host' || module === 'group_by';

export const variablesSetBy = ({register, module, args}: Task): string[] =>
	[register, ...(module === 'set_fact' && isDict(args) ? args.keys() : [])].filter(
		name => typeof name === 'string',
	);

export const setsVariable = (task: Task, name: string): boolean =>
	variablesSetBy(task).includes(name);
