import {isMap, parseDocument, visit, type YAMLMap} from 'yaml';
import type {Fault} from '../../source/engine/index.js';
import type {Files} from './case.js';

type MetaFault = Extract<Fault, {kind: 'meta'}>;

function metaTask({verb, host}: MetaFault, before: YAMLMap) {
	const hosts = `query('inventory_hostnames', '${host}')`;
	const actsOnOneHost = verb === 'end_host' || verb === 'end_role';
	return {
		'ansible.builtin.meta': verb,
		when: actsOnOneHost
			? `inventory_hostname in ${hosts}`
			: `${hosts} | intersect(lookup('env', 'RECORDING_BATCH').split()) | length > 0`,
		// It is selected whenever its task is.
		tags: before.get('tags'),
	};
}

function writeIn(fault: MetaFault, text: string): string {
	const name = fault.task.replace(/^.* : /, '');
	const isTarget = (item: unknown): item is YAMLMap =>
		isMap(item) && item.get('name') === name && !item.has('hosts');
	const document = parseDocument(text, {version: '1.1'});
	let isChanged = false;
	visit(document, {
		Seq(_, list) {
			isChanged ||= list.items.some(item => isTarget(item));
			list.items = list.items.flatMap(item =>
				isTarget(item) ? [document.createNode(metaTask(fault, item)), item] : [item],
			);
		},
	});
	return isChanged ? document.toString() : text;
}

/**
 * Ansible has no `--meta`, so it runs the project's twin, which has each verb written in before its
 * task.
 */
export function twinOf(files: Files, faults: readonly Fault[]): Files {
	const twin = {...files};
	for (const fault of faults.filter(fault => fault.kind === 'meta')) {
		for (const [name, text] of Object.entries(twin).filter(([name]) => /\.ya?ml$/.test(name))) {
			twin[name] = writeIn(fault, text);
		}
	}

	return twin;
}
