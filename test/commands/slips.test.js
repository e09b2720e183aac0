import {describe, expect, test} from 'vitest';
import {deploy, play, rollout, task} from '../helpers/fixtures.js';
import {checked, command, ran} from '../check/helpers.js';

const probe = task('Probe', {register: 'probe'});

describe('a flag that would do nothing in silence gets a warning', () => {
	const tasks = [
		probe,
		task('Deploy', {tags: 'deploy', when: 'probe.stdout == "old"'}),
		{include_tasks: 'more.yml'},
	];
	const plays = rollout({handlers: [task('Restart')]}, tasks);
	const files = {'more.yml': '- {name: Tidy, command: step, tags: tidy}\n'};

	test.each([
		['--tags deplyo', 'No task has the tag "deplyo".\nhint: Did you mean "deploy"?'],
		['--skip-tags tidyy', 'No task has the tag "tidyy".'],
		['--skip-tags always', 'flush of handlers'],
		[
			'--start-at-task Deplyo',
			'finds no task "Deplyo", so nothing runs.\nhint: Did you mean "Deploy"?',
		],
		['--start-at-task Tidy', 'inside an include_tasks'],
		['--assume site.yml:1=true', 'The answer for site.yml:1 is not used'],
	])('%s', async (flags, words) => {
		const outputs = await Promise.all(
			['run', 'check'].map(name => command(name, plays, flags.split(' '), files)),
		);
		expect(outputs.map(({stderr}) => stderr)).toEqual([
			expect.stringContaining(words),
			expect.stringContaining(words),
		]);
	});

	test('and one that does something gets none', async () => {
		const {
			assumptions: [{at}],
		} = await ran(plays, [], files);
		expect(
			await command(
				'run',
				plays,
				['--skip-tags', 'tidy,never', '--start-at-task', 'Pro*', '--assume', `h02@${at}=false`],
				files,
			),
		).toMatchObject({stderr: ''});
	});
});

test.each([
	[
		{assert: {that: ['1 == 1', 'release is defined'], fail_msg: 'Name a release'}},
		['is false ("Name a release")', '-e release=VALUE'],
	],
	[{fail: {}, when: 'release is not defined'}, ['-e release=VALUE']],
	[task('Install', {when: 'ansible_os_family == "Debian"'}), ['no facts have been gathered']],
	[task('Install', {when: 'probe | changed'}), ['write "is changed"']],
	[task('Install', {rescue: [deploy]}), ['make it a task in the list under "block:"']],
])('%j says what is missing', async (broken, parts) => {
	const {stdout, stderr} = await command('run', play({}, [probe, broken]));
	expect(parts.filter(part => !(stdout + stderr).includes(part))).toEqual([]);
});

test('a play that --limit empties says so', async () => {
	const {stdout} = await command(
		'run',
		[play({hosts: 'lb'}, [probe]), rollout()],
		['--limit', 'web'],
	);
	expect(stdout).toContain('no host within --limit matches "lb"');
});

test('a host called "a" keeps its name at the start of a sentence', async () => {
	const {stdout} = await command('run', play({}, [deploy]), ['--fail', 'web@Deploy'], {
		'hosts.ini': '[web]\na\nb\n',
	});
	expect(stdout).toContain('> a and b failed "Deploy"');
});

test.each([
	['probe.stdout == "x" and upgraded is changed', 'skipped'],
	['probe.stdout == "x" and upgraded is changed and true', 'skipped'],
	['not (probe.stdout == "x" and upgraded is changed)', 'changed'],
	['probe.stdout == "x" or upgraded is changed', 'changed'],
])('a guess is one that a real run could make: %s', async (when, status) => {
	const {batches, assumptions} = await ran(play({}, [probe, task('Reboot', {when})]));
	expect([batches[0].tasks[1].results.h01, assumptions.length]).toEqual([status, 1]);
});

describe('guards', () => {
	const off = task('Set noout', {command: 'ceph osd set noout'});
	const on = task('Unset noout', {command: 'ceph osd unset noout'});
	const guardFinding = async tasks => {
		const {findings} = await checked(rollout({serial: 1}, tasks));
		return findings.find(({kind}) => kind === 'guard-off');
	};

	test('are marked apart from drains', async () => {
		const {stdout} = await command(
			'run',
			rollout({}, [
				off,
				task('Leave', {command: 'consul maint -enable'}),
				task('Join', {command: 'consul maint -disable'}),
				on,
			]),
		);
		expect(stdout).toMatch(
			/Set noout +guard off .*\n +Leave +out .*\n +Join +back .*\n +Unset noout +guard on/,
		);
	});

	test('an always is not advised where there is one', async () => {
		const [bare, covered] = await Promise.all([
			guardFinding([off, deploy, on]),
			guardFinding([{block: [off, deploy], always: [on]}]),
		]);
		expect([bare.fix, covered.fix]).toEqual([
			expect.stringContaining('Restore it in the always'),
			expect.stringContaining('The always cannot cover'),
		]);
	});

	test('accepting one step does not accept another', async () => {
		const [one, other] = await Promise.all([
			guardFinding([off, deploy, on]),
			guardFinding([{...off, name: 'Hold rebalancing'}, deploy, on]),
		]);
		expect(one.id).not.toBe(other.id);
	});
});
