import type {YamlEntry, YamlNode} from '../../template/yaml-values.js';
import {noVariables} from '../combine-variables.js';
import {
	describeNode,
	isEmpty,
	located,
	parseError,
	sourceText,
	variablesOf,
} from '../playbook/nodes.js';
import type {Reader} from '../files/yaml-reader.js';
import {expandHosts} from './addresses.js';
import type {Roster} from './roster.js';

const sections = new Set(['hosts', 'vars', 'children']);

/**
 * The entries under `hosts` or `children`. A lone name may stand for a mapping with that one key.
 */
function entriesOf(node: YamlNode): Array<{key: YamlNode; node?: YamlNode}> {
	return typeof node.value === 'string' ? [{key: node}] : [...(node.entries?.values() ?? [])];
}

function nameOf(key: YamlNode, what: string): string {
	if (typeof key.value !== 'string' || key.value === '') {
		throw parseError(`The name of a ${what} must be text.`, key.at, 'Put it in quotes.');
	}

	return key.value;
}

export function readYamlInventory(root: YamlNode, roster: Roster, reader: Reader) {
	const source = root.at.file.path;

	function readHosts(group: string, hosts: YamlNode) {
		for (const {key, node} of entriesOf(hosts)) {
			const {names, port} = located(key, () => expandHosts(nameOf(key, 'host')));
			const variables =
				node && !isEmpty(node) ? variablesOf(node, "A host's variables") : noVariables;
			for (const name of names) {
				roster.define(name, group, {variables, port, source});
			}
		}
	}

	function readSection(group: string, {key, node}: YamlEntry) {
		const section = sourceText(key.value) ?? '';
		if (!sections.has(section)) {
			reader.warn({
				message: `Ansible skips "${section}" in the group ${group}.`,
				at: key.at,
				hint: 'A group holds only hosts, vars and children.',
			});
		} else if (section === 'hosts') {
			readHosts(group, node);
		} else if (section === 'vars') {
			roster.setGroupVariables(
				group,
				typeof node.value === 'string' ? new Map([[node.value, null]]) : variablesOf(node, 'vars'),
			);
		} else {
			for (const child of entriesOf(node)) {
				const name = readGroup(child.key, child.node);
				located(child.key, () => roster.tree.addChild(group, name));
			}
		}
	}

	function readGroup(key: YamlNode, body?: YamlNode): string {
		const group = roster.groupName(nameOf(key, 'group'));
		if (body && body.value !== null && !body.entries) {
			reader.warn({
				message:
					`Ansible skips ${group}: a group must be a mapping, ` +
					`but this is ${describeNode(body)}.`,
				at: key.at,
				hint: 'Put its hosts under "hosts:".',
			});
			return group;
		}

		roster.tree.group(group);
		for (const section of sections) {
			const node = body?.get(section);
			if (node && node.value !== null && !node.entries && typeof node.value !== 'string') {
				throw parseError(
					`The ${section} of ${group} must be a mapping, but this is ${describeNode(node)}.`,
					node.at,
					'Write "name:" on each line, with no "- " before it.',
				);
			}
		}

		for (const entry of body?.entries?.values() ?? []) {
			readSection(group, entry);
		}

		return group;
	}

	if (!root.entries) {
		throw parseError(
			`A YAML inventory must be a mapping of groups, but this is ${describeNode(root)}.`,
			root.at,
		);
	}

	for (const {key, node} of root.entries.values()) {
		readGroup(key, node);
	}
}
