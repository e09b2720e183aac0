import fc from 'fast-check';
import {expect, test} from 'vitest';
import {toArguments} from '../../source/explain/command-line.js';
import {formatFault} from '../../source/setup/fault-flags.js';
import {fatalRollout, frame, legendOf, open, press} from '../helpers/screen.js';

const start = await open({files: fatalRollout});
const flagsOf = session => session.timeline.setup.faults.map(fault => formatFault(fault).join(' '));

test.each([
	['n f', ['--fail h01@Deploy']],
	['j j f', ['--fail h05@Drain from the load balancer']],
	['n F "health" Enter', ['--fail h01@Health check']],
	['n u', ['--unreachable h01@Deploy']],
	['n u u', []],
	['n n n c', ['--meta clear_host_errors:h01@Return to service']],
	['n l m 1', ['--meta end_host:h02@Deploy']],
	['b m Down Enter', ['--meta end_batch:h03@Drain from the load balancer']],
	['n m 3', ['--meta end_play:h01@Deploy']],
	['n m 6', ['--interrupt h01@Deploy']],
	['b / "lb1" Enter u', ['--unreachable lb1@Drain from the load balancer#2']],
	['n v l v f', ['--fail h01,h02@Deploy']],
	['n v j v f', ['--fail h01@Deploy', '--fail h03@Drain from the load balancer']],
	['i 1 2 "batch 3" Enter "deploy" Enter', ['--fail h05,h06@Deploy']],
	['i 2 4 "web:!h01" Enter "health" Enter', ['--unreachable web:!h01@Health check']],
	['i 4 "30" Enter 1 Enter', ['--slow h01@Drain from the load balancer=30']],
	['i 2 2 "2" Enter Enter', ['--unreachable lb1@Drain from the load balancer#2']],
	['i 2 2 "3" Enter "return" Enter', ['--unreachable lb1@Return to service#3']],
	[
		'u i 3 1 "health" Enter',
		['--unreachable h01@Drain from the load balancer', '--reachable h01@Health check'],
	],
	['v j v i 1 1 "deploy" Enter', ['--fail h01,h03@Deploy']],
	['n m 5', ['--meta flush_handlers:h01@Deploy']],
	['i 7 2 "2" Enter "deploy" Enter', ['--meta end_play:h03@Deploy']],
	['n i End Enter 1 Enter', ['--kill h01@Deploy']],
	['n f l f I Enter', ['--fail h02@Deploy']],
	['n f f', ['--fail h01@Deploy']],
	['n f z', []],
	['n f z Z', ['--fail h01@Deploy']],
	['n f z u Z', ['--unreachable h01@Deploy']],
	['G f', []],
])('"%s" arms %j', (keys, flags) => {
	expect(flagsOf(press(start, keys))).toEqual(flags);
});

test('an armed fault leaves the position alone, and gives nothing away', () => {
	const session = press(start, 'n f');
	expect(session.position).toBe(1);
	expect(frame(session)).toContain('1 fault armed');
	expect(frame(session)).not.toMatch(/(?<!◇ )not run|never starts/);
	expect(legendOf(frame(session))).toEqual({drained: 2, pending: 4});
});

test('the list tells fired faults from armed ones, and from those that never fire', () => {
	const session = press(start, 'j j f k k n n f');
	expect(frame(press(session, 'I'))).toMatch(
		/h05 fails "Drain.* armed.*h01 fails "Health check" +armed/s,
	);
	expect(frame(press(session, 'G I'))).toMatch(
		/h05 fails "Drain.* never fired.*h01 fails "Health check" +fired/s,
	);
});

test('Esc goes back one question at a time', () => {
	const titles = ['i 1 2', 'i 1 2 Esc', 'i 1 2 Esc Esc', 'i 1 2 Esc Esc Esc'].map(
		keys => press(start, keys).overlay?.title,
	);
	expect(titles).toEqual(['Which batch?', 'Fail: on which hosts?', 'Inject what?', undefined]);
});

test('a random share is the same for the same seed', () => {
	const hostsFor = text =>
		press(start, `i 1 4 "${text}" Enter Enter`).timeline.setup.faults[0].host;
	expect(hostsFor('50%').split(',')).toHaveLength(3);
	expect(hostsFor('50% seed 7')).toBe(hostsFor('3 seed 7'));
	expect(new Set([1, 2, 3, 4].map(seed => hostsFor(`3 seed ${seed}`))).size).toBeGreaterThan(1);
});

