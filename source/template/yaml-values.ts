import {hexDigest} from '../base/platform.js';
import {bytesOfBase64, utf8} from '../base/bytes.js';
import {InputError} from '../base/input-error.js';
import type {SourceFile} from '../base/position.js';
import type {TreeEntry, TreeNode} from '../yaml/node.js';
import {parseYamlTree, type YamlScalar, type YamlSchema} from '../yaml/tree.js';
import {opaqueLeaf} from './symbolic/operations.js';
import {constant} from './symbolic/constants.js';
import {tuple} from './datum.js';
import {Float, TemplateError, Unknown, type Value} from './values.js';

/** A Python value with its place in a YAML file. */
export type YamlNode = TreeNode<Value>;
export type YamlEntry = TreeEntry<Value>;
export type ScalarReader = YamlSchema<Value>['scalar'];

const spellings = (word: string) => [
	word,
	word.toUpperCase(),
	word[0]!.toUpperCase() + word.slice(1),
];

const words = new Map<string, Value>([
	...['', '~', ...spellings('null')].map(word => [word, null] as const),
	...['yes', 'true', 'on'].flatMap(word => spellings(word)).map(word => [word, true] as const),
	...['no', 'false', 'off'].flatMap(word => spellings(word)).map(word => [word, false] as const),
	...spellings('inf').flatMap(word => [
		[`.${word}`, new Float(Infinity)] as const,
		[`+.${word}`, new Float(Infinity)] as const,
		[`-.${word}`, new Float(-Infinity)] as const,
	]),
	...['.nan', '.NaN', '.NAN'].map(word => [word, new Float(Number.NaN)] as const),
]);

/** Python converts no more digits than this. */
const longestNumber = 4300;
const integerForm = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const floatForm =
	/^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;

/** The sign, and the places of a base-60 number such as 1:30. Other numbers have one place. */
function placesOf(text: string) {
	return {isNegative: text.startsWith('-'), places: text.replaceAll(/^[-+]|_/g, '').split(':')};
}

function toInteger(text: string): number | bigint {
	const {isNegative, places} = placesOf(text);
	let size = 0n;
	for (const place of places) {
		const isOctal = places.length === 1 && /^0\d/.test(place);
		size = size * 60n + BigInt(isOctal ? `0o${place}` : place.replace(/^0[bx]$/, '0'));
	}

	const value = isNegative ? -size : size;
	return size <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}

function toFloat(text: string): Float {
	const {isNegative, places} = placesOf(text);
	let size = 0;
	for (const place of places) {
		size = size * 60 + Number(place);
	}

	return new Float(isNegative ? -size : size);
}

/**
 * An unquoted scalar as PyYAML reads it: `y`, `089`, `0:30` and `1e3` are text, while `yes`, `010`
 * and `1:30` are not. Dates stay text.
 */
export function plainScalar(text: string): Value {
	const word = text.length <= 5 ? words.get(text) : undefined;
	if (word !== undefined) {
		return word;
	}

	if (text.length > longestNumber) {
		return text;
	}

	if (integerForm.test(text)) {
		return toInteger(text);
	}

	return floatForm.test(text) ? toFloat(text) : text;
}

/** The value of a scalar, with strings left as plain text. */
export function scalarValue({text, isPlain, tag}: YamlScalar): Value {
	switch (tag) {
		case '!vault':
		case '!vault-encrypted': {
			// The digest tells one vaulted value from another, and keeps nothing of its text.
			const digest = constant(hexDigest('sha1', text));
			return new Unknown('vault', 'a vaulted value', opaqueLeaf('vault', [digest]));
		}

		case '!!str':
		case '!!timestamp':
		case '!!python/unicode': {
			return text;
		}

		case '!!binary': {
			return utf8.decode(bytesOfBase64(text));
		}

		case '!!float': {
			const value = plainScalar(text);
			return value instanceof Float ? value : toFloat(text);
		}

		case '!!int':
		case '!!bool':
		case '!!null': {
			return plainScalar(text);
		}

		default: {
			return isPlain ? plainScalar(text) : text;
		}
	}
}

/** Keys that are equal in Python, where `True == 1`. */
const equalKeys = new Map<Value, Value>([
	[true, 1],
	[1, true],
	[false, 0],
	[0, false],
]);

function mappingOf(parts: readonly YamlNode[]): Value {
	const mapping = new Map<Value, Value>();
	for (let index = 0; index < parts.length; index += 2) {
		const key = parts[index]!.value;
		const equalKey = equalKeys.get(key);
		mapping.set(
			equalKey !== undefined && mapping.has(equalKey) ? equalKey : key,
			parts[index + 1]!.value,
		);
	}

	return mapping;
}

/** A file's tree, whose lists and mappings are Python's. */
export const parseYamlValues = (file: SourceFile, scalar: ScalarReader): YamlNode =>
	parseYamlTree<Value>(file, {
		scalar,
		list: items => items,
		mapping: mappingOf,
		pair: (key, value) => tuple([key, value]) as Value,
	});

/** YAML from a value, as for `from_yaml`. Its strings are never templates. */
export function parseYamlText(text: string): Value {
	try {
		return parseYamlValues({name: 'text', path: '', text}, scalarValue).value;
	} catch (error) {
		throw error instanceof InputError ? new TemplateError(error.message) : error;
	}
}
