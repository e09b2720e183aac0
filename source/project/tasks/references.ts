import {cached} from '../../base/cached.js';
import {Template} from '../../template/values.js';
import type {Task} from '../playbook.js';
import {ownName, withRole} from './as-written.js';

const places = new Map<string, {file: string; line: number}>();
const splitReferences = new Map<string, {name: string; from: number}>();

/** Splits `TASK#2` into the task and the start that it counts from. */
export const splitOccurrence = (reference: string): {name: string; from: number} =>
	cached(splitReferences, reference, () => {
		const match = /^(.*\S)#([1-9]\d*)$/s.exec(reference);
		return match ? {name: match[1]!, from: Number(match[2])} : {name: reference, from: 1};
	});

/**
 * Whether FILE:LINE, with as much of the file's path as the user cares to give, points into these
 * lines.
 */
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

/**
 * Whether the reference is exactly this task's name or place. `rendered` is its own name once
 * templates are filled in.
 */
export const namesTask = (reference: string, task: Task, rendered?: string): boolean =>
	isCalled(reference, task, ownName(task)) ||
	(rendered !== undefined && isCalled(reference, task, rendered)) ||
	pointsAt(reference, task);

/**
 * Whether a name, with or without its role, or FILE:LINE means this task. Any `#N` is set aside.
 */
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
