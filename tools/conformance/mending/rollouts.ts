// Rolling playbooks in the shapes that people write, most of them with something to mend.
import {stringify} from 'yaml';
import type {Invocation} from '../case.js';
import {Dice} from '../generator/dice.js';

type Data = Record<string, unknown>;
type Parts = {out: Data[]; update: Data[]; check: Data[]; back: Data[]};
type Layout = {play: Data; files?: Record<string, Data[]>};

class Writer {
	readonly prefix: string;
	private readonly hasTags: boolean;

	constructor(readonly dice: Dice) {
		this.prefix = dice.chance(0.4) ? 'ansible.builtin.' : '';
		this.hasTags = dice.chance(0.3);
	}

	task(name: string, module: string, args: unknown, keywords: Data = {}): Data {
		const tags = this.hasTags && this.dice.chance(0.7) ? {tags: ['deploy']} : {};
		return {name, [this.prefix + module]: args, ...keywords, ...tags};
	}

	command(name: string, keywords: Data = {}): Data {
		return this.task(name, 'command', '/usr/local/bin/step', keywords);
	}

	service(name: string, state: string): Data {
		return this.task(name, 'service', {name: 'shop', state});
	}
}

/** How hosts leave service and come back: through a balancer, by a stop and a start, or not at all. */
function pairOf(writer: Writer): Pick<Parts, 'out' | 'back'> {
	const {dice} = writer;
	const keywords = {
		...(dice.chance(0.5) && {delegate_to: 'lb1'}),
		...(dice.chance(0.2) && {when: 'balanced | default(true)'}),
	};
	return dice.weighted([
		[
			6,
			() => ({
				out: [writer.command('Drain from the load balancer', keywords)],
				back: [writer.command('Return to service', keywords)],
			}),
		],
		[
			1,
			() => ({
				out: [writer.service('Stop the shop', 'stopped')],
				back: [writer.service('Start the shop', 'started')],
			}),
		],
		[2, () => ({out: [], back: []})],
	]);
}

function partsOf(writer: Writer, usesHandler: boolean): Parts {
	const {dice} = writer;
	const pair = pairOf(writer);
	const update = [
		...['Install the release', 'Unpack the assets']
			.slice(0, dice.between(1, 2))
			.map(name => writer.command(name)),
		writer.command('Write the settings', usesHandler ? {notify: 'Restart the shop'} : {}),
		...(!usesHandler && pair.out.length === 0 ? [writer.service('Restart it', 'restarted')] : []),
		...(usesHandler && dice.chance(0.6) ? [{[`${writer.prefix}meta`]: 'flush_handlers'}] : []),
	];
	const check = dice.weighted<Data[]>([
		[2, () => [writer.task('Health check', 'wait_for', {port: 8080})]],
		[
			2,
			() => [
				writer.command('Health check', {
					register: 'health',
					changed_when: false,
					failed_when: 'health.rc != 0',
				}),
			],
		],
		[1, () => []],
	]);
	return {...pair, update, check};
}

function layoutOf(writer: Writer, {out, update, check, back}: Parts): Layout {
	const {dice} = writer;
	const reuse = (kind: string) => `${dice.pick(['import', 'include'])}_${kind}`;
	const door = (name: string, file: string) => writer.task(name, reuse('tasks'), file);
	const all = [...out, ...update, ...check, ...back];
	const hasPair = Number(out.length > 0);
	return dice.weighted<Layout>([
		[3, () => ({play: {tasks: all}})],
		[
			3 * hasPair,
			() => ({
				play: {
					pre_tasks: out,
					roles: [dice.pick(['shop', {role: 'shop'}])],
					post_tasks: [...check, ...back],
				},
				files: {'roles/shop/tasks/main.yml': update},
			}),
		],
		[1, () => ({play: {roles: ['shop']}, files: {'roles/shop/tasks/main.yml': all}})],
		[1, () => ({play: {tasks: [door('Roll', 'roll.yml')]}, files: {'roll.yml': all}})],
		[
			2 * hasPair,
			() => ({
				play: {tasks: [door('Leave', 'leave.yml'), ...update, door('Rejoin', 'rejoin.yml')]},
				files: {'leave.yml': out, 'rejoin.yml': [...check, ...back]},
			}),
		],
		[hasPair, () => ({play: {tasks: [{block: [...out, ...update, ...check], always: back}]}})],
		[hasPair, () => ({play: {tasks: [...out, {block: [...update, ...check]}, ...back]}})],
	]);
}

function playsOf(writer: Writer, group: string): {plays: Data[]; files: Record<string, Data[]>} {
	const {dice} = writer;
	const usesHandler = dice.chance(0.4);
	const parts = partsOf(writer, usesHandler);
	const guard = dice.pick(['none', 'none', 'none', 'in the play', 'in other plays']);
	const [silence, unsilence] = [
		writer.command('Silence alerts'),
		writer.command('Unsilence alerts'),
	];
	const isGuarded = guard === 'in the play';
	const {play, files = {}} = layoutOf(writer, {
		...parts,
		out: [...(isGuarded ? [silence] : []), ...parts.out],
		back: [...parts.back, ...(isGuarded ? [unsilence] : [])],
	});
	const rollout = {
		name: 'Update the shop',
		hosts: group,
		gather_facts: dice.chance(0.3),
		serial: dice.pick([undefined, 1, 2, 2, 3, 4, '25%', [1, 4]]),
		...dice.pick([{}, {any_errors_fatal: true}, {max_fail_percentage: dice.pick([0, 20, 49])}]),
		...play,
		handlers: usesHandler ? [writer.service('Restart the shop', 'restarted')] : undefined,
	};
	const around = (name: string, task: Data) =>
		guard === 'in other plays' ? [{name, hosts: group, gather_facts: false, tasks: [task]}] : [];
	const workers = {
		name: 'Update the workers',
		hosts: 'workers',
		gather_facts: false,
		serial: 1,
		tasks: [writer.service('Restart the worker', 'restarted')],
	};
	const later = dice.chance(0.2) ? [workers] : [];
	return {
		plays: [...around('Mute', silence), rollout, ...around('Unmute', unsilence), ...later],
		files,
	};
}

/** The same for a seed on any machine. */
export function generateRollout(seed: number): Invocation {
	const dice = new Dice(seed);
	const writer = new Writer(dice);
	const [group, size] = dice.chance(0.2)
		? ['etcd', dice.pick([3, 5])]
		: ['web', dice.between(4, 8)];
	const {plays, files} = playsOf(writer, group);
	const [indentSeq, isSpaced, lineEnd] = [
		dice.chance(0.7),
		dice.chance(0.7),
		dice.pick(['\n', '\n', '\r\n']),
	];
	const textOf = (data: unknown) => {
		const text = stringify(data, {indentSeq, aliasDuplicateObjects: false, lineWidth: 0});
		const spaced = text.replaceAll(/(?<!:)\n(?= *- name:)/g, isSpaced ? '\n\n' : '\n');
		const commented = spaced.replaceAll(/^( *)- name: Install/gm, '$1# From the mirror.\n$&');
		return `---\n${commented}`.replaceAll('\n', lineEnd);
	};

	const texts = Object.entries({'site.yml': plays, ...files}).map(
		([name, data]) => [name, textOf(data)] as const,
	);
	const inventory = `[${group}]\nh0[1:${size}]\n[workers]\nw[1:2]\n[balancers]\nlb1\n`;
	return {
		files: {...Object.fromEntries(texts), 'hosts.ini': inventory},
		args: ['site.yml', '-i', 'hosts.ini'],
	};
}
