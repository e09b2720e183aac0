import {readFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {rollscope, temporaryProject} from '../helpers/cli.js';
import {fatalRollout} from '../helpers/screen.js';
import {head, reportOf} from './helpers.js';

const expecting = wanted => `${head}faults: [fail: h03@Health check]\nexpect: ${wanted}\n`;
const suite = {
	...fatalRollout,
	'right.yml': expecting('{exit_code: 2, stranded: [h04], pending: {at_least: 1}}'),
	'wrong.yml': expecting('{stranded: []}'),
};
const inSuite = async (...args) => capture(args, {folder: temporaryProject(suite)});

test("`run` says when the outcome is not the expected one, and keeps Ansible's exit code", async () => {
	const [right, wrong] = await Promise.all([
		inSuite('run', 'right.yml'),
		inSuite('run', 'wrong.yml', '--json'),
	]);
	expect([right.exitCode, right.stderr]).toEqual([2, '']);
	expect([wrong.exitCode, JSON.parse(wrong.stdout).exitCode]).toEqual([2, 2]);
	expect(wrong.stderr).toContain(
		'not as expected: stranded should be none, not h04\n --> wrong.yml:5:10',
	);
});

test.each([
	[['right.yml'], 0],
	[['wrong.yml'], 1],
	[['right.yml', '--set', 'serial=1'], 1],
	[['wrong.yml', '--set', 'serial=1'], 0],
	[['site.yml', '-i', 'hosts.ini'], 2],
])('--expect makes that the exit status: %j', async (args, wanted) => {
	const {exitCode} = await inSuite('run', ...args, '--expect');
	expect(exitCode).toBe(wanted);
});

test('`run FOLDER` tests each scenario in it, and passes over the playbooks', async () => {
	const {exitCode, stdout} = await capture(['run', '.'], {
		folder: temporaryProject({...suite, 'broken.yml': `${head}falts: []\n`}),
	});
	expect(stdout.split('\n').filter(line => /^\S/.test(line))).toEqual([
		'does not load    broken.yml',
		'as expected      right.yml',
		'not as expected  wrong.yml',
		'3 scenarios, 2 failed.',
	]);
	expect(exitCode).toBe(1);
});

test('flags add to a bundled lesson', async () => {
	const {hosts} = await reportOf([
		'any-errors-fatal',
		'--set',
		'any_errors_fatal=false',
		'--fail',
		'h05@Deploy',
	]);
	expect(Object.keys(hosts).filter(name => hosts[name].state === 'failed')).toEqual(['h03', 'h05']);
});

test('a playbook on the disk comes before a lesson of its name, and other files do not', async () => {
	const folder = temporaryProject({
		'run-once': '- hosts: localhost\n  name: Mine\n',
		tags: '!_TAG_FILE_FORMAT\t2\n',
		'handlers/main.yml': '- name: Restart\n',
	});
	const reports = await Promise.all(
		['run-once', 'tags', 'handlers'].map(async name => reportOf([name], folder)),
	);
	expect(reports.map(({batches}) => batches[0].play)).toEqual([
		'Mine',
		'Set up the shop',
		'Roll out the shop',
	]);
});

test('a mistyped lesson gets a suggestion', async () => {
	const {exitCode, stderr} = await inSuite('any-error-fatal');
	expect(stderr).toContain('Did you mean "any-errors-fatal"?');
	expect(exitCode).toBe(1);
});

test('with no terminal a lesson is run, and a folder is listed', () => {
	expect(rollscope(['any-errors-fatal']).exitCode).toBe(2);
	expect(rollscope(['.'], {files: suite}).stdout).toContain(
		'Scenarios\n  right.yml  right\n  wrong.yml  wrong\n',
	);
});

test('a handout has the frames, questions, answers and playbooks', async () => {
	const folder = temporaryProject();
	await capture(['handout', 'any-errors-fatal', '-o', 'out.md'], {folder});
	const text = readFileSync(path.join(folder, 'out.md'), 'utf8');
	expect(text).toMatch(/^# Stop at the first failure\n/);
	expect(text).toMatch(
		/\*\*Predict:\*\* h03 fails[^#]+## Beat 5\n\n```text\n[^`]+h04[^`]+```\n\nWhich hosts[^?]+\? \*\*Answer:\*\* h03 and h04\./,
	);
	expect(text.match(/^```yaml$/gm)).toHaveLength(2);
});

test("a folder gets a student's copy with no answers, and a key with the notes", async () => {
	const folder = temporaryProject();
	await capture(['handout', 'any-errors-fatal', '-o', 'out/'], {folder});
	const read = name => readFileSync(path.join(folder, 'out', name), 'utf8');
	const [student, key] = [read('student.md'), read('answer-key.md')];
	const pictures = text => [...text.matchAll(/]\((.+\.svg)\)/g)].map(([, name]) => read(name));
	expect(student.match(/Your answer/g)).toHaveLength(2);
	expect(student).not.toMatch(/stranded|Answer:|Takeaway:|Notes:/);
	expect(pictures(student)).toHaveLength(2);
	expect(key).toMatch(/Notes:.*Answer:.*Takeaway:/s);
	expect(pictures(key).filter(svg => svg.startsWith('<svg')).length).toBeGreaterThan(8);
});

test('the handout of a route has its timetable, and keeps a solution for the key', async () => {
	const folder = temporaryProject({
		...fatalRollout,
		'own.yml': `${head}title: Ours\nminutes: 7\nchallenge: {goal: Go., wins_when: {failed: 0}, solution: {say: Like so., change: {}}}`,
		'routes/day.yml': 'rollscope: 1\ntitle: Day\nsteps: [{do: Coffee, minutes: 5}, own]',
	});
	const {stdout: key} = await capture(['handout', '.', '--route', 'day'], {folder});
	const {stdout: student} = await capture(['handout', '.', '--route', 'day', '--student'], {
		folder,
	});
	expect(student).toMatch(/\| 0:05 \| 7 \| Ours \|.*## Ours.*Go\./s);
	expect([key.includes('Like so.'), student.includes('Like so.')]).toEqual([true, false]);
});

test('a handout keeps narration and names as text, and secrets out', async () => {
	const playbook =
		'- name: "``` <b>"\n  hosts: web\n  vars: {token: hunter2222}\n  tasks:\n    - command: login {{ token }}\n      no_log: true\n';
	const own = `${head}title: "<script>x</script>"\nbeats:\n  - say: "[a](b) *c* \\e[31m \`d_*\`"\n    show: source\n`;
	const {stdout} = await capture(['handout', 'own.yml'], {
		folder: temporaryProject({...fatalRollout, 'site.yml': playbook, 'own.yml': own}),
	});
	expect(stdout).toContain(String.raw`# \<script\>x\</script\>`);
	expect(stdout).toContain('\\[a\\](b) \\*c\\* \uFFFD\\[31m `d_*`');
	expect(stdout).toContain('````text\n');
	expect(stdout).not.toContain('hunter2222');
});

test('a handout never takes the place of a scenario', async () => {
	const {exitCode, stderr} = await inSuite('handout', 'right.yml', '-o', 'right.yml');
	expect([exitCode, stderr]).toEqual([2, expect.stringContaining('ends in .md')]);
});
