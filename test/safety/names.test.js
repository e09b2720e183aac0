import {execFileSync} from 'node:child_process';
import {existsSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {temporaryProject} from '../helpers/cli.js';
import {inTerminal} from '../helpers/terminal.js';
import {everythingShown, linesMatching, patiently} from './shown.js';

const args = ['site.yml', '-i', 'hosts.json'];

/** A rollout in which the play, a host, a group, a role, a file, a tag, a service, a handler and every task bear the name. */
function projectNamed(name) {
	const tasks = [
		{name: `Stop ${name}`, service: {name, state: 'stopped'}, tags: [name]},
		{
			name,
			command: 'deploy',
			notify: name,
			delegate_to: `lb${name}`,
			when: `lookup('env', ${JSON.stringify(name)}) != ''`,
		},
		{include_tasks: {file: `${name}.yml`}, loop: [name]},
		{name: `Start ${name}`, service: {name, state: 'started'}},
	];
	return {
		'hosts.json': JSON.stringify({[`${name}_group`]: {hosts: {[name]: null, other: null}}}),
		'site.yml': JSON.stringify(
			[
				{
					name,
					hosts: 'all',
					gather_facts: false,
					any_errors_fatal: true,
					roles: [name],
					tasks,
					handlers: [{name, debug: {msg: name}}],
				},
			],
			undefined,
			1,
		),
		[`roles/${name}/tasks/main.yml`]: JSON.stringify([{debug: {msg: name}}]),
		[`${name}.yml`]: JSON.stringify([{fail: {msg: name}, when: 'inventory_hostname == "other"'}]),
	};
}

describe('control codes', () => {
	const codes = 'x\u001B]0;title\u0007\u001Bc\u009B2J\b\r\u202Ey';
	const control = /[^\P{Cc}\t]|\u202E/u;

	test('in names reach no output', patiently, async () => {
		const shown = await everythingShown(temporaryProject(projectNamed(codes)), args);
		expect(
			linesMatching(
				shown.filter(([where]) => where !== 'a saved scenario'),
				control,
			),
		).toEqual([]);
		expect(linesMatching(shown, /[^\P{Cc}\t]/u)).toEqual([]);
		expect(linesMatching(shown, /x\uFFFD]0;title/)).not.toEqual([]);
	});

	test.each([
		[[codes]],
		[['run', `--${codes}`]],
		[['run', `${codes}.yml`]],
		[['run', 'site.yml', '-i', codes]],
		[['run', ...args, '--fail', `other@${codes}!`]],
		[['run', ...args, '--limit', `${codes}!`]],
		[['run', ...args, '--start-at-task', `${codes}!`]],
		[['check', ...args, '--accepted', `${codes}.txt`, '--accept-all']],
		[['record', ...args, '-o', `${codes}.cast`]],
		[['record', ...args, '-o', `${codes}.cast`, '--verify']],
		[['lessons', '.']],
		[['lessons', '.', '--json']],
		[['run', '.']],
		[['run', '.', '--json']],
		[['run', `lesson${codes}.yml`, '--expect']],
		[['handout', `lesson${codes}.yml`]],
	])('in a scenario or on the command line reach no output of case %#', async words => {
		const lesson = {
			rollscope: 1,
			title: codes,
			summary: codes,
			chapter: codes,
			playbook: 'site.yml',
			inventory: 'hosts.json',
			expect: {failed: [codes]},
			beats: [{say: codes}],
		};
		const folder = temporaryProject({
			...projectNamed(codes),
			[`lesson${codes}.yml`]: JSON.stringify(lesson),
		});
		const {stdout, stderr} = await capture(words, {folder});
		expect(stdout + stderr).not.toBe('');
		expect(linesMatching([['output', stdout + stderr]], control)).toEqual([]);
	});

	test.each([[[]], [['--screen-reader']]])('reach no real terminal, with %j', async flags => {
		const screen = inTerminal([...args, ...flags], {folder: temporaryProject(projectNamed(codes))});
		await screen.shows('title');
		screen.type('nnnGq');
		expect(await screen.exit).toBe(0);
		expect(screen.text()).toContain('To reproduce this run');
		expect(
			['\u001B]0;', '\u0007', '\u001Bc', '\u009B', '\b', '\u202E'].filter(code =>
				screen.output().includes(code),
			),
		).toEqual([]);
	});
});

