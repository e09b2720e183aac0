import {OpenDict, Unknown, type Dict} from '../../template/values.js';
import type {LiveLevel, Viewpoint} from './precedence.js';

const prefix = 'ansible_';
const noFacts: Dict = new Map();

export const unknownFacts = new Unknown('fact', 'ansible_facts');

/** Facts that modules other than setup leave under a name of their own. */
const unprefixed = /^(services|packages|getent_\w+)$/;

/** Names that look like facts, but are settings or magic variables. */
const notFacts = new RegExp(
	`^${prefix}(${[
		'become.*',
		String.raw`ssh_(?!host_key_\w+_public).*`,
		'.*_interpreter',
		'.*_(pass|password|timeout|executable)',
		'(winrm|psrp|httpapi|network|shell|sudo|su|role|parent_role|failed|delegated|collection)_.*',
		'host|port|user|connection|private_key_file|remote_tmp|pipelining',
		'limit|loop|loop_var|index_var|config_file|group_priority|managed',
	].join('|')})$`,
);

/** The fact that only gather_facts sets. `gathering = smart` looks for it. */
export const gatheredMark = '_ansible_facts_gathered';

export const factName = (name: string): string =>
	name.startsWith(prefix) && name !== 'ansible_local' ? name.slice(prefix.length) : name;

const factsOf = ({world, host}: Viewpoint) =>
	host && (world.facts.get('ansible_facts', host) as Dict | undefined);

export const factLevel = (injectsFacts: boolean): LiveLevel => ({
	readerOf(name) {
		if (name === 'ansible_facts') {
			return viewpoint => viewpoint.host && (factsOf(viewpoint) ?? noFacts);
		}

		const fact = factName(name);
		return injectsFacts && (name.startsWith(prefix) || unprefixed.test(name))
			? viewpoint => factsOf(viewpoint)?.get(fact)
			: undefined;
	},
	names: viewpoint => [
		'ansible_facts',
		...(injectsFacts
			? [...(factsOf(viewpoint)?.keys() ?? [])].map(fact => prefix + (fact as string))
			: []),
	],
});

/** Once facts are gathered, one that the profile lacks is unknown instead of undefined. */
export const unknownFactLevel: LiveLevel = {
	readerOf(name) {
		const couldBeFact = name.startsWith(prefix)
			? !notFacts.test(name)
			: unprefixed.test(name) || name === 'discovered_interpreter_python';
		const unknown = new Unknown('fact', name);
		return couldBeFact
			? viewpoint => (factsOf(viewpoint) instanceof OpenDict ? unknown : undefined)
			: undefined;
	},
	names: () => [],
};
