import {readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {check, deploy, filesOf, play, rollout, task, toYaml} from '../helpers/fixtures.js';
import {temporaryProject} from '../helpers/cli.js';
import {checked, command, drain, giveBack} from './helpers.js';

const steps = [drain, deploy, check, giveBack];
const fatal = rollout({any_errors_fatal: true}, steps);
const broken = {'site.yml': '- hosts: [\n'};

test('the text tells each finding, and ends with a summary', async () => {
	const {exitCode, stdout} = await command('check', fatal);
	expect(exitCode).toBe(1);
	expect(stdout).toMatchSnapshot();
});

test('the same hazard in another play is told briefly, unless the report is verbose', async () => {
	const plays = [fatal, {...fatal, name: 'Another rollout'}];
	const [brief, verbose] = await Promise.all([
		command('check', plays),
		command('check', plays, ['-v']),
	]);
	expect([brief, verbose].map(({stdout}) => stdout.match(/^stranded:/gm).length)).toEqual([1, 2]);
	expect(brief.stdout).toMatch(/likewise +site\.yml:19 \(id \w+\)\n +--fail h01@site\.yml:\d+/);
});

describe('the exit code and the summary', () => {
	test('are clean for a sound playbook', async () => {
		expect(await checked(rollout({}, steps))).toMatchObject({
			status: 'clean',
			exitCode: 0,
			summary: 'No findings in 52 faults. Exit code 0.',
		});
	});

	test("are Ansible's for input that cannot be read, even where that is 1", async () => {
		const [unparsed, run] = await Promise.all([
			command('check', [], [], broken),
			command('run', [], [], broken),
		]);
		expect(unparsed).toEqual({
			exitCode: 4,
			stdout: '',
			stderr: `${run.stderr}\nNothing was checked: the input could not be read. Exit code 4.\n`,
		});
		expect(await checked({...fatal, roles: ['missing']})).toMatchObject({
			status: 'unreadable',
			exitCode: 1,
			error: {message: expect.stringContaining('missing')},
		});
	});

	test('are inconclusive where no drain step is recognised, or none runs', async () => {
		const bare = rollout({}, [deploy]);
		const {exitCode, stdout} = await command('check', bare);
		expect(exitCode).toBe(0);
		expect(stdout).toMatch(/No drain or return step was recognised[^]*That is inconclusive/);
		expect(await checked(bare, ['--fail-on', 'findings,no-drain'])).toMatchObject({
			status: 'inconclusive',
			exitCode: 1,
		});
		expect(await checked(rollout({}, [{block: steps, when: false}]))).toMatchObject({
			status: 'inconclusive',
		});
	});

	test("are Ansible's where the run fails with no fault", async () => {
		const report = await checked(
			rollout({}, [task('Prepare', {command: '{{ release }}'}), ...steps]),
		);
		expect(report).toMatchObject({status: 'inconclusive', exitCode: 2, findings: []});
		expect(report.caveats[0].text).toMatch(/release is undefined.*-e release=VALUE/s);
	});

	test("stay Ansible's where that failure strands hosts, which is then a note", async () => {
		const failing = task('Deploy', {command: '{{ release }}', when: 'inventory_hostname == "h01"'});
		const {exitCode, findings} = await checked(
			rollout({max_fail_percentage: 0}, [drain, failing, giveBack]),
			['--limit', 'h01,h02'],
		);
		expect(findings.find(({kind}) => kind === 'stranded').note).toMatch(/failure of the run/);
		expect(exitCode).toBe(2);
	});

	test('follow --fail-on', async () => {
		expect(await checked(fatal, ['--fail-on', 'guard-off'])).toMatchObject({
			status: 'findings',
			exitCode: 0,
			summary: expect.stringContaining('2 let pass'),
		});
		expect(await checked(fatal, ['--fail-on', 'guard-off,runaway'])).toMatchObject({exitCode: 1});
	});
});

test.each([
	[['--fail-on', 'strandd'], /Did you mean "strand/],
	[['--fail-on', 'fails'], /needs --slices/],
	[['--min-serving', '120%'], /percentage up to 100%/],
	[['--min-serving', 'most'], /number of hosts/],
	[['--json', '--sarif'], /one of them/],
	[['--accept-all'], /--accepted FILE/],
])('%j is refused', async (flags, message) => {
	expect(await command('check', fatal, flags)).toEqual({
		exitCode: 2,
		stdout: '',
		stderr: expect.stringMatching(message),
	});
});

describe('accepted findings', () => {
	function project() {
		const folder = temporaryProject(filesOf(fatal));
		return {
			list: path.join(folder, 'known.txt'),
			edit: plays => writeFileSync(path.join(folder, 'site.yml'), toYaml(plays)),
			check: async (...flags) =>
				capture(['check', 'site.yml', '-i', 'hosts.ini', '--accepted', 'known.txt', ...flags], {
					folder,
				}),
		};
	}

	test('pass when lines shift, while a new finding fails', async () => {
		const {edit, check} = project();
		expect(await check()).toMatchObject({
			exitCode: 1,
			stderr: expect.stringContaining('--accept-all'),
		});
		expect(await check('--accept-all')).toMatchObject({exitCode: 0});
		const first = play({name: 'First'}, [{debug: {msg: 'Starting'}}]);
		edit([
			first,
			rollout({vars: {port: 80}, any_errors_fatal: true}, [
				drain,
				task('Back up'),
				deploy,
				giveBack,
			]),
		]);
		expect(await check()).toMatchObject({
			exitCode: 0,
			stdout: expect.stringContaining('(2 accepted)'),
		});
		edit([fatal, {...fatal, name: 'Another rollout'}]);
		expect(await check()).toMatchObject({
			exitCode: 1,
			stdout: expect.stringContaining('4 findings in 104 faults (2 accepted)'),
		});
		edit([rollout({}, steps)]);
		expect(await check()).toMatchObject({
			exitCode: 0,
			stdout: expect.stringContaining('Accepted in known.txt but not found'),
		});
	});

	test("keep the file's own notes, BOM and line ends", async () => {
		const {list, check} = project();
		const {
			findings: [{id}],
		} = await checked(fatal);
		const notes = `\uFEFF${id} until the café moves\r\n\r\n# Ask first`;
		writeFileSync(list, notes);
		expect(await check()).toMatchObject({
			exitCode: 1,
			stdout: expect.stringContaining('(1 accepted)'),
		});
		await check('--accept-all');
		expect(readFileSync(list, 'utf8').replace(notes, '')).toMatch(
			/^\r\n[\da-f]{12} while=needs-fault {2}runaway: .*\r\n$/,
		);
	});

	test('are never written into a file of another kind', async () => {
		const {list, check} = project();
		writeFileSync(list, '# Hosts\n[web]\n');
		expect(await check('--accept-all')).toMatchObject({
			exitCode: 1,
			stderr: expect.stringContaining('known.txt:2:1'),
		});
		expect(readFileSync(list, 'utf8')).toBe('# Hosts\n[web]\n');
	});
});

test('the text says so where a stopped service is the only drain', async () => {
	const service = state => ({service: {name: 'shop', state}});
	const {stdout} = await command('check', rollout({}, [service('stopped'), service('started')]));
	expect(stdout).toMatch(/no\sdrain\sfrom\sa\spool/);
});

test('no report shows a secret or a control code', async () => {
	const plays = rollout({any_errors_fatal: true}, [
		drain,
		{command: 'login {{ token }} hunter2-as-written', no_log: true},
		task('Deploy \u001B[2J with {{ token }}', {tags: ['a\u001Bb']}),
		giveBack,
	]);
	const outputs = await Promise.all(
		[['-v'], ['--json'], ['--sarif']].map(async flags =>
			command('check', plays, [...flags, '--slices', '-e', 'token=hunter2hunter2']),
		),
	);
	const text = outputs.map(({stdout, stderr}) => stdout + stderr).join('');
	expect(text).toContain('Deploy');
	expect(text).not.toContain('hunter2');
	expect(text).not.toContain('\u001B');
});
