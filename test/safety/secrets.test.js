import {expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {temporaryProject} from '../helpers/cli.js';
import {defaultArguments} from '../helpers/screen.js';
import {everythingShown, linesMatching, patiently} from './shown.js';

const vaulted = '$ANSIBLE_VAULT;1.1;AES256\n5345435245543132333435363738393031323334\n';
const secret = /secret|53454352|aes256/i;

const files = {
	'hosts.ini': '[web]\nweb1 ansible_password=SECRET-login\nweb2\n',
	'group_vars/web/vault.yml': vaulted,
	'group_vars/web/plain.yml': 'from_group: SECRET-group\n',
	'site.yml': `- hosts: web
  gather_facts: false
  serial: 1
  vars_prompt:
    - {name: typed, default: SECRET-prompt}
  vars:
    api_key: SECRET-play
    login: "admin:{{ indirect }}"
    indirect: SECRET-indirect
    key: !vault |
${vaulted.replaceAll(/^(?=.)/gm, '      ')}
  tasks:
    - name: Drain from the load balancer
      command: drain {{ key }}
    - name: Log in
      command: login SECRET-argument {{ api_key }} {{ login }} {{ given }} {{ from_group }} {{ item }}
      loop: [SECRET-item]
      register: session
      no_log: true
    - name: Remember
      set_fact: {kept: "{{ 'tpek-TERCES' | reverse }}"}
      no_log: true
    - name: Use {{ given }}
      debug: {msg: "{{ api_key }} {{ kept }} {{ key }} {{ typed }} {{ session.results }}"}
      when: key == given
    - name: Refuse
      fail: {msg: "SECRET-failure {{ api_key }}"}
      when: inventory_hostname == 'web2'
      no_log: true
    - name: Return to service
      command: return
`,
};

test.each([
	['a run that reaches them', []],
	['a run that stops before them', ['--fail', 'web1@Drain from the load balancer']],
])('vaulted and no_log values are never shown or saved, in %s', patiently, async (_, faults) => {
	const shown = await everythingShown(temporaryProject(files), [
		...defaultArguments,
		'-e',
		'given=SECRET-extra',
		...faults,
	]);
	expect(linesMatching(shown, secret)).toEqual([]);
	expect(linesMatching(shown, /api_key: \*{8}/)).not.toEqual([]);
});

test('a long key is blanked, also where a message shows only its start', async () => {
	const site = `- hosts: all
  tasks:
    - {set_fact: {key: "{{ lookup('file', 'key.pem') }}"}, no_log: true}
    - fail: {msg: ["Refused {{ key }}"]}
`;
	const key = Array.from({length: 2000}, (_, line) => `SECRET${line}`.padStart(64, 'A')).join('\n');
	const {exitCode, stdout} = await capture(['run', 'site.yml', '-i', 'web1,'], {
		folder: '/project',
		files: {'site.yml': site, 'key.pem': key},
	});
	expect([exitCode, stdout]).toEqual([2, expect.stringContaining('Refused ********')]);
	expect(stdout).not.toMatch(secret);
});

test('a variable keeps its name where a secret happens to be part of it', async () => {
	const site = `- hosts: all
  vars: {mode: resolve}
  tasks:
    - {command: "set {{ mode }}", no_log: true}
    - {command: look, register: is_resolved, tags: never}
    - fail: {msg: "{{ mode }}"}
      ignore_errors: true
    - command: use {{ is_resolved }}
`;
	const {stdout} = await capture(['run', 'site.yml', '-i', 'web1,', '-v'], {
		folder: '/project',
		files: {'site.yml': site},
	});
	expect(stdout).toContain('is_resolved is undefined');
	expect(stdout).not.toMatch(/\bresolve\b/);
});

test.each([
	[
		'a no_log task with a slip',
		'- hosts: all\n  tasks:\n    - {command: login SECRET, no_log: true, wen: x}\n',
	],
	[
		'a no_log task with an open quote',
		'- hosts: all\n  tasks:\n    - command: login "SECRET\n      no_log: true\n',
	],
	[
		'a no_log task with a broken template',
		'- hosts: all\n  tasks:\n    - command: login SECRET {{ 1 + }}\n      no_log: true\n',
	],
	[
		'a no_log task past a limit',
		'- hosts: all\n  tasks:\n    - command: login SECRET {{ "a" * 10 ** 9 }}\n      no_log: true\n',
	],
	[
		'a no_log task that dies',
		'- hosts: all\n  tasks:\n    - {command: login SECRET, no_log: true, notify: Nobody}\n',
	],
	[
		'vaulted text that is indented wrongly',
		`- hosts: all\n  vars:\n    key: !vault |\n      ${vaulted}`,
	],
])('the error for %s does not quote the secret', async (_, site) => {
	const {exitCode, stdout, stderr} = await capture(['run', 'site.yml', '-i', 'web1,'], {
		folder: '/project',
		files: {'site.yml': site},
	});
	expect(exitCode).not.toBe(0);
	expect(stdout + stderr).not.toMatch(secret);
});
