import {exitCodes, InputError} from '../base/input-error.js';
import {textValue} from '../template/convert.js';
import type {Variables} from '../template/values.js';
import type {YamlNode} from '../template/yaml-values.js';
import {parseKeyValues} from './playbook/key-value.js';
import {describeNode, variablesOf} from './playbook/nodes.js';
import {parseYaml, type Reader} from './files/yaml-reader.js';

function mappingIn(node: YamlNode): Variables {
	if (!node.entries) {
		throw new InputError(`Extra variables must be a mapping, but this is ${describeNode(node)}.`, {
			at: node.at,
			exitCode: exitCodes.badOption,
		});
	}

	return variablesOf(node, 'Extra variables');
}

function readFile(reader: Reader, name: string): Variables {
	const location = reader.disk.resolve(name);
	if (reader.disk.kindOf(location) !== 'file') {
		throw new InputError(`Cannot find ${name}, which -e names.`);
	}

	const node = reader.document(location);
	return reader.vaultedFiles.includes(node.at.file.name) ? new Map() : mappingIn(node);
}

function readOne(reader: Reader, text: string): Variables {
	const file = {name: '-e', path: '', text};
	if (text.startsWith('@')) {
		return readFile(reader, text.slice(1));
	}

	if (/^[/.]/.test(text)) {
		throw new InputError('A file of extra variables needs an "@" before its name.', {
			hint: `Write -e @${text}`,
			exitCode: exitCodes.badOption,
		});
	}

	if (/^[[{]/.test(text)) {
		return mappingIn(parseYaml(file));
	}

	const at = {file, line: 1, column: 1};
	return new Map(
		[...parseKeyValues(text, {at})].map(([name, value]) => [name, textValue(value, at)]),
	);
}

/** Each `-e`: `name=value` pairs (always text), inline YAML or JSON, or `@file`. */
export const readExtraVariables = (reader: Reader, texts: readonly string[]): Variables =>
	reader.combine(...texts.map(text => readOne(reader, text)));
