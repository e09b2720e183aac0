import {describe, expect, test} from 'vitest';
import {
	deploy,
	drain,
	filesOf,
	giveBack,
	play,
	rollout,
	task,
	toYaml,
} from '../helpers/fixtures.js';
import {command, historyOf, hostsIn, run} from './run.js';

const sizesOf = ({batches}) => batches.map(({hosts}) => hosts.length);

describe('--set', () => {
	test.each([
		['serial=50%', {serial: '50%'}],
		['serial=[1, 3]', {serial: [1, 3]}],
		['max_fail_percentage=0', {max_fail_percentage: 0}],
		['any_errors_fatal=true', {any_errors_fatal: true}],
		['order=reverse_sorted', {order: 'reverse_sorted'}],
		['strategy=free', {strategy: 'free'}],
		['ignore_errors=true', {ignore_errors: true}],
		['gather_facts=true', {gather_facts: true}],
		['throttle=1', {throttle: 1}],
	])('%s gives the run that writing it would', async (setting, keywords) => {
		const essence = async (plays, ...flags) => {
			const {batches, recap, exitCode, seconds} = await run(plays, [
				'--fail',
				'h03@Deploy',
				'--slow',
				'h01@Deploy=5',
				'--slow',
				'h02@Health check=5',
				...flags,
			]);
			return [batches, recap, exitCode, seconds];
		};

		const written = await essence(rollout(keywords));
		expect(await essence(rollout(), '--set', setting)).toEqual(written);
		expect(await essence(rollout())).not.toEqual(written);
	});

	test('leaves other plays than the rollout alone', async () => {
		expect(
			sizesOf(await run([play({}, [task('Prepare')]), rollout()], ['--set', 'serial=3'])),
		).toEqual([6, 3, 3]);
	});

	test("does not overrule a task's own keyword", async () => {
		const report = await run(rollout({}, [{...deploy, ignore_errors: false}]), [
			'--set',
			'ignore_errors=true',
			'--fail',
			'h01@Deploy',
		]);
		expect(hostsIn(report, 'failed')).toEqual(['h01']);
	});
});

test('--hosts fills each group that the plays name', async () => {
	const files = {'site.yml': toYaml([rollout({}, [deploy]), play({hosts: 'db'}, [deploy])])};
	const {stdout} = await command(['site.yml', '--hosts', '3', '--json'], files);
	expect(JSON.parse(stdout).batches.map(({hosts}) => hosts)).toEqual([
		['web01', 'web02'],
		['web03'],
		['db01', 'db02', 'db03'],
	]);
});

describe('--check', () => {
	test.each([
		['skips a command', deploy, 'skipped'],
		['skips a wait', {wait_for_connection: {}}, 'skipped'],
		['predicts a command that says what it creates', {command: 'make creates=/srv/app'}, 'changed'],
		[
			'predicts a module that supports it',
			{copy: {dest: '/etc/motd', content: 'hello'}},
			'changed',
		],
		['runs a task that opts out', {...deploy, check_mode: false}, 'changed'],
		['sets ansible_check_mode', {assert: {that: 'ansible_check_mode'}}, 'ok'],
	])('%s', async (_, step, status) => {
		expect(historyOf(await run(play({}, [{...step, name: 'Step'}]), ['--check']), 'h01')).toEqual([
			`Step: ${status}`,
		]);
	});

	test('drains no host, unless the drain step opts out', async () => {
		const disable = {
			name: 'Disable',
			'community.general.haproxy': {host: '{{ inventory_hostname }}', state: 'disabled'},
		};
		const outOfService = async step => {
			const {hosts} = await run(rollout({}, [step, {fail: {}}, giveBack]), ['--check']);
			return Object.keys(hosts).filter(host => !hosts[host].serving);
		};

		expect(await outOfService(disable)).toEqual([]);
		expect(await outOfService({...drain, check_mode: false})).toEqual(['h01', 'h02']);
	});
});

