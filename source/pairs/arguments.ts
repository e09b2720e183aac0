import type {Play, Task} from '../project/playbook.js';
import {Float, Template, type Dict, type Value} from '../template/values.js';
import type {ReadArgument} from './modules.js';

/** A value as flat text to search: templates as written, and nothing for what is unknown. */
export function searchableText(value: Value | undefined): string | undefined {
	if (value instanceof Template) {
		return value.source;
	}

	if (value instanceof Map) {
		return [...(value as Dict)]
			.map(([key, entry]) => `${searchableText(key)}: ${searchableText(entry)}`)
			.join(', ');
	}

	if (Array.isArray(value)) {
		return (value as Value[]).map(entry => searchableText(entry)).join(' ');
	}

	if (value instanceof Float) {
		return String(value.value);
	}

	return value === undefined || (typeof value === 'object' && value !== null)
		? undefined
		: String(value);
}

export const renderedArguments =
	(args: Dict): ReadArgument =>
	name =>
		args.get(name) === null ? undefined : searchableText(args.get(name));

const reference = /{{\s*([a-z_]\w*)(?:\.(\w+))?\s*}}/gi;
const mostItems = 100;

/** A task's arguments before it runs, with the plain variables filled in that stand near it: once for each item of a literal loop. */
export function writtenArguments(task: Task, play?: Play): ReadArgument[] {
	const {role, args} = task;
	const scopes = [
		task.includeParameters,
		role?.parameters,
		task.vars,
		role?.entryVars,
		role?.vars,
		play?.vars,
		role?.defaults,
	];
	const lookUp = (name: string) => scopes.find(scope => scope?.has(name))?.get(name);
	const written = task.loop?.items.value;
	const listed =
		written instanceof Template ? lookUp(written.source.replaceAll(/[{}\s]/g, '')) : written;
	const itemName = searchableText(task.loop?.control.get('loop_var')) ?? 'item';
	const items =
		Array.isArray(listed) && listed.length > 0
			? (listed as Value[]).slice(0, mostItems)
			: [written];

	return items.map(
		item => name =>
			searchableText(
				args instanceof Map ? ((args as Dict).get(name) ?? undefined) : undefined,
			)?.replaceAll(reference, (_, variable: string, key?: string) => {
				const value = variable === itemName ? item : lookUp(variable);
				const filled =
					key === undefined ? value : value instanceof Map ? (value as Dict).get(key) : undefined;
				return searchableText(filled) ?? `{{ ${variable}${key ? `.${key}` : ''} }}`;
			}),
	);
}
