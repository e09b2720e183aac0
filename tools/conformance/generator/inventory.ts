import type {Draft} from './draft.js';
import {tier} from './keywords.js';

const settings = [
	'any_errors_fatal = true',
	'force_handlers = true',
	'gathering = explicit',
	'gathering = smart',
	'private_role_vars = true',
];

/** A YAML inventory, or a folder with one and its own group_vars. */
function secondSource(draft: Draft): string {
	const {dice, hosts} = draft;
	const edge = {hosts: {[dice.pick(hosts)]: tier(draft, 0.5) ?? null}, vars: tier(draft, 0.5)};
	const file = draft.write('sites/edge.yml', {canary: {children: {edge}}});
	draft.maybe('variables', 0.5, () =>
		draft.write(`sites/group_vars/${dice.pick(['all', 'web', 'edge'])}.yml`, tier(draft, 1)),
	);
	return dice.pick([file, 'sites']);
}

export function writeInventory(draft: Draft): void {
	const {dice} = draft;
	const setTier = (odds: number) =>
		draft.maybe('variables', odds, () => `tier=${draft.number()}`) ?? '';
	const hosts = draft.has('order') ? dice.shuffle(draft.hosts) : draft.hosts;
	draft.files['hosts.ini'] = [
		'[web]',
		...hosts.map(host => `${host} shard=${dice.between(0, 1)} ${setTier(0.15)}`.trimEnd()),
		'[canary]',
		...dice.several(hosts, 2),
		'[lb]',
		'lb1',
		...['all', 'web', 'canary'].flatMap(
			group => draft.maybe('variables', 0.25, () => [`[${group}:vars]`, setTier(1)]) ?? [],
		),
		'',
	].join('\n');

	for (const file of [
		'group_vars/all',
		'group_vars/web',
		'group_vars/canary',
		`host_vars/${dice.pick(hosts)}`,
	]) {
		draft.maybe('variables', 0.25, () => draft.write(`${file}.yml`, tier(draft, 1)));
	}

	draft.maybe('layouts', 0.4, () => draft.args.push('-i', secondSource(draft)));
}

export function writeConfig(draft: Draft): void {
	draft.maybe('config', 1, () => draft.settings.add(draft.dice.pick(settings)));
	if (draft.settings.size > 0) {
		draft.files['ansible.cfg'] = ['[defaults]', ...draft.settings, ''].join('\n');
	}
}
