import {mkdirSync, readdirSync, readFileSync, renameSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {scenarioNamed} from '../helpers/machine.js';
import {capture} from '../../source/commands/capture.js';
import {runAsJson} from '../../source/commands/run/json.js';
import {openScenario} from '../../source/session/lesson/open.js';
import {reduce} from '../../source/session/reduce.js';
import {saveSession} from '../../source/terminal/save-session.js';
import {temporaryProject} from '../helpers/cli.js';
import {defaultArguments, fatalRollout, open, press} from '../helpers/screen.js';
import {bundled, reportOf, scenarioOf} from './helpers.js';

const serve = (session, folder) => reduce(session, saveSession(session, session.request, folder));
const save = (session, name, folder) => serve(press(session, `s Ctrl+U "${name}" Enter`), folder);
const reopen = file => openScenario(scenarioNamed(file));

function reportIn({timeline}) {
	timeline.finish();
	return JSON.parse([...runAsJson(timeline)].join(''));
}

test('an exploration opens to the same run and place from any folder, also once the project has moved', async () => {
	const root = temporaryProject(
		Object.fromEntries(Object.entries(fatalRollout).map(([name, text]) => [`old/${name}`, text])),
	);
	const folder = path.join(root, 'old');
	const args = [
		...defaultArguments,
		'-e',
		'answer=no',
		'--ansible-version',
		'2.20',
		'--clock',
		'2026-03-01',
		'--skip-tags',
		'007',
		'--slow',
		'h01@Deploy=2.5',
		'--not-pair',
		'Re-enable',
	];
	const session = press(await open({folder, args}), 'w 1 "1,50%" Enter 1 b n f 3');
	mkdirSync(path.join(folder, 'tests'));
	expect(save(session, 'tests/outage', folder).message.text).toContain(
		'rollscope tests/outage.yml',
	);
	renameSync(folder, path.join(root, 'new'));

	const file = path.join(root, 'new/tests/outage.yml');
	const again = reopen(file);
	const {exitCode} = await capture(['run', file, '--expect'], {folder: '/nowhere'});
	expect({...again.timeline.setup, sources: again.timeline.setup.sources.extraVars}).toEqual({
		...session.timeline.setup,
		sources: ['answer=no'],
	});
	expect(await reportOf([file])).toEqual(reportIn(session));
	expect([again.position, again.view, exitCode]).toEqual([session.position, 'timeline', 0]);
});

test.each(['\u0085', '\u2028', '\u009B'])(
	'a value that holds %j is saved whole',
	async character => {
		const folder = temporaryProject(fatalRollout);
		const extraVar = `note=a${character}b`;
		save(await open({folder, args: [...defaultArguments, '-e', extraVar]}), 'mine', folder);
		expect(reopen(path.join(folder, 'mine.yml')).timeline.setup.sources.extraVars).toEqual([
			extraVar,
		]);
	},
);

test.each(['serial-ramp', 'demo'])(
	'a save from %s carries its files, and takes none from where it lies',
	async name => {
		const folder = temporaryProject({'ansible.cfg': '[defaults]\nany_errors_fatal = true\n'});
		const session = press(openScenario(bundled(name)), 'g n f');
		save(session, 'mine', folder);
		expect(readFileSync(path.join(folder, 'mine.yml'), 'utf8')).toContain('folder: false');
		expect(await reportOf(['mine.yml'], folder)).toEqual(reportIn(session));
	},
);

test('a file is replaced only when the user says so, and never one of the project', async () => {
	const folder = temporaryProject({...fatalRollout, 'notes.yml': 'precious'});
	const textOf = name => readFileSync(path.join(folder, name), 'utf8');
	const session = await open({folder});
	const asked = save(session, 'notes.yml', folder);
	expect([asked.overlay.title, press(asked, 'Enter').request, textOf('notes.yml')]).toEqual([
		'notes.yml exists',
		undefined,
		'precious',
	]);

	serve(press(asked, '3'), folder);
	expect(textOf('notes.yml')).toMatch(/^rollscope: 1\n/);
	expect(serve(press(save(session, 'site.yml', folder), '3'), folder).message.text).toContain(
		'site.yml is a file of the project',
	);
	expect(textOf('site.yml')).toBe(fatalRollout['site.yml']);
});

test('a save that cannot be written says so, and leaves nothing behind', async () => {
	const folder = temporaryProject(fatalRollout);
	expect(save(await open({folder}), 'gone/mine', folder).message).toEqual({
		text: 'gone/mine.yml could not be written: its folder does not exist.',
		isError: true,
	});
	expect(readdirSync(folder)).toEqual(['hosts.ini', 'site.yml']);
});

const guarded = {
	'hosts.ini': fatalRollout['hosts.ini'],
	'site.yml': `- hosts: web
  gather_facts: false
  serial: "{{ size }}"
  vars: {header: "Bearer {{ token }}"}
  tasks:
    - {name: Prepare, command: "true"}
    - {name: Log in, command: "login {{ password }} {{ header }}", no_log: true}
`,
};

test.each([
	[['-e', 'size=3 password=hunter2222 token=abcd1234']],
	[['-e', '{"size": 3, "password": "hunter2222", "token": "abcd1234"}']],
	[['-e', 'size=3 password=hunter2222 token=abcd1234', '--fail', 'web@Prepare']],
	[['-e', 'size=3 password=a token=b', '--result', 'Log in={"stdout": "hunter2222"}']],
	[
		[
			'-e',
			String.raw`{"size": 3, "password": "a", "token": "b", "key": {"__ansible_vault": "$ANSIBLE_VAULT;1.1;AES256\nabcd1234"}}`,
		],
	],
])('a save holds no no_log or vaulted value, and keeps the others: %j', async flags => {
	const folder = temporaryProject(guarded);
	const {message} = save(
		await open({folder, args: [...defaultArguments, ...flags]}),
		'mine',
		folder,
	);
	const {batches} = await reportOf(['mine.yml'], folder);
	expect(readFileSync(path.join(folder, 'mine.yml'), 'utf8')).not.toMatch(
		/hunter2{4}|abcd1234|ANSIBLE_VAULT/,
	);
	expect(message.text).toContain('Secret values are left out');
	expect(batches[0].hosts).toHaveLength(3);
});

test('an inline file with a secret in it is not copied', () => {
	const folder = temporaryProject();
	const files = {...guarded, 'group_vars/all.yml': 'size: 2\ntoken: t\npassword: hunter2222\n'};
	const {message} = save(
		openScenario(scenarioOf('rollscope: 1\nplaybook: site.yml\ninventory: hosts.ini', files)),
		'mine',
		folder,
	);
	expect(message.text).toContain('holds secrets');
	expect(readdirSync(folder)).toEqual([]);
});
