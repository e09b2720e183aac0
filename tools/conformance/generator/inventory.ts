import type {Draft} from './draft.js';
import {tier} from './keywords.js';

const settings = ['any_errors_fatal = true', 'force_handlers = true', 'gathering = explicit', 'private_role_vars = true'];

export function writeInventory(draft: Draft): void {
	const {dice} = draft;
	const setTier = (odds: number) => draft.maybe('variables', odds, () => `tier=${draft.number()}`) ?? '';
	const hosts = draft.has('order') ? dice.shuffle(draft.hosts) : draft.hosts;
	draft.files['hosts.ini'] = [
		'[web]',
		...hosts.map(host => `${host} shard=${dice.between(0, 1)} ${setTier(0.15)}`.trimEnd()),
		'[canary]',
		...dice.several(hosts, 2),
		'[lb]',
		'lb1',
		...['all', 'web', 'canary'].flatMap(group => draft.maybe('variables', 0.25, () => [`[${group}:vars]`, setTier(1)]) ?? []),
		'',
	].join('\n');

	for (const file of ['group_vars/all', 'group_vars/web', 'group_vars/canary', `host_vars/${dice.pick(hosts)}`]) {
		draft.maybe('variables', 0.25, () => draft.write(`${file}.yml`, tier(draft, 1)));
	}

	if (draft.has('config')) {
		draft.files['ansible.cfg'] = `[defaults]\n${dice.pick(settings)}\n`;
	}
}