describe('a prompt', () => {
	const asking = prompt =>
		play({vars_prompt: [{name: 'version', private: false, ...prompt}]}, [
			task('Deploy {{ version }}'),
		]);

	test('takes its default, as an assumption that can be answered', async () => {
		const report = await run(asking({default: 'v1'}));
		expect(historyOf(report, 'h01')).toEqual(['Deploy v1: changed']);
		expect(report.assumptions).toMatchObject([{kind: 'prompt', assumed: 'v1'}]);
		expect(
			historyOf(
				await run(asking({default: 'v1'}), ['--assume', `${report.assumptions[0].at}=v2`]),
				'h01',
			),
		).toEqual(['Deploy v2: changed']);
	});

	test('is not asked when -e answers it', async () => {
		const report = await run(asking({default: 'v1'}), ['-e', 'version=v3']);
		expect(historyOf(report, 'h01')).toEqual(['Deploy v3: changed']);
		expect(report.assumptions).toEqual([]);
	});

	test('that is private shows its value nowhere', async () => {
		const report = await run(asking({default: 'correct-horse', private: true}));
		expect(report.exitCode).toBe(0);
		expect(JSON.stringify(report)).not.toContain('correct-horse');
	});

	test('of a pause has an unknown answer, which aborts nothing', async () => {
		const report = await run(
			play({}, [
				{pause: {prompt: 'Go on?'}, register: 'reply', run_once: true},
				{fail: {}, when: 'reply.user_input != "yes"'},
				deploy,
			]),
		);
		expect(historyOf(report, 'h06')).toEqual(['fail: skipped', 'Deploy: changed']);
		expect(report.assumptions).toMatchObject([{kind: 'when', assumed: false}]);
	});
});

// As ansible-playbook 2.20.3 prints it. The recorder cannot show these, since it fixes the variable.
test.each([
	[{}, {}, 'ssh'],
	[{connection: 'local'}, {}, 'local'],
	[{connection: 'local'}, {connection: 'ssh'}, 'ssh'],
	[{}, {connection: '{{ "loc" ~ "al" }}'}, 'local'],
	[{}, {delegate_to: 'localhost'}, 'local'],
	[{}, {delegate_to: 'h02', connection: 'winrm'}, 'winrm'],
	[{}, {delegate_to: 'h02', connection: 'local'}, 'ssh'],
])(
	'with %j on the play and %j on the task, ansible_connection is %s',
	async (ofPlay, ofTask, type) => {
		const report = await run(
			play(ofPlay, [{...deploy, ...ofTask, when: `ansible_connection == "${type}"`}]),
		);
		expect(historyOf(report, 'h01')).toEqual(['Deploy: changed']);
	},
);

test('-c sets ansible_connection where no keyword does', async () => {
	const ifLocal = {...deploy, when: 'ansible_connection == "local"'};
	const report = await run(play({}, [ifLocal, {...ifLocal, connection: 'ssh'}]), ['-c', 'local']);
	expect(historyOf(report, 'h01')).toEqual(['Deploy: changed', 'Deploy: skipped']);
});

// As ansible-playbook 2.16.3 and 2.20.3 do over ssh. The recorder's connection is local.
test.each([
	['ansible_host="{{ address }}"', {}, 'failed'],
	['ansible_host="{{ address }}"', {vars: {address: 'lb'}}, 'changed'],
	['ansible_host="{{ address }}" ansible_connection=local', {}, 'changed'],
	['ansible_port="{{ own }}"', {}, 'failed'],
])('a task on a delegate with %j and %j is %s', async (variables, keywords, status) => {
	const report = await run(play({}, [{...deploy, delegate_to: 'lb1', ...keywords}]), [], {
		'hosts.ini': `[web]\nh01 own=22\n[lb]\nlb1 ${variables}\n`,
	});
	expect(historyOf(report, 'h01')).toEqual([`Deploy: ${status}`]);
});

test('no other release is suggested for a task that fails only the second time', async () => {
	const files = {'greet.yml': toYaml([task('Greet', {command: 'greet {{ "a" + word }}'})])};
	const plays = play({}, [
		{include_tasks: 'greet.yml', vars: {word: 'b'}},
		{include_tasks: 'greet.yml', vars: {word: null}},
	]);
	const {exitCode, stdout} = await command(['site.yml', '-i', 'hosts.ini'], filesOf(plays, files));
	expect([exitCode, stdout]).toEqual([2, expect.not.stringContaining('--ansible-version')]);
});
