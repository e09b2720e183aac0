import {expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {temporaryProject} from '../helpers/cli.js';
import {deploy, drain, filesOf, giveBack, play, rollout, task} from '../helpers/fixtures.js';
import {fatal, incident, recap, report, run, site, statesOf, wholeBatch} from './helpers.js';

const three = {'hosts.ini': '[web]\nh[01:03]\n[lb]\nlb1\n'};

async function advice(files, ...flags) {
	const {stdout} = await run(['run', ...site, ...flags], files);
	return /^To recover\n([^]*?)\n\n/m.exec(stdout)?.[1];
}

const limitsIn = text =>
	[...text.matchAll(/(?:Rerun|succeeded, rerun) with --limit (\S+)/g)].map(match => match[1]);

test('--after starts from where a log left the fleet', async () => {
	const files = {...fatal, 'run.log': incident};
	const second = await report(['run', ...site, '--after', 'run.log', '--limit', 'h05,h06'], files);
	expect(second.services[0].lowest).toBe(2);
	const whole = await report(['run', ...site, '--after', 'run.log'], files);
	expect(whole.counts['in-service']).toBe(6);
});

test('--after takes a scenario, and several runs in turn', async () => {
	const files = {
		...fatal,
		'night.yml': `rollscope: 1\nplaybook: site.yml\ninventory: hosts.ini\nfaults: [fail: h01@Deploy]\nfiles: ${JSON.stringify(fatal)}\n`,
		'retry.log': wholeBatch(['h02']) + recap({h02: {ok: 4}}),
	};
	const lowest = async (...after) => {
		const {services} = await report(['run', ...site, '--limit', 'h05,h06', ...after], files);
		return services[0].lowest;
	};

	expect(await lowest('--after', 'night.yml')).toBe(2);
	expect(await lowest('--after', 'night.yml', '--after', 'retry.log')).toBe(3);
});

test('the rerun does not drain the last healthy hosts, and the one that would is named', async () => {
	const text = await advice({...fatal, ...three}, '--fail', 'h01@Deploy');
	expect(limitsIn(text)).toEqual(['h01,h02,h03']);
	expect(text).toContain('mend what made "Deploy" fail on h01');
	expect(text).toMatch(/Do not rerun with --limit h02,h03 .*0 of 3/);
});

test('hosts that are out go first, where one run would take out more', async () => {
	const files = filesOf([rollout({serial: [1, 2], any_errors_fatal: true})], three);
	const {stdout} = await run(
		['run', ...site, '--drained', 'h03', '--fail', 'h01@Drain from the load balancer'],
		files,
	);
	expect(limitsIn(stdout)).toEqual(['h03', 'h01,h02']);
});

test('a machine that is down is left out, and a delegate must come back', async () => {
	const files = filesOf([rollout({serial: 1})]);
	expect(await advice(files, '--unreachable', 'h02@Deploy')).toMatch(
		/--limit h03,h04,h05,h06\n[^]*h02 is down and left out/,
	);
	expect(await advice(files, '--unreachable', 'lb1@Deploy')).toContain('make lb1 reachable again');
});

test('a return that a second run may skip is work by hand', async () => {
	const when = "closed.stdout == ''";
	const tasks = [task('Ask', {register: 'closed'}), {...drain, when}, deploy, {...giveBack, when}];
	const text = await advice(filesOf([rollout({serial: 1}, tasks)]), '--fail', 'h01@Deploy');
	expect(text).toMatch(/put h01 back in service.*a second run may skip it/);
});

test('a failure that was held back is traced to its task, and needs no return by hand', async () => {
	const tasks = [
		{block: [drain, deploy], rescue: [{set_fact: {broken: true}}]},
		{...giveBack, when: 'broken is undefined'},
		{name: 'Report', fail: {}, when: 'broken is defined'},
	];
	const text = await advice(filesOf([rollout({serial: 1}, tasks)]), '--fail', 'h01@Deploy');
	expect(text).toContain('mend what made "Deploy" fail on h01');
	expect(text).not.toContain('back in service');
});

test('no rerun is printed that would strand the same hosts again', async () => {
	const files = filesOf([
		rollout({}, [drain, {meta: 'end_host', when: "inventory_hostname == 'h02'"}, giveBack]),
	]);
	const text = await advice(files);
	expect([limitsIn(text), text]).toEqual([[], expect.stringContaining('A rerun strands h02 too')]);
});

test('the limit keeps the plays of the controller, and a healthy run needs no advice', async () => {
	const files = filesOf([
		play({hosts: 'localhost'}, [task('Build')]),
		rollout({any_errors_fatal: true}),
	]);
	expect(limitsIn(await advice(files, '--fail', 'h03@Deploy'))).toEqual([
		'h03,h04,h05,h06,localhost',
	]);
	expect(await advice(files)).toBeUndefined();
});

test('a large fleet is named by the hosts that are done, and the command does finish it', async () => {
	const files = {...fatal, 'hosts.ini': '[web]\nh[01:80]\n[lb]\nlb1\n', 'run.log': incident};
	const {recovery} = await report(['replay', 'run.log', ...site], files);
	expect(recovery).toMatchObject({commands: ["--limit 'all,!h01,!h02'"], isSafe: true});
	const second = await report(
		['run', ...site, '--after', 'run.log', '--limit', 'all,!h01,!h02'],
		files,
	);
	expect(new Set(Object.values(statesOf(second)))).toEqual(new Set(['in-service']));
});

test('a second run on other hosts says who is still out', async () => {
	const args = ['run', ...site, '--after', 'run.log', '--limit', 'h05'];
	const {stdout} = await capture(args, {
		folder: '/project',
		files: {...fatal, 'run.log': incident},
	});
	expect(stdout).toContain('h03 and h04 are still out of service');
});

test("the command is Ansible's own, with the flags of the run and without its secrets", async () => {
	const flags = ['-e', 'api_token=hunter2', '--skip-tags', 'slow', '--fail', 'h03@Deploy'];
	const {stdout} = await capture(['run', ...site, ...flags], {folder: temporaryProject(fatal)});
	expect(stdout).toContain(
		"ansible-playbook site.yml -i hosts.ini -e 'api_token=********' --limit h03,h04,h05,h06 --skip-tags slow",
	);
});

test('a playbook that has nothing to do with the log gives no advice', async () => {
	const files = {...filesOf([rollout({}, [task('Other')])]), 'run.log': incident};
	const {recovery, diverges} = await report(['replay', 'run.log', ...site], files);
	expect([recovery, diverges.task]).toEqual([null, 'Drain from the load balancer']);
});
