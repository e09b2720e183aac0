import {spawnSync} from 'node:child_process';
import {closeSync, existsSync, openSync} from 'node:fs';
import process from 'node:process';
import {describe, expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {
	check, deploy, drain, filesOf, giveBack, play, rollout, task,
} from '../analysis/fixtures.js';
import {cliPath, rollscope, temporaryProject} from '../helpers/cli.js';

const files = filesOf([rollout({any_errors_fatal: true}), play({name: 'Re-enable monitoring'}, [task('Announce')])]);
const site = ['site.yml', '-i', 'hosts.ini'];
const failCheck = ['--fail', 'h03@Health check'];
const run = async (flags, project = files) => capture(['run', ...site, ...flags], {folder: '/project', files: project});
const report = async (flags, project) => {
	const {stdout} = await run([...flags, '--json'], project);
	return JSON.parse(stdout);
};

describe('the binary', () => {
	test('prints a run for a log, and exits as Ansible would', () => {
		const {exitCode, stdout, stderr} = rollscope(['run', ...site, ...failCheck, '--fail', 'h06@Deploy'], {files});
		expect([exitCode, stderr]).toEqual([2, '']);
		expect(stdout).toMatchSnapshot();
	});

	test('does as run without a terminal', () => {
		expect(rollscope([...site, ...failCheck], {files})).toEqual(rollscope(['run', ...site, ...failCheck], {files}));
	});

	test('suggests a command for a slip', () => {
		expect(rollscope(['rnu', 'site.yml'], {files})).toMatchObject({exitCode: 2, stderr: expect.stringContaining('Did you mean "rollscope run"?')});
	});

	test('ends quietly when its reader closes the pipe', () => {
		const line = '"$0" "$1" run site.yml --hosts 5000 --json | head -c 1; echo " ${PIPESTATUS[0]}"'; // eslint-disable-line no-template-curly-in-string -- It is the shell's.
		const {stdout, stderr} = spawnSync('bash', ['-c', line, process.execPath, cliPath], {cwd: temporaryProject(files), encoding: 'utf8'});
		expect([stdout, stderr]).toEqual(['{ 0\n', '']);
	});

	test.skipIf(!existsSync('/dev/full'))('says so when the disk is full', () => {
		const full = openSync('/dev/full', 'w');
		const {exitCode, stderr} = rollscope(['run', ...site], {files, stdio: ['ignore', full, 'pipe']});
		closeSync(full);
		expect([exitCode, stderr]).toEqual([1, 'error: The output could not be written: the disk is full.\n']);
	});
});

describe('flags', () => {
	test('a pasted ansible-playbook line works', async () => {
		const line = [
			...'ansible-playbook -bKvvv -ihosts.ini site.yml --user=deploy --private-key id -l h01 --limit=h02,h03 -esize=1 --extra-var size=2 --diff --tag all'.split(' '),
			'--ssh-common-args',
			'-o ProxyJump=gate',
			'--json',
		];
		const {stdout} = await capture(line, {folder: '/project', files: filesOf(rollout({serial: '{{ size }}'}))});
		expect(JSON.parse(stdout).batches.map(({hosts}) => hosts)).toEqual([['h02', 'h03']]);
	});

	test.each([
		[['--limt', 'web'], 'Did you mean "--limit"?'],
		[['-x'], 'There is no flag -x.'],
		[['--list'], 'could be --list-hosts or'],
		[['--limit'], '--limit needs a value'],
		[['--limit', '--json'], '--limit needs a value'],
		[['--check=no'], '--check takes no value'],
		[['--fail', 'h03'], '--fail takes HOST@TASK'],
		[['--meta', 'end_hots:h03@Deploy'], 'Did you mean "end_host"?'],
		[['--set', 'seriall=2'], 'Did you mean "serial"?'],
		[['--forks', '0'], '--forks takes a whole number'],
		[['--hosts', '3'], 'cannot go with -i'],
		[['--clock', '2026-02-30'], '--clock takes a time'],
		[['--facts', 'debain'], 'Did you mean "debian"?'],
	])('%j is a usage error', async (flags, words) => {
		expect(await run(flags)).toEqual({exitCode: 2, stdout: '', stderr: expect.stringContaining(words)});
	});

	test('help leads with examples, and each example is a line that parses', async () => {
		const {stdout} = await run(['--help']);
		expect(stdout.indexOf('Examples')).toBeLessThan(stdout.indexOf('Usage'));
		const examples = stdout.split('Usage')[0].match(/(?<=^ {2}rollscope ).+/gm);
		const results = await Promise.all(examples.map(line => capture(line.match(/'.*?'|\S+/g).map(word => word.replaceAll('\'', '').replace('web3', 'h03')), {folder: '/project', files})));
		expect(results.map(({stderr}) => stderr)).toEqual(['', '']);
	});

	test('--version prints the version', async () => {
		expect(await run(['--version'])).toMatchObject({exitCode: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/)});
	});

	test('answers decide what was assumed', async () => {
		const project = filesOf(rollout({}, [task('Probe', {register: 'probe'}), task('Mend', {when: 'probe.stdout == "bad"'})]));
		const [assumed, answered, given] = await Promise.all([[], ['--assume', 'site.yml:11=false'], ['--result', 'Probe={stdout: ok}', '--result', 'h02@Probe={"stdout": "bad"}']]
			.map(flags => report(flags, project)));
		expect([assumed, answered, given].map(({batches}) => Object.values(batches[0].tasks[1].results))).toEqual([['changed', 'changed'], ['skipped', 'skipped'], ['skipped', 'changed']]);
		expect([assumed, answered, given].map(({assumptions}) => assumptions.map(({at}) => at))).toEqual([['site.yml:11'], [], []]);
	});
});

