import {Buffer} from 'node:buffer';
import {createHash} from 'node:crypto';
import {expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {maskAssignments} from '../../source/secrets/free-text.js';
import {looksSecret} from '../../source/secrets/names.js';
import {temporaryProject} from '../helpers/cli.js';
import {defaultArguments} from '../helpers/screen.js';
import {everythingShown, linesMatching, patiently} from './shown.js';

const base64 = text => Buffer.from(text).toString('base64');

const run = async (site, args = [], files = {}) => {
	const {stdout, stderr} = await capture(['run', 'site.yml', '-i', 'web1,', ...args], {
		folder: '/project',
		files: {'site.yml': site, ...files},
	});
	return stdout + stderr;
};

const failingWith = (message, variables) =>
	`- hosts: all\n  vars: ${variables}\n  tasks:\n    - fail:\n        msg: "[${message}]"\n`;

test('a variable that is named like a secret is never shown or saved', patiently, async () => {
	const files = {
		'hosts.ini':
			'[web]\nweb[1:2] ansible_password=HIDDEN-ssh\n[all:vars]\nansible_become_pass=HIDDEN-sudo\n',
		'more.yml': '{login: {user: bob, pw: HIDDEN-file}}\n',
		'site.yml': `- hosts: web
  gather_facts: false
  serial: 2
  any_errors_fatal: true
  vars:
    db_password: HIDDEN-play
    plain: HIDDEN-aliased
    admin_token: "{{ plain }}"
  tasks:
    - name: Drain from the load balancer
      command: drain --token {{ api_token }} -pHIDDEN-play
    - name: Use {{ api_token | lower }}
      debug: {msg: "{{ ansible_password }} {{ ansible_become_pass }} {{ login }} {{ item }}"}
      loop: ["{{ plain }}", "{{ db_password | b64encode }}"]
    - {name: All, debug: {var: "hostvars[inventory_hostname]"}}
    - {name: Call, uri: {url: "https://bob:HIDDEN-url@example.com", password: HIDDEN-argument}}
    - name: Need
      assert: {that: "inventory_hostname == 'web1'", fail_msg: "bad {{ api_token }}"}
    - {name: Return to service, command: return}
`,
	};
	const extra = ['-e', 'api_token=HIDDEN-extra port=80', '-e', '@more.yml'];
	const shown = await everythingShown(temporaryProject(files), [...defaultArguments, ...extra]);
	expect(linesMatching(shown, new RegExp(`hidden-|${base64('HIDDEN')}`, 'i'))).toEqual([]);
	expect(linesMatching(shown, /api_token=\*{8} port=80/)).not.toEqual([]);
});

test.each([
	['db_password | upper', 'SESAME42'],
	['db_password.upper()', 'SESAME42'],
	['db_password | b64encode', base64('sesame42')],
	["('bob:' ~ db_password) | b64encode", base64('bob:sesame42')],
	['db_password | b64encode | lower', base64('sesame42').toLowerCase()],
	["db_password | hash('sha1')", createHash('sha1').update('sesame42').digest('hex')],
	['db_password[1:]', 'esame42'],
	["db_password | list | join('-')", 's-e-s'],
	["[db_password] | map('upper') | first", 'SESAME42'],
	["lookup('vars', 'db_password')", 'sesame42'],
	["users | map(attribute='password') | join", 'opensesame'],
	['users | to_json | b64encode', base64('[{"name": "bob"').slice(0, 20)],
	['hostvars.web1.ansible_ssh_pass | reverse', 'tnargav'],
])('what is made from a secret is masked: %s', async (expression, made) => {
	const variables = '{db_password: sesame42, users: [{name: bob, password: opensesame}]}';
	const text = await run(failingWith(`{{ ${expression} }}`, variables), [], {
		'host_vars/web1.yml': 'ansible_ssh_pass: vagrant\n',
	});
	expect(text).toContain('[********]');
	expect(text).not.toContain(made);
});

test.each([
	['a key that is looked up', '{{ {}[db_password] }}', '{db_password: HIDDEN42}'],
	['its letters', '{% for c in db_password %}{{ c }}-{% endfor %}', '{db_password: HIDDEN42}'],
	['an alias', '{{ other }}', '{db_password: &pw HIDDEN42, other: *pw}'],
	['escapes', '{{ [db_password] }}', String.raw`{db_password: "a'b\"HIDDEN"}`],
	['its last line', '{{ tls_key | indent(2) }}', String.raw`{tls_key: "first\nHIDDEN42\n"}`],
])('a secret does not show through %s', async (_, message, variables) => {
	const text = await run(failingWith(message, variables));
	expect(text).toContain('********');
	expect(text).not.toMatch(/H-?I-?D/);
});

test("a password that is a common word changes none of rollscope's own", async () => {
	const site = failingWith('{{ db_password }} {{ users[0].name }}', '{users: [{name: alice}]}');
	const report = JSON.parse(await run(site, ['-e', 'db_password=hosts', '--json']));
	expect(Object.keys(report.hosts)).toEqual(['web1']);
	expect(await run(site, ['-e', 'db_password=failed'])).toMatch(/failed.*\[\*{8} alice]/s);
});

test.each([
	['an open quote', '- hosts: all\n  vars:\n    db_password: "HIDDEN\n  tasks: []\n'],
	['a broken template', failingWith('{{ api_key }}', '{api_key: "HIDDEN{{ 1 + }}"}')],
	['a nested slip', '- hosts: all\n  vars:\n    tokens:\n      a: HIDDEN: b\n  tasks: []\n'],
])('the error for %s in a secret does not quote it', async (_, site) => {
	const text = await run(site);
	expect(text).toMatch(/site\.yml:\d/);
	expect(text).not.toContain('HIDDEN');
});

test('a no_log task makes no secret of what only shares a key with it', async () => {
	const site = `- hosts: all
  vars: {name: bob, colour: turquoise, version: 1.29.3}
  tasks:
    - {command: "login {{ name }} {{ version }}", no_log: true}
    - name: Paint it {{ colour }} for {{ version }}
      ping:
`;
	expect(await run(site)).toContain('Paint it turquoise for 1.29.3');
});

test('names are told apart by their words', () => {
	const secret =
		'db_password dbPassword rootpw ansible_ssh_pass api_token aws_secret_access_key gossip_key ' +
		'X-Api-Key tls_private_key credentials client_secret password2 PGPASSWORD proxy_password ' +
		'grafana_auth';
	const open =
		'update_password password_file token_ttl ssh_public_key apt_key key bypass passive ' +
		'proxy_pass num_tokens secret_name keyboard vault_version PasswordAuthentication ' +
		'enable_auth password_auth';
	expect(secret.split(' ').filter(name => !looksSecret(name))).toEqual([]);
	expect(open.split(' ').filter(name => looksSecret(name))).toEqual([]);
});

test.each([
	['login user=bob password=a1 port=22', 'login user=bob password=******** port=22'],
	[String.raw`{"token": "a \" b", "rc": 0}`, '{"token": "********", "rc": 0}'],
	[String.raw`"{\"secret\": \"abc\"}"`, String.raw`"{\"secret\": \"********\"}"`],
	['https://a1b2c3d4e5f6@example.org/x', 'https://********@example.org/x'],
	['cmd: tool --api-key abc -v', 'cmd: tool --api-key ******** -v'],
	['Authorization: Bearer eyJhbGc123', 'Authorization: Bearer ********'],
	['postgres://bob:abc@db/app', 'postgres://bob:********@db/app'],
	['curl -s -u admin:a1b2 http://lb/off', 'curl -s -u admin:******** http://lb/off'],
	['curl --user "admin:a1b2" lb', 'curl --user "admin:********" lb'],
	['mysqldump -uroot -pa1b2 shop', 'mysqldump -uroot -p******** shop'],
	['sshpass -p a1b2 ssh db', 'sshpass -p ******** ssh db'],
	['redis-cli -h db -a a1b2 ping', 'redis-cli -h db -a ******** ping'],
	['https://0123456789abcdef01234567@git/app', 'https://********@git/app'],
	['https://hooks.slack.com/services/T0/B0/a1', 'https://hooks.slack.com/services/********'],
	['docker run -u 1000:1000 -p80:80 mysql', 'docker run -u 1000:1000 -p80:80 mysql'],
	['mysql -u root -p shop; mkdir -pv a', 'mysql -u root -p shop; mkdir -pv a'],
	['curl -u admin:$PASS lb', 'curl -u admin:$PASS lb'],
	['Invalid token: expired', 'Invalid token: expired'],
	['tls_key=/etc/ssl/web.key use_token=yes', 'tls_key=/etc/ssl/web.key use_token=yes'],
])('free text: %s', (text, masked) => {
	expect(maskAssignments(text)).toBe(masked);
});
