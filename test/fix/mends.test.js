import {expect, test} from 'vitest';
import {failing, mend} from '../../tools/conformance/mending/mend.js';
import {generateRollout} from '../../tools/conformance/mending/rollouts.js';
import {ran} from '../check/helpers.js';

const args = ['site.yml', '-i', 'hosts.ini'];
const inventory = {'hosts.ini': '[web]\nh0[1:8]\n[etcd]\ne[1:5]\n[workers]\nw[1:2]\n'};

/** Mends a project, and holds that nothing is left to fail the build. */
async function mended(files, flags = []) {
	const result = await mend({files: {...inventory, ...files}, args: [...args, ...flags]});
	expect(failing(result.before)).not.toEqual([]);
	expect(result.notMended).toEqual([]);
	return result;
}

const changedLines = ({patch}) => patch.split('\n').filter(line => /^[+-](?![+-]{2})/.test(line));

const play = (keywords, body, hosts = 'web') =>
	`- hosts: ${hosts}\n  gather_facts: false\n${keywords.map(line => `  ${line}\n`).join('')}${body}`;
const tasks = (names, indent = '    ') =>
	names.map(name => `${indent}- name: ${name}\n${indent}  command: step\n`).join('');
const [drain, giveBack] = ['Drain from the load balancer', 'Return to service'];
const rolling = `  tasks:\n${tasks([drain, 'Deploy', giveBack])}`;
const restart = '  tasks:\n    - name: Restart\n      service: {name: shop, state: restarted}\n';

test('a restart of every host gets one line', async () => {
	expect(changedLines(await mended({'site.yml': play([], restart)}))).toEqual(['+  serial: 1']);
});

test('no block is written where serial: 1 is needed anyway', async () => {
	const body =
		`  tasks:\n${tasks([drain, 'Deploy'])}      notify: Restart\n` +
		`    - meta: flush_handlers\n${tasks([giveBack])}${restart.replace('tasks', 'handlers')}`;
	const result = await mended({'site.yml': play(['serial: 4', 'any_errors_fatal: true'], body)});
	expect(changedLines(result)).toContain('+  serial: 1');
	expect(result.patch).not.toContain('rescue');
});

test('a large fleet is not slowed to one host at a time', async () => {
	const files = {'site.yml': play([], rolling), 'hosts.ini': '[web]\nh[01:20]\n'};
	expect(changedLines(await mended(files))).toContain('+  serial: "10%"');
});

const migration = '    - name: Migrate\n      command: step\n      run_once: true\n';

test('smaller batches still run a migration once, also where the first host is down', async () => {
	const look = '    - {name: Look, command: step, run_once: true, changed_when: false}\n';
	const result = await mended({'site.yml': play([], restart + migration + look)});
	expect(changedLines(result)).toEqual([
		'+  serial: 1',
		'+      when: inventory_hostname == ansible_play_hosts[0]',
	]);
	const prepare = play([], `  tasks:\n${tasks(['Prepare'])}`);
	const files = {...result.files, 'site.yml': prepare + result.files['site.yml']};
	const {recap} = await ran([], ['--unreachable', 'h01'], files);
	expect([recap.h02.changed, recap.h03.changed]).toEqual([3, 2]);
});

test('a restart is throttled where every batch would need the result of a migration', async () => {
	const use = '      register: schema\n    - debug: {var: schema.stdout}\n';
	const site = play([], restart + migration + use, 'etcd');
	const result = await mended({'site.yml': site}, ['--no-bad-release', '--fail-on', 'outage']);
	expect(changedLines(result)).toEqual(['+      throttle: 1']);
});

test.each([
	[[`serial: "{{ size | default('100%') }}"`], '+  serial: "{{ size | default(1) }}"'],
	[['vars: {size: 8}', 'serial: "{{ size }}"'], '+  vars: {size: 1}'],
])('a serial that comes from a variable still does: %s', async (keywords, line) => {
	expect(changedLines(await mended({'site.yml': play(keywords, restart)})).slice(1)).toEqual([
		line,
	]);
});

