import type {Condition, Task} from '../../project/playbook.js';
import {
	assertionsOf,
	makesGroups,
	withIncludes,
	writtenText,
} from '../../project/tasks/as-written.js';
import type {Value} from '../../template/values.js';
import {verbOf} from '../play/layout.js';
import {factName} from '../variables/facts.js';

/** The words of a value as written. A fact is one word, with or without its prefix. */
export const writtenWords = (value: Value): string[] =>
	(writtenText(value).match(/[A-Za-z_]\w*/g) ?? []).map(word => factName(word));

const jinjaWords = new Set(
	'and or not in is if else true false none True False None item hostvars groups'.split(' '),
);

/** The names that an expression seems to read: not its strings, attributes, filters or tests. */
export const variablesIn = (expression: string): string[] =>
	(
		expression
			.replaceAll(/'[^']*'|"[^"]*"|(?:[.|]|\bis (?:not )?)\s*\w+/g, ' ')
			.match(/\b[A-Za-z_]\w*/g) ?? []
	).filter(word => !jinjaWords.has(word));

/** Whether running the task ends a host or a play. */
export const isAbort = (task: Task): boolean =>
	task.module === 'fail' || (verbOf(task)?.startsWith('end_') ?? false);

/** A task's `when`, after those of the includes that lead to it, which it does not inherit. */
export const conditionsOver = (task: Task): Condition[] => [
	...new Set(
		withIncludes(task)
			.reverse()
			.flatMap(({when}) => when),
	),
];

export const resultConditionsOf = (task: Task): Condition[] => [
	...task.changedWhen,
	...task.failedWhen,
	...task.until,
];

/** The words in all that decides what a task does, or that it passes on to later decisions. */
export function decidingWords(task: Task): string[] {
	const conditions = [...conditionsOver(task), ...resultConditionsOf(task)].map(({value}) => value);
	const passesOn = task.module === 'set_fact' || makesGroups(task);
	const values = [...conditions, ...assertionsOf(task), ...(passesOn ? [task.args] : [])];
	return values.length === 0 ? [] : writtenWords([...values, task.loop?.items.value ?? '']);
}
