import {existsSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {temporaryProject} from '../helpers/cli.js';
import {inTerminal} from '../helpers/terminal.js';
import {bundled} from './helpers.js';

const originalOf = name => bundled(name).setup.sources.files['site.yml'];
const solutionOf = name => bundled(name).challenge.solution.setup.sources.files['site.yml'];
const judge = async (name, playbook, folder = temporaryProject({'work/site.yml': playbook})) =>
	capture(['run', name, '--work-in', 'work'], {folder});

describe.each(['repair-rollout', 'repair-alerts', 'repair-cluster'])('%s', name => {
	test('hands out its playbook, which the sweep finds wanting', async () => {
		const folder = temporaryProject();
		expect(await judge(name, '', folder)).toMatchObject({
			exitCode: 1,
			stdout: expect.stringContaining('Not yet:'),
		});
		expect(readFileSync(path.join(folder, 'work/site.yml'), 'utf8')).toBe(originalOf(name));
	});

	test('is solved by its solution, also as Windows saves it', async () => {
		const {exitCode} = await judge(name, `\uFEFF${solutionOf(name).replaceAll('\n', '\r\n')}`);
		expect(exitCode).toBe(0);
	});
});

test.each([
	['dropping the stop', / +any_errors_fatal.*\n/, '', 'Not yet: the playbook ran to its end.'],
	['one host at a time', 'serial: 2', 'serial: 1', 'Not yet: the sizes of the batches'],
	[
		'skipping the drain',
		'delegate_to: lb1',
		'when: false',
		'"Drain from haproxy" must still do its work',
	],
	[
		'a drain that drains nothing',
		'state: disabled',
		'state: enabled',
		'"Drain from haproxy" must still do',
	],
	['fewer hosts', 'hosts: web', 'hosts: h01', 'must still do its work on h02'],
	['ignoring failures', 'any_errors_fatal', 'ignore_errors', 'must still end with an error'],
	['a broken template', 'shop=2.4.0', '"{{ nope }}"', 'fails with no fault at all'],
])('%s is no repair', async (_, from, to, reason) => {
	const {exitCode, stdout} = await judge(
		'repair-rollout',
		originalOf('repair-rollout').replace(from, to),
	);
	expect([exitCode, stdout]).toEqual([1, expect.stringContaining(reason)]);
});

test('a challenge writes nothing outside its folder', async () => {
	const scenario = `rollscope: 1
hosts: 2
playbook: "- hosts: web\\n"
files: {../escaped: text}
challenge: {goal: Go., repair: [stranded], solution: {say: So., change: {}}}`;
	const folder = temporaryProject({'own.yml': scenario});
	const {stderr} = await judge('own.yml', '', folder);
	expect(stderr).toContain('cannot hand out "../escaped"');
	expect(existsSync(path.join(folder, 'escaped'))).toBe(false);
});

test('on screen, each save is judged, from any editor or from e', async () => {
	const folder = temporaryProject({
		'broken.yml': '- hosts: [',
		'work/site.yml': originalOf('repair-rollout'),
	});
	const env = {XDG_STATE_HOME: folder, EDITOR: 'cp broken.yml'};
	const screen = inTerminal(['repair-rollout', '--work-in', 'work'], {folder, env});
	await screen.shows('Last night');
	screen.type('n');
	await screen.shows('Not yet:');
	screen.type('e');
	await screen.shows('not valid YAML');
	writeFileSync(path.join(folder, 'work/site.yml'), solutionOf('repair-rollout'));
	await screen.shows('Solved!');
	screen.type('q');
	expect(await screen.exit).toBe(0);
	expect(readFileSync(path.join(folder, 'rollscope/progress.json'), 'utf8')).toContain(
		'"done": true',
	);
}, 60_000);