test('a file that only Ansible reads is mended, in its own spacing', async () => {
	const site = `-   hosts: web
    serial: 1
    any_errors_fatal: true
    tasks:
        -   name: Restart
            ansible.builtin.service: {name: shop,
            state: restarted}
            vars:
                note: "one
                two"
`;
	const lines = changedLines(await mended({'site.yml': site}));
	expect(lines.slice(0, 2)).toEqual([
		'+        -   name: Stop if a host has been lost',
		'+            ansible.builtin.assert:',
	]);
});

test.each(['2.20', '2.16'])(
	'on %s a block returns the healthy hosts, holds the failed one out, and fails the run',
	async release => {
		const site = play(['serial: 4', 'any_errors_fatal: true'], rolling);
		const {files} = await mended({'site.yml': site});
		expect(files['site.yml']).toContain('serial: 4');
		const flags = ['--ansible-version', release, '--fail', 'h02@Deploy'];
		const {hosts, exitCode} = await ran([], flags, files);
		expect(exitCode).not.toBe(0);
		expect([hosts.h01, hosts.h02, hosts.h05]).toMatchObject([
			{serving: true},
			{serving: false},
			{serving: true, progress: 'untouched'},
		]);
	},
);

test('the diff of a drain in pre_tasks keeps comments, and the style of the file', async () => {
	const site = `---
- hosts: web   # the shop
  gather_facts: no
  serial: 4
  max_fail_percentage: 0

  pre_tasks:
  # Connections close within a minute.
  - name: ${drain}
    ansible.builtin.command: 'step "out"'

  roles:
  - {role: shop, tags: [shop], port: "0080"}

  post_tasks:
  - name: ${giveBack}
    ansible.builtin.command: step
    when: balanced | default(true)  # not in staging
`;
	const {files} = await mended({
		'site.yml': site,
		'roles/shop/tasks/main.yml': '- {name: Deploy, command: step, notify: Reload}\n',
		'roles/shop/handlers/main.yml': '- {name: Reload, command: logrotate}\n',
	});
	await expect(files['site.yml']).toMatchFileSnapshot('__snapshots__/sections.yml');
});

test('a return step deep in an include is mended there, and a skipped one hides no failure', async () => {
	const doors = '  tasks:\n    - import_tasks: out.yml\n    - include_tasks: back.yml\n';
	const {files} = await mended({
		'site.yml': play(['serial: 4', 'any_errors_fatal: true'], doors),
		'out.yml': tasks([drain, 'Deploy'], ''),
		'back.yml': tasks(['Health check', giveBack], ''),
	});
	const {hosts, exitCode} = await ran([], ['--fail', 'h01@Health check'], files);
	expect([exitCode, hosts.h01.serving, hosts.h02.serving]).toEqual([2, false, true]);
});

test('the added tasks run under --tags', async () => {
	const tagged = rolling.replaceAll('step\n', 'step\n      tags: deploy\n');
	const {files} = await mended({'site.yml': play(['serial: 4', 'any_errors_fatal: true'], tagged)});
	const {hosts, exitCode} = await ran([], ['--tags', 'deploy', '--fail', 'h01@Deploy'], files);
	expect([exitCode, hosts.h01.serving, hosts.h05.progress]).toEqual([2, false, 'untouched']);
});

test('a rollout stops before a batch that its service cannot spare', async () => {
	const floor = ['--min-serving', 'web=4'];
	const {files} = await mended({'site.yml': play(['serial: 4'], rolling)}, floor);
	expect(files['site.yml']).toContain('Stop unless web can spare this batch');
	const {hosts, recap} = await ran([], [...floor, '--fail', 'h01@Deploy'], files);
	expect([hosts.h02.progress, recap.h05.changed]).toEqual(['complete', 0]);
});

