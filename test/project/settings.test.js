import {expect, test} from 'vitest';
import {setupFlags} from '../../source/commands/arguments/flags.js';
import {parseArguments} from '../../source/commands/arguments/parse-arguments.js';
import {readSetup} from '../../source/commands/arguments/read-setup.js';
import {commandLine} from '../../source/explain/command-line.js';
import {scenarioText} from '../../source/scenario/save.js';
import {openTimeline} from '../../source/timeline/timeline.js';
import {machine as neutral} from '../helpers/machine.js';
import {machineWith, ran, runWith, site, twoTasks} from './run-in-memory.js';

const forks = count => `[defaults]\nforks = ${count}\n`;
const everyFile = {
	'prod.cfg': forks(1),
	'ansible.cfg': forks(2),
	'/home/me/.ansible.cfg': forks(3),
	'/etc/ansible/ansible.cfg': forks(4),
};
const lastFiles = count => Object.fromEntries(Object.entries(everyFile).slice(-count));

test.each([
	[everyFile, {ANSIBLE_FORKS: '9', ANSIBLE_CONFIG: 'prod.cfg'}, '9', 'ANSIBLE_FORKS'],
	[everyFile, {ANSIBLE_CONFIG: 'prod.cfg'}, '1', 'prod.cfg:2'],
	[everyFile, {ANSIBLE_CONFIG: '$STAGE.cfg', STAGE: 'prod'}, '1', 'prod.cfg:2'],
	[everyFile, {ANSIBLE_CONFIG: '/etc/ansible'}, '4', '../etc/ansible/ansible.cfg:2'],
	[everyFile, {ANSIBLE_CONFIG: 'gone.cfg', ANSIBLE_FORKS: ''}, '2', 'ansible.cfg:2'],
	[lastFiles(2), {}, '3', '../home/me/.ansible.cfg:2'],
	[lastFiles(1), {}, '4', '../etc/ansible/ansible.cfg:2'],
])(
	'a setting comes from the first place that has it: %#',
	async (files, environment, value, from) => {
		const {report} = await runWith(files, site, {environment});
		expect(report.settings).toEqual([{name: 'forks', value, from}]);
	},
);

test('a run names only the settings that had a say in it', async () => {
	const {stdout} = await runWith(
		{
			'ansible.cfg':
				'[defaults]\nforks=9\nstrategy=linear\nroles_path=r\ninventory=x\ngathering=smart',
		},
		'run site.yml -i hosts.ini -f 2',
		{environment: {ANSIBLE_FORCE_HANDLERS: 'yes'}},
	);
	expect(stdout.split('\n').slice(1, 3)).toEqual([
		'Settings from the environment: ANSIBLE_FORCE_HANDLERS=yes.',
		'Settings from ansible.cfg: gathering=smart.',
	]);
});

test('anyone may write to the folder, so its ansible.cfg is ignored', async () => {
	const machine = machineWith(everyFile);
	machine.fileSystem.isWorldWritable = folder => folder === '/shop';
	const {project} = await timelineOn(machine, 'site.yml');
	expect(project.config.forks).toBe(3);
	expect(project.warnings[0].message).toContain('anyone may write');
});

const debug = text => `- hosts: web\n  gather_facts: false\n  tasks:\n    - debug: ${text}\n`;
const role = '- {name: In role, command: x}';

test.each([
	[
		{ANSIBLE_ROLES_PATH: 'none:$TEAM/roles', TEAM: '/team'},
		{'site.yml': '- {hosts: web, roles: [r]}', '/team/roles/r/tasks/main.yml': role},
		'r : In role',
	],
	[
		{ANSIBLE_HOME: '/team'},
		{'site.yml': '- {hosts: web, roles: [r]}', '/team/roles/r/tasks/main.yml': role},
		'r : In role',
	],
	[
		{ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS: 'always'},
		{'hosts.ini': '[web-eu]\nh1\nh2', 'site.yml': twoTasks.replace('web', 'web_eu')},
		'Deploy',
	],
	[{ANSIBLE_VERBOSITY: '1'}, {'site.yml': debug('{verbosity: 1}')}, 'debug'],
])('%j is followed', async (environment, files, task) => {
	const {report} = await runWith(files, site, {environment});
	expect(ran(report)[task]).toEqual(['h1', 'h2']);
});

test.each([
	[{}, 'file'],
	[{ANSIBLE_VARS_ENABLED: 'other'}, 'inventory'],
	[{ANSIBLE_PRECEDENCE: 'groups_plugins_play,groups_inventory'}, 'inventory'],
	[{ANSIBLE_YAML_FILENAME_EXT: '.yaml'}, 'inventory'],
])('with %j, a variable comes from the %s', async (environment, source) => {
	const files = {
		'hosts.ini': '[web]\nh1\n[web:vars]\nsource=inventory',
		'group_vars/web.yml': 'source: file',
		'site.yml': `- {hosts: web, tasks: [{assert: {that: "source == '${source}'"}}]}`,
	};
	const {exitCode} = await runWith(files, site, {environment});
	expect(exitCode).toBe(0);
});

