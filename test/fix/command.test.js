import {execFileSync} from 'node:child_process';
import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {temporaryProject} from '../helpers/cli.js';
import {machine} from '../helpers/machine.js';

const steps = `- name: Drain from the load balancer
  command: step
- name: Deploy
  command: step
- name: Return to service
  command: step
`;

const project = {
	'hosts.ini': '[web]\nh0[1:8]\n',
	'site.yml': `- hosts: web
  gather_facts: false
  serial: 4
  any_errors_fatal: true
  roles: [shop]
`,
	'roles/shop/tasks/main.yml': steps,
};

const command = async (name, folder, flags = [], place = {}) =>
	capture([name, 'site.yml', '-i', 'hosts.ini', ...flags], {folder, ...place});
const read = (folder, name) => readFileSync(path.join(folder, name), 'utf8');
const filesIn = folder =>
	Object.fromEntries(Object.keys(project).map(name => [name, read(folder, name)]));

test('it prints a patch that git applies, and the proof beside it', async () => {
	const folder = temporaryProject(project);
	const {stdout, stderr, exitCode} = await command('fix', folder);
	expect([exitCode, filesIn(folder)]).toEqual([0, project]);
	expect(stderr).toMatch(/faults on Ansible 2\.20, and \d+ faults on Ansible 2\.16/);
	expect(stderr).toMatch(/Price\n {2}With no fault, the run/);
	expect(await command('check', folder)).toMatchObject({
		exitCode: 1,
		stdout: expect.stringContaining('rollscope fix'),
	});
	execFileSync('git', ['apply'], {cwd: folder, input: stdout});
	expect(await command('check', folder)).toMatchObject({exitCode: 0});
});

test('--write changes every file, and then has nothing more to do', async () => {
	const folder = temporaryProject(project);
	expect(await command('fix', folder, ['--write'])).toMatchObject({exitCode: 0});
	const written = filesIn(folder);
	expect(Object.keys(project).filter(name => written[name] !== project[name])).toHaveLength(2);
	expect(await command('fix', folder, ['--write'])).toMatchObject({exitCode: 0, stdout: ''});
	expect(filesIn(folder)).toEqual(written);
});

test('--write changes no file if one has changed meanwhile', async () => {
	const folder = temporaryProject(project);
	const edited = `${project['site.yml']}# A colleague was here.\n`;
	const read = (location, most) => {
		const text = machine.fileSystem.read(location, most);
		if (location.endsWith('main.yml')) {
			writeFileSync(path.join(folder, 'site.yml'), edited);
		}

		return text;
	};

	const place = {machine: {...machine, fileSystem: {...machine.fileSystem, read}}};
	const {exitCode, stderr} = await command('fix', folder, ['--write'], place);
	expect([exitCode, stderr]).toEqual([1, expect.stringContaining('site.yml has changed')]);
	expect(filesIn(folder)).toEqual({...project, 'site.yml': edited});
	expect(readdirSync(path.join(folder, 'roles/shop/tasks'))).toEqual(['main.yml']);
});

test('a role from Galaxy is left as it is', async () => {
	const folder = temporaryProject({
		...project,
		'site.yml': project['site.yml'].replace('serial: 4', 'serial: "{{ size }}"'),
		'roles/shop/meta/.galaxy_install_info': 'version: 1.0.0\n',
	});
	const {exitCode, stderr} = await command('fix', folder, ['--write', '-e', 'size=4']);
	expect([exitCode, read(folder, 'roles/shop/tasks/main.yml')]).toEqual([1, steps]);
	expect(stderr.replaceAll(/\s+/g, ' ')).toMatch(
		/main\.yml was installed from Galaxy\..* By hand: Put/,
	);
});

test('a secret is in no diff, and --write keeps it', async () => {
	const secret = steps.replace(
		'Deploy\n  command: step',
		'Deploy\n  command: step --token HIDDEN1',
	);
	const folder = temporaryProject({...project, 'roles/shop/tasks/main.yml': secret});
	const {stdout, stderr} = await command('fix', folder);
	expect(stdout).toContain('--token ********');
	expect(stdout + stderr).not.toContain('HIDDEN');
	expect(stderr).toContain('cannot be applied');
	await command('fix', folder, ['--write']);
	expect(read(folder, 'roles/shop/tasks/main.yml')).toContain('--token HIDDEN1');
});

test('a line that a flag names is followed to its new place', async () => {
	const unnamed = steps
		.replace('Drain from the load balancer', 'One')
		.replace('Return to service', 'Two');
	const folder = temporaryProject({...project, 'roles/shop/tasks/main.yml': unnamed});
	const flags = ['--drain', 'main.yml:1', '--return', 'main.yml:5'];
	const {exitCode, stderr} = await command('fix', folder, flags);
	expect([exitCode, stderr]).toEqual([
		0,
		expect.stringMatching(/main\.yml:5 becomes main\.yml:\d\d/),
	]);
});

test('--only mends one finding, and a stray id is refused', async () => {
	const folder = temporaryProject(project);
	const json = async (name, flags) => {
		const {stdout} = await command(name, folder, ['--json', ...flags]);
		return JSON.parse(stdout);
	};

	const {findings} = await json('check', []);
	const {id} = findings.find(({kind}) => kind === 'runaway');
	const {before, after} = await json('fix', ['--only', id]);
	expect(before).toEqual(findings);
	expect(after.map(({kind}) => kind)).toContain('stranded');
	expect(after.map(finding => finding.id)).not.toContain(id);
	expect(await command('fix', folder, ['--only', 'nothing'])).toMatchObject({exitCode: 2});
});

test('a playbook that fails with no fault is not mended on a guess', async () => {
	const broken = steps.replace(
		'command: step\n- name: Return',
		'command: "{{ typo }}"\n- name: Return',
	);
	const folder = temporaryProject({...project, 'roles/shop/tasks/main.yml': broken});
	const {stdout, stderr, exitCode} = await command('fix', folder);
	expect([stdout, exitCode === 0]).toEqual(['', false]);
	expect(stderr).toContain('The run fails with no fault');
});

test('a password in a comment at the top does not mask the file below it', async () => {
	const site = `# ansible-playbook site.yml -e db_password=hunter2hunter2\n${project['site.yml']}`;
	const {stdout} = await command('fix', temporaryProject({...project, 'site.yml': site}));
	expect(stdout).toContain('any_errors_fatal: true');
	expect(stdout).not.toMatch(/hunter2|\*{8}/);
});

test('no mend is proved under a keyword that the playbook does not have', async () => {
	const folder = temporaryProject(project);
	const flagged = await command('fix', folder, ['--set', 'serial=2']);
	expect(flagged).toMatchObject({stdout: '', stderr: expect.stringContaining('takes no --set')});
	const scenario = 'rollscope: 1\nplaybook: site.yml\ninventory: hosts.ini\nset: {serial: 2}\n';
	writeFileSync(path.join(folder, 'what-if.yml'), scenario);
	const filed = await capture(['fix', 'what-if.yml'], {folder});
	expect(filed).toMatchObject({stdout: '', stderr: expect.stringContaining('another serial')});
});