test('a later play does not start after the last batch has lost a host', async () => {
	const first = play(['serial: 1', 'any_errors_fatal: true'], rolling);
	const {files} = await mended({'site.yml': first + play(['serial: 1'], restart, 'workers')});
	const {hosts} = await ran([], ['--unreachable', 'h08@Deploy'], files);
	expect(hosts.w1.progress).toBe('untouched');
});

test('a silence in a play of its own is lifted although the rollout stops', async () => {
	const around = name => play([], `  tasks:\n${tasks([name])}`);
	const site = around('Silence alerts') + play(['serial: 1'], rolling) + around('Unsilence alerts');
	const {files} = await mended({'site.yml': site});
	const {guardsOff, exitCode} = await ran([], ['--fail', 'h03@Deploy'], files);
	expect([guardsOff, exitCode]).toEqual([[], 2]);
});

test('a handler that would run after the return runs before the check', async () => {
	const body = rolling
		.replace('Deploy\n', 'Deploy\n      notify: Restart\n')
		.replace(`    - name: ${giveBack}`, '    - {name: Health check, wait_for: {port: 80}}\n$&');
	const handlers = restart.replace('tasks', 'handlers');
	const result = await mended({'site.yml': play(['serial: 1'], body + handlers)});
	expect(result.files['site.yml']).toMatch(/Deploy.*meta: flush_handlers.*Health check/s);
});

test('no restart is forced on a failed host that still serves', async () => {
	const body = `  tasks:\n${tasks(['Configure'])}      notify: Restart\n${tasks(['Deploy'])}`;
	const site = play(['serial: 1'], body + restart.replace('tasks', 'handlers'));
	const {patch, notMended} = await mend({files: {...inventory, 'site.yml': site}, args});
	expect(patch).toBe('');
	expect(notMended[0].why).toContain('it would restart a host that still serves');
	expect(notMended[0].why).not.toContain('By hand');
});

test('a drain in a file that two plays include is undone in each', async () => {
	const kubectl = verb =>
		`- {name: ${verb}, command: "kubectl ${verb} {{ inventory_hostname }}"}\n`;
	const steps = ['cordon', 'drain', 'update', 'uncordon'];
	const body = `  tasks:\n${steps.map(step => `    - include_tasks: ${step}.yml\n`).join('')}`;
	const {files} = await mended({
		...Object.fromEntries(steps.map(step => [`${step}.yml`, kubectl(step)])),
		'update.yml': tasks(['Deploy'], ''),
		'hosts.ini': '[web]\nh0[1:2]\n[workers]\nw[1:2]\n',
		'site.yml': play(['serial: 1'], body) + play(['serial: 1'], body, 'workers'),
	});
	const {hosts, exitCode} = await ran([], ['--fail', 'w1@drain'], files);
	expect([exitCode, hosts.w1.serving]).toEqual([2, true]);
});

test('tasks in braces get their condition in braces', async () => {
	const body = `  tasks:\n${[drain, 'Deploy', giveBack].map(name => `    - {name: ${name}, command: step}\n`).join('')}`;
	const {files} = await mended({'site.yml': play(['serial: 4', 'max_fail_percentage: 0'], body)});
	expect(files['site.yml']).toContain('command: step, when: update_failed is not defined}');
});

test.each([
	['CRLF and a byte order mark', text => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
	['no last line end', text => text.trimEnd()],
])('a file with %s is mended as a clean one, and stays so', async (_, save) => {
	const site = play(['serial: 4', 'any_errors_fatal: true'], rolling);
	const [clean, saved] = [await mended({'site.yml': site}), await mended({'site.yml': save(site)})];
	expect(saved.files['site.yml']).toBe(save(clean.files['site.yml']));
});

test.each([2, 3, 4, 5, 6, 7])('generated rollout %i is mended once and for all', async seed => {
	const first = await mend(generateRollout(seed));
	const second = await mend({files: first.files, args});
	expect([failing(first.after), failing(second.before), second.patch]).toEqual([[], [], '']);
});
