import {Buffer} from 'node:buffer';
import {mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {afterAll, expect, test} from 'vitest';
import {Unknown} from '../../source/template/values.js';
import {rollscope, temporaryProject} from '../helpers/cli.js';
import {load, tasksOf, variablesOf} from './load.js';

const outside = mkdtempSync(path.join(tmpdir(), 'rollscope-'));
const folder = path.join(outside, 'project');
mkdirSync(path.join(folder, 'group_vars/all'), {recursive: true});
writeFileSync(path.join(outside, 'project-secret'), 'secret');
writeFileSync(path.join(folder, 'group_vars/all/a.yml'), 'a: 1');
symlinkSync(path.join(outside, 'project-secret'), path.join(folder, 'link'));
symlinkSync(outside, path.join(folder, 'up'));
symlinkSync('.', path.join(folder, 'group_vars/all/again'));

afterAll(() => {
	rmSync(outside, {recursive: true});
});

const project = load(
	{
		'site.yml': '- hosts: all\n  roles: [a]',
		'roles/a/tasks/main.yml': '- debug:',
		'roles/a/files/motd': 'of the role',
		'roles/a/lookup_plugins/mine.py': '',
		'files/motd': 'of the play',
		'files/key': '$ANSIBLE_VAULT;1.1;AES256\n6162',
	},
	{folder},
);
const files = project.filesFor(project.plays[0]);

test("a task finds its role's file before the play's", () => {
	const inRole = project.filesFor(project.plays[0], tasksOf(project)[0]);
	expect([inRole, files].map(access => access.readFile(access.findFile('motd', 'files')))).toEqual([
		'of the role',
		'of the play',
	]);
	expect(files.findFile('absent', 'files')).toBeUndefined();
});

test.each([
	'../project-secret',
	path.join(outside, 'project-secret'),
	path.join(outside, 'absent'),
	'link',
	'up/project-secret',
	'~/x',
	'key',
])('a lookup cannot see file %#', name => {
	expect(files.findFile(name, 'files')).toBeInstanceOf(Unknown);
});

test('nothing outside is read or listed, even when asked for outright', () => {
	expect(() => files.readFile(path.join(folder, 'link'))).toThrow('not a file of the project');
	expect(files.listFiles(outside)).toEqual([]);
	expect(files.listFiles(folder)).not.toContain('link');
});

test('a file of variables that is left unread is pointed out', () => {
	files.findFile('../project-secret', 'vars');
	expect(project.warnings.at(-1).message).toMatch(/outside the project/);
});

test('plugins are noticed', () => {
	expect([
		files.hasPlugin('lookup', 'mine'),
		files.hasPlugin('lookup', 'other'),
		files.hasPlugin('filter', 'mine'),
	]).toEqual([true, false, false]);
});

test('a folder that links to itself is read once', () => {
	expect(variablesOf(project, 'h1')).toEqual({a: 1});
});

test('the checkout around the working folder is part of the project', () => {
	const checkout = temporaryProject({
		'.git/HEAD': '',
		'vars/all.yml': 'port: 80',
		'playbooks/site.yml':
			'- {hosts: all, vars_files: [../vars/all.yml], tasks: [assert: {that: port == 80}]}',
	});
	const {exitCode, stderr} = rollscope(['run', 'site.yml', '--hosts', '1'], {
		folder: path.join(checkout, 'playbooks'),
	});
	expect([exitCode, stderr]).toEqual([0, '']);
});

test('a variable that may stand in a file outside is unknown', () => {
	const files = {
		'site.yml':
			'- {hosts: all, gather_facts: false, vars_files: [/etc/shop/all.yml], tasks: [command: "open {{ port }}"]}',
	};
	const {exitCode, assumptions} = JSON.parse(
		rollscope(['run', 'site.yml', '--hosts', '1', '--json'], {files}).stdout,
	);
	expect([exitCode, assumptions]).toMatchObject([
		0,
		[{expression: 'port is defined', unknown: '/etc/shop/all.yml'}],
	]);
});

test.each([
	[
		'a comment that turns a setting off',
		{'ansible.cfg': '[defaults]\nany_errors_fatal = true # always\n'},
		/takes "true # always" as false.*ansible.cfg:2/s,
	],
	['a byte order mark in ansible.cfg', {'ansible.cfg': '\uFEFF[defaults]\n'}, /byte order mark/],
	[
		'Latin-1',
		{'vars.yml': Buffer.from('port: 80\nowner: José\n', 'latin1')},
		/not UTF-8.*vars.yml:2:11/s,
	],
	['a byte order mark between joined files', {'vars.yml': 'owner: me\n\uFEFFport: 80\n'}, /^$/],
	['a list of mappings under vars_files', {'vars.yml': '- owner: me\n- port: 80\n'}, /^$/],
])('%s is read, with a warning where Ansible would surprise', (_, odd, warning) => {
	const files = {
		'site.yml': '- {hosts: all, vars_files: [vars.yml], tasks: [assert: {that: port == 80}]}',
		'vars.yml': 'port: 80',
		...odd,
	};
	const {exitCode, stderr} = rollscope(['run', 'site.yml', '--hosts', '1'], {files});
	expect([exitCode, stderr]).toEqual([0, expect.stringMatching(warning)]);
});

test('a role that Galaxy installed is found, unless roles_path leads elsewhere', () => {
	const env = {HOME: temporaryProject({'.ansible/roles/team.shop/tasks/main.yml': '- ping:'})};
	const isFoundWith = more =>
		!rollscope(['run', 'site.yml', '--hosts', '1'], {
			files: {'site.yml': '- {hosts: all, roles: [team.shop]}', ...more},
			env,
		}).stdout.includes('not installed');
	expect([
		isFoundWith({}),
		isFoundWith({'ansible.cfg': '[defaults]\nroles_path = vendor'}),
	]).toEqual([true, false]);
});
