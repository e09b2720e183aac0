import {InputError} from '../../base/input-error.js';
import {didYouMean} from '../../base/suggest.js';
import type {YamlNode} from '../../template/yaml-values.js';
import type {Loop} from '../playbook.js';
import {fileAccess} from '../files/lookup-access.js';
import type {Loader} from './context.js';
import {checkKeywords} from './keywords.js';
import {conditionsOf, given, parseError, sourceText, variablesOf} from './nodes.js';

/** Those of ansible.builtin, and the well-known ones that it sends on to a collection. */
const loopKeywords = new Set(
	(
		'items list dict nested together subelements sequence indexed_items ' +
		'first_found fileglob file lines inventory_hostnames random_choice ' +
		'config csvfile env ini password pipe template unvault url varnames vars ' +
		'aws_ssm cartesian consul_kv dig dnstxt etcd filetree flattened ' +
		'hashi_vault k8s mongodb passwordstore redis'
	)
		.split(' ')
		.map(lookup => `with_${lookup}`),
);

export function loadLoop(node: YamlNode, loader: Loader): Loop | undefined {
	const [entry, second] = [...node.entries!.values()].filter(({key, node}) =>
		key.value === 'loop' ? node.value !== null : sourceText(key.value)?.startsWith('with_'),
	);
	if (entry && second) {
		throw new InputError('A task can have only one loop.', {at: second.key.at});
	}

	const control = given(node, 'loop_control');
	if (control) {
		checkKeywords(control, 'loop_control');
	}

	if (!entry) {
		return undefined;
	}

	const keyword = sourceText(entry.key.value)!;
	if (entry.node.value === null) {
		throw new InputError(`${keyword} has nothing to loop over.`, {at: entry.key.at});
	}

	const lookup = keyword === 'loop' ? undefined : keyword.slice('with_'.length);
	if (
		lookup !== undefined &&
		!loopKeywords.has(keyword) &&
		!lookup.includes('.') &&
		!fileAccess(loader, []).hasPlugin('lookup', lookup)
	) {
		throw parseError(
			`There is no lookup for ${keyword}.`,
			entry.key.at,
			didYouMean(keyword, loopKeywords),
		);
	}

	return {
		lookup,
		items: {value: entry.node.value, at: entry.key.at},
		control: new Map(
			[...variablesOf(control, 'loop_control')].filter(([name]) => name !== 'break_when'),
		),
		breakWhen: conditionsOf(control?.get('break_when')),
	};
}
