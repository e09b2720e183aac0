import {describe, expect, test} from 'vitest';
import {deploy, rollout, task} from '../helpers/fixtures.js';
import {checked, drain, giveBack, ran, strandedIn} from './helpers.js';

const look = {name: 'Look', stat: {path: '/flag'}, register: 'flag'};
const install = {name: 'Install', apt: {name: 'app'}, register: 'installed'};
const abort = {name: 'Abort', fail: {msg: 'No'}, any_errors_fatal: true};

/** The stranded finding, once its flags are seen to strand those very hosts. */
async function strandedBy(plays, files = {}) {
	const {findings} = await checked(plays, [], files);
	const finding = findings.find(({kind}) => kind === 'stranded');
	expect(strandedIn(await ran(plays, finding.reproduce, files))).toEqual(finding.hosts);
	return finding;
}

describe('a health gate that says no is an ordinary fault', () => {
	const probe = task('Probe', {register: 'health', failed_when: false});
	test.each([
		['a result that failed_when lets pass', [probe, {...abort, when: '"up" not in health.stdout'}]],
		['a fact', [{...abort, when: 'ansible_local.app.state != "up"'}]],
		['two conditions', [look, {...abort, when: ['flag.stat.exists', 'flag.stat.size > 5']}]],
		['end_play', [probe, {meta: 'end_play', when: 'health.rc != 0'}]],
	])('with %s', async (_, gate) => {
		const plays = rollout({gather_facts: true, serial: [1, 2]}, [drain, ...gate, giveBack]);
		expect(await strandedBy(plays)).toMatchObject({possible: false, failsBuild: true});
	});
});

describe('a turned guess gives a possible finding', () => {
	const ifThere = 'flag.stat.exists';
	test.each([
		['end_host', [drain, look, {meta: 'end_host', when: `not ${ifThere}`}, giveBack]],
		['the return step', [drain, look, {...giveBack, when: ifThere}]],
		['a change', [drain, install, {...giveBack, when: 'installed is changed'}]],
		['an include', [drain, look, {include_tasks: 'back.yml', when: ifThere}]],
		[
			'a fact that is set on a guess',
			[
				drain,
				look,
				{set_fact: {ready: true}, when: ifThere},
				{...giveBack, when: 'ready is defined'},
			],
		],
	])('where it decides %s', async (_, tasks) => {
		const finding = await strandedBy(rollout({}, tasks), {'back.yml': JSON.stringify([giveBack])});
		expect(finding).toMatchObject({possible: true, failsBuild: false});
	});

	test('where the return step is a handler, and nothing changes', async () => {
		const tasks = [drain, ...['app', 'lib'].map(name => ({apt: {name}, notify: giveBack.name}))];
		const {reproduce} = await strandedBy(rollout({handlers: [giveBack]}, tasks));
		expect(reproduce.filter(word => word === '--result')).toHaveLength(2);
	});

	test('where a fault then strikes a drain that the healthy run skips', async () => {
		const branch = (name, when) => ({
			block: [
				{...drain, name: `${drain.name} ${name}`},
				task(name, {any_errors_fatal: name === 'B'}),
				giveBack,
			],
			when,
		});
		const plays = rollout({}, [look, branch('A', ifThere), branch('B', `not ${ifThere}`)]);
		const {reproduce} = await strandedBy(plays);
		expect(reproduce).toEqual(['--assume', expect.any(String), '--fail', 'h01@B']);
	});
});

test('a guess that does no harm either way leaves the verdict clean', async () => {
	const block = {block: [drain, deploy, giveBack], when: 'flag.stat.exists'};
	expect(await checked(rollout({}, [look, block]))).toMatchObject({
		status: 'clean',
		guessesTurned: 1,
	});
});

test.each([
	['serial', rollout({serial: "{{ lookup('pipe', 'size') }}", hosts: 'h01'}, [drain, giveBack])],
	[
		'its default',
		rollout({serial: "{{ lookup('env', 'N') | default(2, true) }}"}, [drain, giveBack]),
	],
	[
		'a role that is not installed',
		rollout({}, [drain, {import_role: {name: 'acme.app'}}, giveBack]),
	],
])('a verdict that rests on %s names the guess, and is not clean', async (_, plays) => {
	expect(await checked(plays)).toMatchObject({
		status: 'inconclusive',
		exitCode: 0,
		caveats: [{kind: 'assumed', text: expect.stringMatching(/site.yml:\d+/)}],
	});
	expect(await checked(plays, ['--fail-on', 'assumed'])).toMatchObject({exitCode: 1});
});

test('where failed_when lets one code pass, another is tried', async () => {
	const tolerant = task('Deploy', {register: 'r', failed_when: 'r.rc > 1', any_errors_fatal: true});
	const {findings} = await checked(rollout({}, [drain, tolerant, giveBack]));
	expect(findings[0]).toMatchObject({kind: 'stranded', reproduce: ['--fail', 'h01@Deploy=rc:2']});
});

test('poll: 0 hides a failure, until async_status asks for it', async () => {
	const launch = task('Launch', {async: 30, poll: 0, register: 'job'});
	const plays = rollout({}, [drain, launch, giveBack]);
	const {findings} = await checked(plays);
	expect(findings).toMatchObject([{kind: 'unseen-failure', failsBuild: true, hosts: ['h01']}]);
	const {hidden} = await ran(plays, findings[0].reproduce);
	expect(hidden).toMatchObject([{kind: 'unseen-failure', hosts: ['h01']}]);

	const wait = {
		async_status: {jid: '{{ job.ansible_job_id }}'},
		register: 'r',
		until: 'r is finished',
	};
	expect(await checked(rollout({}, [drain, launch, wait, giveBack]))).toMatchObject({findings: []});
});

test('an abort in a rescue is no reason to guess that its block is skipped', async () => {
	const guarded = {when: 'flag.stat.size > 5'};
	const draining = {...guarded, block: [drain], rescue: [{...abort, when: '1 == 1'}]};
	const {batches} = await ran(rollout({}, [look, draining, deploy, {...giveBack, ...guarded}]), []);
	const {results} = batches[0].tasks.find(({name}) => name === drain.name);
	expect(new Set(Object.values(results))).toEqual(new Set(['changed']));
});
