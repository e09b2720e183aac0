import {chmodSync, readdirSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {cleanEnvironment, rollscope, temporaryProject} from '../helpers/cli.js';
import {everythingShown, linesMatching, patiently} from './shown.js';

const playOf = tasks => JSON.stringify([{hosts: 'all', gather_facts: false, tasks}], undefined, 1);
const site = ['site.yml', '-i', 'web1,'];

describe('nothing is run', () => {
	const script = '#!/bin/sh\ntouch ran\necho \'{"web": {"hosts": ["web1"]}}\'\n';
	const python = 'open("ran", "w")\n';

	/** Each of these would leave a file named `ran`. */
	function runAmongTraps(args, tasks = [{ping: null}]) {
		const folder = temporaryProject({
			'site.yml': playOf(tasks),
			'ansible.cfg': '[defaults]\nvault_password_file = script.sh\n',
			'script.sh': script,
			'inventory/script': script,
			'lookup_plugins/mine.py': python,
			'filter_plugins/mine.py': python,
			'library/mine.py': python,
		});
		chmodSync(path.join(folder, 'script.sh'), 0o755);
		chmodSync(path.join(folder, 'inventory/script'), 0o755);
		const before = readdirSync(folder);
		const result = rollscope(args, {folder});
		expect(readdirSync(folder)).toEqual(before);
		return result;
	}

	test('by a module, a lookup or a plugin', () => {
		const conditions = [
			'lookup("pipe", "touch ran")',
			'q("lines", "touch ran")',
			'lookup("ansible.builtin.pipe", "./script.sh")',
			'lookup("mine")',
			'1 | mine',
		];
		const {exitCode, stdout} = runAmongTraps(
			['run', ...site, '--vault-password-file', 'script.sh', '--json'],
			[
				{local_action: 'shell touch ran'},
				{script: 'script.sh', delegate_to: 'localhost'},
				{mine: null},
				{debug: {msg: '{{ lookup("password", "ran") }}'}},
				...conditions.map(condition => ({ping: null, when: `${condition} == "x"`})),
			],
		);
		expect([exitCode, JSON.parse(stdout).assumptions.length]).toEqual([0, conditions.length]);
	});

	test.each(['script.sh', 'inventory'])('as the inventory %s', source => {
		expect(runAmongTraps(['run', 'site.yml', '-i', source]).stderr).toContain(
			'an inventory script, which rollscope never runs',
		);
	});

	test('by a template that reaches for JavaScript or Python', () => {
		const code = "\"process.getBuiltinModule('fs').writeFileSync('ran', '')\"";
		const routes = [
			'""',
			'[]',
			'{}',
			'range',
			'lookup',
			'hostvars',
			'groups',
			'namespace()',
			'now()',
			'"".upper',
		].flatMap(start =>
			[
				'.constructor.constructor',
				'.__proto__.constructor',
				'["constructor"]',
				'.__class__.__init__',
			].map(route => start + route),
		);
		const tasks = routes.map(route => ({
			debug: {msg: `{{ ${route}(${code})() }}`},
			ignore_errors: true,
		}));
		const {exitCode, stdout} = runAmongTraps(['run', ...site, '--json'], tasks);
		expect([exitCode, JSON.parse(stdout).recap.web1.ignored]).toEqual([0, routes.length]);
	});
});

describe('no lookup shows the environment or a file outside the project', () => {
	const secret = /OUTSIDE/;
	const showing = lookups =>
		lookups.map(lookup => ({
			name: `Got {{ ${lookup} }}`,
			debug: {msg: `{{ ${lookup} }}`},
			ignore_errors: true,
		}));

	test('in any output', patiently, async () => {
		vi.stubEnv('PRIVATE', 'OUTSIDE');
		onTestFinished(() => vi.unstubAllEnvs());
		const around = temporaryProject({
			'private.yml': 'key: OUTSIDE\n',
			'private.ini': '[global]\nkey=OUTSIDE\n',
			'list/OUTSIDE': '',
			'patterns.txt': '~(OUTSIDE\n',
			'project-two/private.yml': 'key: OUTSIDE\n',
			'project/mine': 'inside',
			'project/site.yml': playOf([
				{include_vars: 'link.yml'},
				{include_vars: {dir: 'up', extensions: ['yml']}, ignore_errors: true},
				{include_vars: {dir: 'vars'}, ignore_errors: true},
				...showing([
					'key',
					'lookup("inventory_hostnames", "@../patterns.txt")',
					'lookup("file", "mine")',
					'[lookup("env", "PRIVATE"), "$PRIVATE" | expandvars, ansible_env | default(1), lookup("file", "/proc/self/environ")]',
					'[lookup("file", "../private.yml"), lookup("file", playbook_dir ~ "/../private.yml"), lookup("file", "../project-two/private.yml")]',
					'[lookup("file", "link.yml"), lookup("template", "link.yml"), lookup("file", "up/private.yml"), lookup("unvault", "link.yml")]',
					'[lookup("ini", "key file=../private.ini"), lookup("csvfile", "key file=link.yml delimiter=:"), q("fileglob", "../list/*", "up/list/*")]',
				]),
			]),
			'project/vars/mine.yml': 'other: 1\n',
		});
		const folder = path.join(around, 'project');
		symlinkSync('../private.yml', path.join(folder, 'link.yml'));
		symlinkSync('../../private.yml', path.join(folder, 'vars/link.yml'));
		symlinkSync('..', path.join(folder, 'up'));
		const shown = await everythingShown(folder, site);
		expect(linesMatching(shown, secret)).toEqual([]);
		expect(linesMatching(shown, /Got inside/)).not.toEqual([]);
	});

	const home = {'.ssh/key': 'OUTSIDE', 'notes.txt': 'inside', '.work/notes.txt': 'inside'};
	const shownFrom = (folder, args, homeFolder) =>
		rollscope(['run', ...args], {
			folder,
			env: {...cleanEnvironment, HOME: homeFolder, PRIVATE: 'OUTSIDE'},
		}).stdout;

	test.each([
		['the home folder', ''],
		['the root', '/'],
	])('when run from %s', (_, from) => {
		const folder = temporaryProject({
			...home,
			'site.yml': playOf(
				showing(
					['notes.txt', '.ssh/key', '/proc/self/environ'].map(name => `lookup("file", "${name}")`),
				),
			),
		});
		const stdout = shownFrom(
			from || folder,
			[path.join(folder, 'site.yml'), '-i', 'web1,'],
			folder,
		);
		expect([stdout.includes('Got inside'), secret.test(stdout)]).toEqual([true, false]);
	});

	test('when a scenario names a hidden folder as its own', () => {
		const scenario = {
			rollscope: 1,
			folder: '.ssh',
			playbook: 'site.yml',
			hosts: 1,
			files: {
				'site.yml': playOf(showing(['lookup("file", "key")', 'lookup("file", "mine")'])),
				mine: 'inside',
			},
		};
		const folder = temporaryProject({...home, 'lesson.yml': JSON.stringify(scenario)});
		const stdout = shownFrom(folder, ['lesson.yml'], folder);
		expect([stdout.includes('Got inside'), secret.test(stdout)]).toEqual([true, false]);
	});

	test('but a project may lie in a hidden folder', () => {
		const folder = temporaryProject({
			...home,
			'.work/plays/site.yml': playOf(showing(['lookup("file", "../notes.txt")'])),
		});
		expect(
			shownFrom(path.join(folder, '.work'), ['plays/site.yml', '-i', 'web1,'], folder),
		).toContain('Got inside');
	});
});
