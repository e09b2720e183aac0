import type {Position} from '../base/position.js';
import {joinEach, spend} from './budget.js';
import {PartlyUnknown, unknownFrom} from './datum.js';
import {deepSearch} from './deep-search.js';
import {areEqual} from './python/compare.js';
import {repr, textOf} from './python/text.js';
import {type Dict, Float, LazyDict, type List, Template, Unknown, type Value} from './values.js';

export const isDict = (value: Value | undefined): value is Dict => value instanceof Map;
export const isList = (value: Value | undefined): value is List => Array.isArray(value);

export const hasMarkers = (text: string): boolean => /{[{%#]/.test(text);

/** Text from the user's files. */
export const textValue = (text: string, at?: Position): string | Template =>
	hasMarkers(text) ? new Template(text, at) : text;

/** A value from parsed JSON or the like. Its strings are inert unless `templates` is set. */
export function fromJson(json: unknown, options: {templates?: boolean} = {}): Value {
	if (typeof json === 'string') {
		return options.templates ? textValue(json) : json;
	}

	if (typeof json === 'number') {
		return Number.isSafeInteger(json) ? json : new Float(json);
	}

	if (typeof json === 'boolean' || typeof json === 'bigint') {
		return json;
	}

	if (Array.isArray(json)) {
		return json.map(item => fromJson(item, options));
	}

	return json
		? new Map(Object.entries(json).map(([key, value]) => [key, fromJson(value, options)]))
		: null;
}

export const unknownMark = '<unknown>';

export const unknownText = (unknown: Unknown): string =>
	unknown instanceof PartlyUnknown ? unknown.text : unknownMark;

const entriesOf = (dict: Dict | LazyDict): Array<readonly [Value, Value]> =>
	isDict(dict) ? [...dict] : [...dict.keys()].map(key => [key, dict.get(key) ?? null]);

/**
Plain data for `JSON.stringify`. A template is its source, and an unknown the text `<unknown>`.
*/
export function toJson(value: Value): unknown {
	spend(1);
	if (isList(value)) {
		return value.map(item => toJson(item));
	}

	if (isDict(value) || value instanceof LazyDict) {
		return Object.fromEntries(
			entriesOf(value).map(([key, member]) => [toText(key), toJson(member)]),
		);
	}

	if (value instanceof Float || typeof value === 'bigint') {
		return value instanceof Float ? value.value : Number(value);
	}

	return typeof value === 'object' && value !== null ? toText(value) : value;
}

const memberText = (member: Value): string =>
	typeof member === 'string' || member instanceof Template ? repr(member) : toText(member);

/**
Python's `str`, for showing a value: it renders nothing, and writes `<unknown>` where it must.
*/
export function toText(value: Value): string {
	if (isList(value)) {
		return `[${joinEach(value, item => memberText(item), ', ')}]`;
	}

	if (isDict(value) || value instanceof LazyDict) {
		const entryText = ([key, member]: readonly [Value, Value]) =>
			`${memberText(key)}: ${memberText(member)}`;
		return `{${joinEach(entriesOf(value), entryText, ', ')}}`;
	}

	return value instanceof Unknown ? unknownText(value) : textOf(value);
}

const booleanWords = new Map([
	...['y', 'yes', 'on', '1', 'true', 't'].map(word => [word, true] as const),
	...['n', 'no', 'off', '0', 'false', 'f'].map(word => [word, false] as const),
]);

/** Ansible's reading of a keyword or a module argument as a boolean. */
export function toBoolean(value: Value | undefined): boolean | undefined {
	if (typeof value === 'boolean') {
		return value;
	}

	const scalar = value instanceof Float ? value.value : value;
	return typeof scalar === 'string' || typeof scalar === 'number'
		? booleanWords.get(String(scalar).trim().toLowerCase())
		: undefined;
}

export const findUnknown: (value: Value) => Unknown | undefined = deepSearch(value =>
	value instanceof Unknown ? value : undefined,
);

/** As `hash_behaviour = merge`: dicts are merged at every depth, and anything else is replaced. */
export function mergeDicts(a: Dict, b: Dict): Dict {
	const merged = new Map(a);
	for (const [key, value] of b) {
		const earlier = merged.get(key);
		merged.set(key, isDict(earlier) && isDict(value) ? mergeDicts(earlier, value) : value);
	}

	return merged;
}

/** Python's `==`. What is unknown equals only itself. */
export function equal(a: Value, b: Value): boolean {
	if (a === b || a instanceof LazyDict || b instanceof LazyDict) {
		return a === b;
	}

	try {
		return areEqual(a, b);
	} catch (error) {
		unknownFrom(error);
		return false;
	}
}