test('a shell that is given the printed commands runs nothing from a name', async () => {
	const name = '$(touch ran);`touch ran`\'";touch ran;#';
	const folder = temporaryProject(projectNamed(name));
	const screen = inTerminal([...args, '--fail', `other@Stop ${name}`], {folder, columns: 300});
	await screen.shows('touch');
	screen.type('Gq');
	await screen.exit;
	const {stdout} = await capture(['check', ...args, '--slices', '--limit', '!other'], {folder});
	const printed = `${screen.text()}\n${stdout}`.match(
		/(?:rollscope run|--limit|--tags|--start-at-task) .*/g,
	);
	const words = execFileSync(
		'bash',
		['-c', printed.map(line => String.raw`printf '%s\n' ${line}`).join('\n')],
		{cwd: folder, encoding: 'utf8'},
	).split('\n');
	expect(words).toEqual(expect.arrayContaining([`other@Stop ${name}`, name, `Start ${name}`]));
	expect(existsSync(path.join(folder, 'ran'))).toBe(false);
});

test('nor does it from the commands that recover a run', async () => {
	const name = '$(touch ran);`touch ran`\'";#';
	const folder = temporaryProject({
		'hosts.json': JSON.stringify({web: {hosts: {h1: null, h2: null, [name]: null}}}),
		'site.yml': `- hosts: web
  serial: 2
  any_errors_fatal: true
  tasks:
    - {name: Deploy, command: step}
`,
	});
	const {stdout} = await capture(['run', 'site.yml', '-i', 'hosts.json', '--fail', 'h2@Deploy'], {
		folder,
	});
	const printed = stdout.match(/--limit .*/g).map(line => String.raw`printf '%s\n' ${line}`);
	const words = execFileSync('bash', ['-c', printed.join('\n')], {cwd: folder, encoding: 'utf8'});
	expect(words).toContain(name);
	expect(existsSync(path.join(folder, 'ran'))).toBe(false);
});

describe.each(['__proto__', 'constructor', 'toString'])('%s', name => {
	const outputsOf = async word => {
		const folder = temporaryProject({
			'hosts.ini': `[${word}]\nh1 ${word}=1\n[web]\n${word}\n[${word}:vars]\nother={"${word}": 2}\n`,
			[`host_vars/${word}.yml`]: `${word}: 1\nother: {${word}: 2}\n`,
			'site.yml': `- hosts: all
  tasks:
    - {name: Stop, service: name=${word} state=stopped, tags: ${word}, notify: ${word}}
    - {name: ${word}, ${word}: ${word}=1, register: found}
    - set_fact: {copy: "{{ other | to_json | from_json | combine({'a': {'${word}': 3}}, recursive=true) }}"}
    - group_by: key=${word}
    - assert:
        that:
          - ${word} == 1 and copy['${word}'] == 2 and copy.a['${word}'] == 3 and given['${word}'] == 4
          - hostvars['${word}']['${word}'] == 1 and inventory_hostname in groups['${word}'] and '${word}' not in {}
          - found['${word}'] == 5 and ansible_facts['${word}'] == 6
    - {name: Start, service: name=${word} state=started}
  handlers:
    - {name: ${word}, ping: }
`,
		});
		const flags = [
			'site.yml',
			'-i',
			'hosts.ini',
			'-e',
			`{"given": {"${word}": 4}}`,
			'--result',
			`${word}={"${word}": 5}`,
			'--fact',
			`${word}=6`,
			'--json',
		];
		const results = await Promise.all(
			[['run'], ['run', '--fail', `${word}@${word}`], ['check', '--slices']].map(async command =>
				capture([...command, ...flags], {folder}),
			),
		);
		const anonymous = text =>
			text
				.replaceAll(word, 'NAME')
				.replaceAll(word.toLowerCase(), 'NAME')
				.replaceAll(/"id": ?".*?"/g, '"id": 0');
		return results.map(({stdout, stderr}) => ({
			stderr: anonymous(stderr),
			report: JSON.parse(anonymous(stdout)),
		}));
	};

	test('is an ordinary name for a host, a group, a variable, a key, a module, a tag and a task', async () => {
		const [special, ordinary] = await Promise.all([outputsOf(name), outputsOf(`${name}x`)]);
		expect(special[0].report.exitCode).toBe(0);
		expect(special).toEqual(ordinary);
	});

	test('gives no surprise as a word of the command line', async () => {
		const files = {'site.yml': '- hosts: all\n  tasks: [ping: ]\n'};
		const lines = [
			[name],
			...[
				[`--${name}`],
				['--set', `${name}=1`],
				['--facts', name],
				['--meta', `${name}:a@ping`],
			].map(flags => ['run', 'site.yml', '-i', 'a,', ...flags]),
		];
		const results = await Promise.all(
			lines.map(async words => capture(words, {folder: '/project', files})),
		);
		expect(results.map(({exitCode}) => exitCode)).toEqual([1, 2, 2, 2, 2]);
	});
});
