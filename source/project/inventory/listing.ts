import type {SourceFile} from '../../base/position.js';
import {isDict, isList} from '../../template/convert.js';
import {
	Unknown, type Dict, type Value, type Variables,
} from '../../template/values.js';
import {noVariables} from '../combine.js';
import {sourceText} from '../nodes.js';
import type {HostInventory} from './host-inventory.js';

const field = (value: Value | undefined, key: string) => isDict(value) ? value.get(key) : undefined;
const namesIn = (value: Value | undefined) => isList(value) ? value.flatMap(item => sourceText(item) ?? []) : [];

/** Whether this is what `ansible-inventory --list` or an inventory script prints, with lists where a YAML inventory has mappings. */
export const isListing = (value: Value): value is Dict => isDict(value)
	&& (value.has('_meta') || [...value.values()].some(group => [group, field(group, 'hosts'), field(group, 'children')].some(part => isList(part))));

/** Undoes the wrapping that JSON needs for unsafe and vaulted text. */
function unwrap(value: Value): Value {
	if (isList(value)) {
		return value.map(item => unwrap(item));
	}

	if (!isDict(value)) {
		return value;
	}

	if (value.has('__ansible_vault')) {
		return new Unknown('vault', 'a vaulted value');
	}

	const isFlat = ![...value.values()].some(item => isDict(item) || isList(item));
	return sourceText(value.get('__ansible_unsafe')) ?? (isFlat ? value : new Map([...value].map(([key, item]) => [key, unwrap(item)])));
}

export function readListing(listing: Dict, file: SourceFile, inventory: HostInventory) {
	const variablesIn = (value: Value | undefined) => isDict(value) ? unwrap(value) as Variables : noVariables;
	const hostVariables = field(listing.get('_meta'), 'hostvars');
	for (const [key, body] of listing) {
		const group = sourceText(key);
		if (group === undefined || group === '_meta') {
			continue;
		}

		inventory.setGroupVariables(group, variablesIn(field(body, 'vars')));
		for (const name of namesIn(field(body, 'hosts') ?? body)) {
			const variables = inventory.has(inventory.host(name)) && inventory.sourceOf(inventory.host(name)) === file.path ? noVariables : variablesIn(field(hostVariables, name));
			inventory.define(name, group, {variables, source: file.path});
		}

		for (const child of namesIn(field(body, 'children'))) {
			inventory.tree.addChild(group, child);
		}
	}
}