const repeating = {
	'hosts.ini': fatalRollout['hosts.ini'],
	'twice.yml': '- name: Included\n  command: a\n',
	'site.yml': `- hosts: web
  serial: 3
  tasks:
    - name: Same
      command: a
      delegate_to: lb1
    - name: Same
      command: b
      notify: Restart
    - name: Only some
      command: c
      when: inventory_hostname != 'h01'
    - include_tasks: twice.yml
    - meta: flush_handlers
    - include_tasks: twice.yml
    - name: On {{ inventory_hostname }}
      command: d
      notify: Restart
  handlers:
    - name: Restart
      command: e
- hosts: web
  tasks:
    - include_tasks: twice.yml
`,
};

test.each([
	['n n f', '--fail h01@site.yml:7'],
	['n n n f', '--fail h01@Included'],
	['n n n n n n f', '--fail h01@Restart'],
	['n n n n n n n n f', '--fail h01@Included#2'],
	['b b f', '--fail h04@Gathering Facts#2'],
])('where names repeat, "%s" arms %s', async (keys, flag) => {
	expect(flagsOf(press(await open({files: repeating}), keys))).toEqual([flag]);
});

test('an outage waits for this start of a task that an earlier play ran without the host', async () => {
	const plays = ['h01', 'h02'].map(hosts => ({
		hosts,
		serial: 1,
		gather_facts: false,
		tasks: [{import_tasks: 'common.yml'}],
	}));
	const files = {
		'site.yml': JSON.stringify(plays),
		'common.yml': '- {name: Check, ping: }\n- {name: Update, command: update}',
		'hosts.ini': 'h01\nh02',
	};
	const session = press(await open({files}), 'n n n / "h02" Enter u G');
	expect(flagsOf(session)).toEqual(['--unreachable h02@Update#2']);
	expect(session.timeline.steps.map(({outcomes}) => outcomes[0].status)).toEqual([
		'ok',
		'changed',
		'ok',
		'unreachable',
	]);
});

test('a fault by key changes no step behind it, fires ahead, and is reproduced by its flags', async () => {
	const opening = await open({files: repeating});
	const trace = ({timeline}) =>
		timeline.steps
			.slice(0, timeline.finish())
			.map(
				({name, hosts, outcomes}) =>
					`${name} ${hosts.map((host, index) => `${host.name}=${outcomes[index].status}`)}`,
			);
	const hosts = fc.constantFrom('h01', 'h02', 'h04', 'h06', 'lb1');
	const earlierFaults = fc.constantFrom(
		'',
		'n n f g',
		'n n n u g',
		'n n n n n f g',
		'l n n n n n n u g',
	);
	await fc.assert(
		fc.asyncProperty(
			earlierFaults,
			fc.nat(25),
			hosts,
			fc.constantFrom('f', 'u', 'c', 'm 2', 'm 6'),
			async (...[earlier, distance, host, keys]) => {
				const before = press(opening, `${earlier} ${'n '.repeat(distance)} / "${host}" Enter`);
				const {position} = before;
				const session = press(before, keys);
				const fault = session.timeline.setup.faults[before.timeline.setup.faults.length];
				fc.pre(fault !== undefined);
				const steps = trace(session);
				const firing = session.timeline.steps.findIndex(step => step.fired.includes(fault));
				expect(session.position).toBe(position);
				expect(steps.slice(0, position)).toEqual(trace(before).slice(0, position));
				expect(firing).toBeGreaterThanOrEqual(position);
				expect(keys === 'f' || keys === 'u' || firing === position).toBe(true);
				expect(
					trace(await open({files: repeating, args: toArguments(session.timeline.setup)})),
				).toEqual(steps);
			},
		),
		{seed: 4, numRuns: 150},
	);
});

test('a host that goes down is told of once', () => {
	expect(frame(press(start, 'n u n'))).toMatch(/^ +h01 could not be reached for "Deploy"/m);
});

test('u brings back a host that is down', async () => {
	const session = press(await open({files: repeating}), 'u n u');
	expect(flagsOf(session)).toEqual([
		'--unreachable h01@Gathering Facts',
		'--reachable h01@site.yml:4',
	]);
	expect(session.timeline.at(2).isDown(session.selected)).toBe(false);
});
