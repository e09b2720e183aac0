import type {SourceFile} from '../../base/position.js';
import {isDict, isList} from '../../template/convert.js';
import type {Dict, Value, Variables} from '../../template/values.js';
import {noVariables} from '../combine-variables.js';
import {sourceText} from '../playbook/nodes.js';
import type {Roster} from './roster.js';

const field = (value: Value | undefined, key: string) =>
	isDict(value) ? value.get(key) : undefined;
const namesIn = (value: Value | undefined) =>
	isList(value) ? value.flatMap(item => sourceText(item) ?? []) : [];

/**
 * Whether this is what `ansible-inventory --list` or an inventory script prints, with lists where a
 * YAML inventory has mappings.
 */
export const isListing = (value: Value): value is Dict =>
	isDict(value) &&
	(value.has('_meta') ||
		[...value.values()].some(group =>
			[group, field(group, 'hosts'), field(group, 'children')].some(part => isList(part)),
		));

const variablesIn = (value: Value | undefined) =>
	isDict(value) ? (value as Variables) : noVariables;

export function readListing(listing: Dict, file: SourceFile, roster: Roster) {
	const hostVariables = field(listing.get('_meta'), 'hostvars');
	for (const [key, body] of listing) {
		const group = sourceText(key);
		if (group === undefined || group === '_meta') {
			continue;
		}

		roster.setGroupVariables(group, variablesIn(field(body, 'vars')));
		for (const name of namesIn(field(body, 'hosts') ?? body)) {
			roster.define(name, group, {
				variables: variablesIn(field(hostVariables, name)),
				source: file.path,
			});
		}

		for (const child of namesIn(field(body, 'children'))) {
			roster.tree.addChild(group, child);
		}
	}
}
