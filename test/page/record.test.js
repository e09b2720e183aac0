import {readFileSync, statSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {temporaryProject} from '../helpers/cli.js';

const project = {
	'hosts.ini': '[web]\nweb1 ansible_password=HIDDEN-ssh role=first\nweb2 role=second\n',
	'unused.yml': 'note: HIDDEN-unread\n',
	'group_vars/web.yml': `db_password: two HIDDEN words
tokens:
  - HIDDEN-listed
login: {user: bob, pw: HIDDEN-flow}
tls_key: |
  HIDDENblock
vaulted: !vault |
  $ANSIBLE_VAULT;1.1;AES256
  5345435245543132333435363738393031323334
`,
	'roles/shop/tasks/main.yml': `- name: "Deploy </script><script>alert(1)</script>"
  command: deploy {{ role }} {{ db_password }} {{ api_token }}
- name: Log in
  command: login HIDDEN-argument
  no_log: true
`,
	'site.yml': '- hosts: web\n  serial: 1\n  roles: [shop]\n',
};
const args = [
	'site.yml',
	'-i',
	'hosts.ini',
	'-e',
	'api_token=HIDDEN-extra',
	'--fail',
	'web2@Log in',
];

const record = async (folder, ...words) =>
	capture(['record', ...words, '-o', 'page.html'], {folder});
const read = folder => readFileSync(path.join(folder, 'page.html'), 'utf8');
const contentsOf = html =>
	JSON.parse(/type="application\/json">(.*)<\/script>/.exec(html)[1]).contents;

test('a page holds only the files that its run reads, and none of their secrets', async () => {
	const folder = temporaryProject(project);
	const {stdout, stderr} = await record(folder, ...args);
	expect(stderr).toBe('');
	expect(stdout.split('\n').slice(1, -1)).toEqual([
		'  group_vars/web.yml (secrets taken out)',
		'  hosts.ini (secrets taken out)',
		'  roles/shop/tasks/main.yml (secrets taken out)',
		'  site.yml',
	]);
	const html = read(folder);
	const {files} = contentsOf(html);
	expect(JSON.stringify(files)).not.toMatch(/HIDDEN|53454352/);
	expect(files['/project/hosts.ini']).toContain('role=first');
	expect(files['/project/rollscope-run.yml']).toContain('web2@Log in');
	expect([html.includes(folder), html.includes('<script>alert')]).toEqual([false, false]);
	expect(html).toContain(`content="default-src 'none';`);
});

test('the same project gives the same bytes from any folder, and --verify tells', async () => {
	const [folder, other] = [temporaryProject(project), temporaryProject(project)];
	await record(folder, ...args);
	await record(other, ...args);
	expect(read(other) === read(folder)).toBe(true);
	expect(await record(folder, ...args, '--verify')).toMatchObject({exitCode: 0});
	writeFileSync(path.join(folder, 'site.yml'), project['site.yml'].replace('1', '2'));
	expect(await record(folder, ...args, '--verify')).toMatchObject({exitCode: 1});
});

test('the course is one file of at most 2.5 MB, with its routes and a playground', async () => {
	const folder = temporaryProject();
	expect(await record(folder, '--course')).toMatchObject({exitCode: 0, stderr: ''});
	expect(statSync(path.join(folder, 'page.html')).size).toBeLessThan(2_500_000);
	const {files, scenarios} = contentsOf(read(folder));
	expect(scenarios).toContain('/project/playground.yml');
	expect(Object.keys(files).filter(name => name.includes('/routes/'))).toHaveLength(3);
});

test('a log goes onto a page with its secrets masked', async () => {
	const log = `PLAY [web] *****

TASK [Deploy] *****
fatal: [web1]: FAILED! => {"msg": "refused password=HIDDEN1"}

PLAY RECAP *****
web1 : ok=0 changed=0 unreachable=0 failed=1 skipped=0 rescued=0 ignored=0
`;
	const folder = temporaryProject({'night.log': log});
	expect(await record(folder, 'night.log')).toMatchObject({exitCode: 0});
	const text = JSON.stringify(contentsOf(read(folder)));
	expect([text.includes('refused password='), text.includes('HIDDEN')]).toEqual([true, false]);
});

test.each([
	[['any-errors-fatal', '--keys', 'n'], '--keys is for a screencast'],
	[['any-errors-fatal', '--course'], 'takes no other source'],
	[['any-errors-fatal', '-o', 'also.gif'], 'recorded by itself'],
])('%j is refused', async (words, message) => {
	const {exitCode, stderr} = await record(temporaryProject(), ...words);
	expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
