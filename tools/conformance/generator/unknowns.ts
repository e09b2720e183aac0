import type {Draft, Entry, Place} from './draft.js';

// Probes whose results rollscope cannot know, and conditions on them.

/** A probe registers its result under such a name. */
export const probeResult = /\bseen\d+\b/;

/** What a probe returns where no guess says otherwise. Conditions read only these, or `extra`. */
export const usualResult = {
	stdout: '',
	stderr: '',
	count: 0,
	ready: true,
	peers: [],
	json: {state: 'idle', lag: 0},
};

const words = ['ok', 'error', 'blue', 'leader', 'replica'];

/** Mostly about the latest probe, so that several conditions meet on one unknown. */
function someResult({dice, probes, isLockstep}: Draft): string {
	const name = dice.pick([...probes, ...probes.slice(-1), ...probes.slice(-1)]);
	return dice.weighted([
		[12, () => name],
		[1, () => `hostvars[inventory_hostname].${name}`],
		[isLockstep ? 1 : 0, () => `hostvars[ansible_play_hosts_all[0]].${name}`],
	]);
}

function test(draft: Draft): string {
	const {dice} = draft;
	const result = someResult(draft);
	const [word, other] = dice.shuffle(words);
	const order = `${dice.pick(['==', '!=', '<', '<=', '>', '>='])} ${dice.between(0, 3)}`;
	return dice.pick([
		`${result}.ready`,
		`${result}.ready | bool`,
		`${result}.stdout ${dice.pick(['==', '!='])} '${word}'`,
		`'${word}' ${dice.pick(['in', 'not in'])} ${result}.stdout`,
		`'${word}' in ${result}.stdout_lines`,
		`${result}.stdout | trim | lower in ['${word}', '${other}']`,
		`${result}.stdout.startswith('${word}')`,
		`${result}.stdout is search('^${word}|${other}$')`,
		`${result}.stdout_lines | length ${order}`,
		`${result}.stdout == ${dice.pick([`${someResult(draft)}.stdout`, 'inventory_hostname'])}`,
		`${result}.stderr | length ${order}`,
		`${result}.stderr | int ${order}`,
		`${result}.count ${order}`,
		`${result}.count ${order}`,
		`${result}.count > ${someResult(draft)}.json.lag`,
		`${result}.peers | length ${order}`,
		`'${word}' in ${result}.peers`,
		`${result}.json.state == '${word}'`,
		`${result}.json.extra is ${dice.pick(['defined', 'undefined'])}`,
		`${result}.json.extra | default('${other}') == '${word}'`,
		`(${result}.ready | ternary('${word}', '${other}')) == '${word}'`,
	]);
}

export function aboutUnknowns(draft: Draft): string {
	return draft.dice.weighted([
		[8, () => test(draft)],
		[2, () => `not (${test(draft)})`],
		[2, () => `(${test(draft)} ${draft.dice.pick(['and', 'or'])} ${test(draft)})`],
	]);
}

function probe(draft: Draft, place: Place): Entry {
	const name = draft.taskName();
	const register = `seen${draft.number()}`;
	draft.probes.push(register);
	draft.targets.push({name, place});
	const gate = () => aboutUnknowns(draft).replaceAll(/hostvars\[.*?]\.seen\d+|seen\d+/g, register);
	return {
		name,
		'ansible.builtin.command': '/usr/local/bin/probe',
		register,
		run_once: draft.isLockstep ? draft.maybe('runOnce', 0.3, () => true) : undefined,
		...draft.dice.weighted<Entry>([
			[3, () => ({})],
			[2, () => ({ignore_errors: true})],
			[2, () => ({failed_when: false})],
			[2, () => ({failed_when: gate()})],
			[1, () => ({changed_when: gate(), failed_when: gate()})],
			[1, () => ({until: gate(), retries: 1, delay: 0})],
		]),
	};
}

/** Passes a condition on under another name. */
function alias(draft: Draft): Entry {
	const name = `flag${draft.number()}`;
	const value = `{{ ${aboutUnknowns(draft)} }}`;
	draft.questions.push(`${name} | default(false) | bool`, `not (${name} | default(true) | bool)`);
	return {name: draft.taskName(), 'ansible.builtin.set_fact': {[name]: value}};
}

function gate(draft: Draft): Entry {
	const condition = aboutUnknowns(draft);
	return {
		name: draft.taskName(),
		...draft.dice.pick<Entry>([
			{'ansible.builtin.assert': {that: condition}},
			{'ansible.builtin.fail': {msg: 'Unhealthy'}, when: condition},
			{'ansible.builtin.command': 'act', vars: {due: `{{ ${condition} }}`}, when: 'due | bool'},
			{'ansible.builtin.command': 'act', when: condition},
			{'ansible.builtin.command': 'act', when: [condition, aboutUnknowns(draft)]},
		]),
	};
}

/**
 * The tasks about unknowns, with their weights. A probe stands only where it runs at most once on a
 * host, since real values are handed to Ansible by task and host.
 */
export function unknownTasks(draft: Draft, place: Place): Array<[number, () => Entry]> {
	const hasProbes = draft.probes.length > 0;
	const mayProbe = draft.hasUnknowns && place.depth === 0 && !place.isHandler && !place.role;
	return [
		[mayProbe ? (hasProbes ? 5 : 300) : 0, () => probe(draft, place)],
		[hasProbes ? 4 : 0, () => alias(draft)],
		[hasProbes ? 20 : 0, () => gate(draft)],
	];
}