describe('run --json', () => {
	test('gives batches, recap and states', async () => {
		const {exitCode, batches, recap, hosts, others, faults} = await report(failCheck);
		expect(exitCode).toBe(2);
		expect(batches[1].tasks.at(-1)).toEqual({name: 'Health check', results: {h03: 'failed', h04: 'changed'}});
		expect(Object.keys(recap)).toEqual(['h01', 'h02', 'h03', 'h04']);
		expect(hosts.h04).toEqual({
			state: 'stranded', serving: false, progress: 'partial', why: expect.stringContaining('any_errors_fatal'),
		});
		expect([Object.keys(hosts).length, Object.keys(others), faults]).toEqual([6, ['lb1'], [{args: failCheck, fired: true}]]);
	});

	test('any name is an ordinary key, and no control code is printed', async () => {
		const project = filesOf(rollout({}, [task('Deploy \u001B[2J\u009B')]), {'hosts.ini': '[web]\n__proto__\n10\nconstructor\n'});
		const {hosts, recap, batches} = await report([], project);
		expect([hosts, recap].map(object => Object.keys(object).sort())).toEqual([['10', '__proto__', 'constructor'], ['10', '__proto__', 'constructor']]);
		expect(batches[0].tasks[0].name).toBe('Deploy \u001B[2J\u009B');
		const outputs = await Promise.all([[], ['--json'], ['--list-tasks']].map(flags => run(flags, project)));
		expect(outputs.map(({stdout}) => stdout).join('').replaceAll(/[\n\t]/g, '')).not.toMatch(/\p{Cc}/u);
	});
});

describe('errors', () => {
	test('show file, line, caret and hint', async () => {
		const {exitCode, stderr} = await run([], {...files, 'site.yml': '- hosts: web\n  seriall: 2\n'});
		expect(exitCode).toBe(4);
		expect(stderr).toMatch(/^error: .*\n --> site\.yml:2:3\n2 \| {3}seriall: 2\n {2}\| {3}\^\nhint: .*"serial"/);
	});

	test('leave the run so far on show, where Ansible dies midway', async () => {
		const project = filesOf(rollout({}, [drain, {...deploy, notify: 'Nobody'}, giveBack]));
		const {exitCode, stdout, stderr} = await run(['--json'], project);
		expect([exitCode, JSON.parse(stdout).hosts.h01.state]).toEqual([1, 'stranded']);
		expect(stderr).toContain('Nobody');
	});
});

test('the text of a large fleet stays short', async () => {
	const project = filesOf(rollout({serial: 10}), {'hosts.ini': '[web]\nh[0001:2000]\n'});
	const {stdout} = await run(['--fail', '*7@Deploy'], project);
	expect(stdout.split('\n').length).toBeLessThan(150);
	expect(stdout).toMatch(/h0007 and 199 more .* failed, out of service/);
});

test('listings are laid out as Ansible\'s', async () => {
	const tasks = [{...deploy, tags: ['z', 'b']}, {block: [check], rescue: [task('Roll back')]}, {command: 'x'}, task('Wipe', {tags: 'never'})];
	const [all, tags, syntax] = await Promise.all([['--list-tasks', '--list-hosts', '-l', 'h01'], ['--list-tags'], ['--syntax-check']].map(flags => run(flags, filesOf(rollout({}, tasks)))));
	const heading = '\nplaybook: site.yml\n\n  play #1 (web): Rollout\tTAGS: []\n';
	expect(all.stdout).toBe(`${heading}    pattern: ['web']\n    hosts (1):\n      h01\n    tasks:\n      Deploy\tTAGS: [b, z]\n      Health check\tTAGS: []\n      command\tTAGS: []\n`);
	expect(tags.stdout).toBe(`${heading}      TASK TAGS: [b, never, z]\n`);
	expect(syntax.stdout).toBe('\nplaybook: site.yml\n');
});
