import {exitCodes, InputError} from '../base/input-error.js';
import type {Position} from '../base/position.js';
import {textValue} from '../template/convert.js';
import {
	Float, Template, type List, type Value, type Variables,
} from '../template/values.js';
import type {YamlNode} from '../template/yaml-tree.js';
import {isPlainDict, noVariables} from './combine.js';
import type {Condition} from './playbook.js';

/** What Ansible refuses while it parses. */
export const parseError = (message: string, at?: Position, hint?: string) => new InputError(message, {at, hint, exitCode: exitCodes.parseError});

/** A file or a role that is not there. Under a dynamic include, that only fails the host. */
export class MissingError extends InputError {}

/** A scalar as it was written, template or not. */
export function sourceText(value: Value | undefined): string | undefined {
	if (value instanceof Template) {
		return value.source;
	}

	if (value instanceof Float) {
		return Number.isInteger(value.value) ? value.value.toFixed(1) : String(value.value);
	}

	if (typeof value === 'boolean') {
		return value ? 'True' : 'False';
	}

	return typeof value === 'object' || value === undefined ? undefined : String(value);
}

export const isText = (value: Value | undefined): value is string | Template => typeof value === 'string' || value instanceof Template;

export function describe({value, items, entries}: YamlNode): string {
	if (items ?? entries) {
		return items ? 'a list' : 'a mapping';
	}

	if (value === null) {
		return 'empty';
	}

	return isText(value) ? 'text' : 'a single value';
}

/** A keyword's value, unless it is absent or left empty. */
export function given(node: YamlNode, keyword: string): YamlNode | undefined {
	const part = node.get(keyword);
	return part?.value === null ? undefined : part;
}

/** The items of a keyword that takes one value or a list of them. */
export const oneOrMany = (node: YamlNode | undefined): readonly YamlNode[] => node?.items ?? (node && node.value !== null ? [node] : []);

export function listOf(node: YamlNode | undefined, what: string): readonly YamlNode[] {
	if (node && node.value !== null && !node.items) {
		throw parseError(`${what} must be a list, but this is ${describe(node)}.`, node.at, 'Start each entry with "- ".');
	}

	return node?.items ?? [];
}

export function variablesOf(node: YamlNode | undefined, what: string): Variables {
	if (!node || node.value === null) {
		return noVariables;
	}

	if (!node.entries) {
		throw parseError(`${what} must be a mapping, but this is ${describe(node)}.`, node.at, 'Write one "name: value" on each line.');
	}

	return new Map([...node.entries].map(([name, entry]) => [sourceText(name) ?? 'None', entry.node.value]));
}

export const conditionsOf = (node: YamlNode | undefined): Condition[] => oneOrMany(node).map(({value, at}) => ({value, at}));

/** A truth value in any spelling that Ansible takes. */
export function flagOf(value: Value | undefined): boolean | undefined {
	const word = sourceText(value)?.trim().toLowerCase() ?? '';
	if (['y', 'yes', 'on', '1', '1.0', 'true', 't'].includes(word)) {
		return true;
	}

	return ['n', 'no', 'off', '0', '0.0', 'false', 'f'].includes(word) ? false : undefined;
}

/** Gives a position to any fault in `work` that has none. */
export function located<T>(at: Position, work: () => T): T {
	try {
		return work();
	} catch (error) {
		throw error instanceof InputError && !error.at ? new InputError(error.message, {at, hint: error.hint, exitCode: error.exitCode}) : error;
	}
}

/** The value with each string that holds Jinja markers made a template. */
export function withTemplates(value: Value, at: Position): Value {
	if (Array.isArray(value)) {
		return (value as List).map(item => withTemplates(item, at));
	}

	if (isPlainDict(value)) {
		return new Map([...value].map(([key, item]) => [key, withTemplates(item, at)]));
	}

	return typeof value === 'string' ? textValue(value, at) : value;
}