test('files of an inventory folder are ignored by pattern', async () => {
	const files = {
		'ansible.cfg': '[inventory]\nignore_patterns = ^old',
		'inv/hosts': '[web]\nh1',
		'inv/old_hosts': '[web]\nretired',
	};
	const {report} = await runWith(files, 'run site.yml -i inv --json');
	expect(ran(report).Deploy).toEqual(['h1']);
});

test('no_log hides what every task says', async () => {
	const files = {
		'site.yml': '- {hosts: web, vars: {word: swordfish}, tasks: [{fail: "msg={{word}}"}]}',
	};
	const said = async environment => JSON.stringify(await runWith(files, site, {environment}));
	expect(await said({})).toContain('swordfish');
	expect(await said({ANSIBLE_NO_LOG: '1'})).not.toContain('swordfish');
});

test.each([
	[{ANSIBLE_HOST_PATTERN_MISMATCH: 'error'}, '-i hosts.ini -l h1,zz', 1, '"zz"'],
	[{ANSIBLE_INVENTORY_UNPARSED_FAILED: '1'}, '-i nope.ini', 1, 'nope.ini'],
	[{ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED: '1'}, '-i hosts.ini -i nope', 1, 'nope'],
	[{ANSIBLE_DUPLICATE_YAML_DICT_KEY: 'error'}, '-e @twice.yml', 4, 'twice.yml:2'],
	[{ANSIBLE_FORKS: 'many'}, '-i hosts.ini', 5, 'ANSIBLE_FORKS must be a whole number'],
	[{ANSIBLE_CONFIG: 'twice.yml'}, '-i hosts.ini', 5, '.cfg or .ini'],
	[{ANSIBLE_INVENTORY_ENABLED: 'yaml'}, '-i hosts.ini', 0, 'enable_plugins'],
	[{ANSIBLE_ENABLE_TASK_DEBUGGER: '1'}, '-i hosts.ini', 0, 'is not followed here'],
	[{ANSIBLE_CACHE_PLUGIN: 'redis'}, '-i hosts.ini', 0, '--facts FOLDER'],
	[{ANSIBLE_JINJA2_EXTENSIONS: 'jinja2.ext.i18n'}, '--hosts 1', 0, 'is not followed'],
])('%j with %s ends with %i and says why', async (environment, flags, exitCode, said) => {
	const result = await runWith({'twice.yml': 'a: 1\na: 2'}, `run site.yml ${flags}`, {environment});
	expect(result).toMatchObject({exitCode, stderr: expect.stringContaining(said)});
});

test('a project cannot have a variable of the environment printed', async () => {
	const files = {'ansible.cfg': '[defaults]\ninventory = $TOKEN'};
	const result = await runWith(files, 'run site.yml', {environment: {TOKEN: 'hunter2'}});
	expect(JSON.stringify(result)).not.toContain('hunter2');
});

async function timelineOn(parts, line) {
	const machine = {...neutral, workingFolder: '/shop', ...parts};
	const args = parseArguments(line.split(' '), setupFlags);
	return openTimeline(await readSetup(args, {machine, folder: '/shop'}));
}

test('a scenario is sealed, and one that is saved takes its settings along', async () => {
	const files = {
		'ansible.cfg': '[defaults]\nstrategy = free',
		'/home/me/mine.cfg': '[defaults]\nany_errors_fatal = true',
		'site.yml': `${twoTasks}  roles: [r]\n`,
		'shared/r/tasks/main.yml': role,
	};
	const environment = {ANSIBLE_CONFIG: '~/mine.cfg', ANSIBLE_ROLES_PATH: 'shared'};
	const timeline = await timelineOn(
		machineWith(files, environment),
		'site.yml -i hosts.ini --fail h1@Deploy',
	);
	expect(commandLine(timeline)).toMatch(
		/^ANSIBLE_CONFIG='~\/mine.cfg' ANSIBLE_ROLES_PATH=shared rollscope/,
	);
	const {text} = scenarioText(timeline, {file: '/shop/saved.yml', open: {}});
	const {report, stderr} = await runWith(
		{...files, 'saved.yml': text, '/home/me/.ansible.cfg': '[tags]\nrun = none'},
		'run saved.yml --json --expect',
		{environment: {ANSIBLE_SKIP_TAGS: 'all'}},
	);
	expect(stderr).toBe('The outcome is the expected one.\n');
	expect(Object.keys(ran(report))).toEqual(['r : In role', 'Deploy']);
});

test.each([
	[{}, 2],
	[{ANSIBLE_JINJA2_EXTENSIONS: 'jinja2.ext.do'}, 0],
])('with %j, a play that uses the tag do ends with %i', async (environment, exitCode) => {
	const playbook = '- hosts: all\n  tasks:\n    - debug: {msg: "{% do [].append(1) %}done"}\n';
	const result = await runWith({'do.yml': playbook}, 'run do.yml --hosts 1', {environment});
	expect(result.exitCode).toBe(exitCode);
});
