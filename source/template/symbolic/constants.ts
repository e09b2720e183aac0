import {cached} from '../../base/cached.js';
import {hexDigest} from '../../base/platform.js';
import {type Datum, Undefined, isContainer, isItems} from '../datum.js';
import {Float, OpenDict, Template, Unknown} from '../values.js';
import type {Constant, Term} from './term.js';

const longestKey = 200;
const keys = new WeakMap<WeakKey, string>();
let objectsSeen = 0;

export const shortKey = (key: string): string =>
	key.length > longestKey ? hexDigest('sha1', key) : key;

/** A key for something that can only be told apart by its identity. */
export const identityKey = (object: WeakKey): string =>
	cached(keys, object, () => `#${++objectsSeen}`);

function keyOf(value: Datum): string {
	if (typeof value !== 'object' || value === null) {
		return typeof value === 'string' ? shortKey(JSON.stringify(value)) : String(value);
	}

	if (isContainer(value)) {
		return cached(keys, value, () => {
			const members = (isItems(value) ? value : [...value].flat()).map(member => keyOf(member));
			const rest = value instanceof OpenDict ? value.rest.term.key : '';
			return shortKey(`${isItems(value) ? 'list' : 'dict'}[${members.join(',')}]${rest}`);
		});
	}

	if (value instanceof Unknown) {
		return value.term.key;
	}

	if (value instanceof Undefined) {
		return value.name === undefined ? 'error' : 'undefined';
	}

	if (value instanceof Float) {
		return `float ${value.value}`;
	}

	return value instanceof Template ? `template ${keyOf(value.source)}` : identityKey(value);
}

export const constant = (value: Datum): Constant => ({
	kind: 'constant',
	value,
	key: keyOf(value),
	size: 1,
});

export const termOf = (value: Datum): Term =>
	value instanceof Unknown ? value.term : constant(value);

export const absent = new Undefined('The value is undefined', 'the value');
