import {describe, expect, test} from 'vitest';
import {check, deploy, play, rollout, task} from '../helpers/fixtures.js';
import {
	checked,
	drain,
	giveBack,
	hostsWhere,
	kindsIn,
	ran,
	strandedIn,
	titlesIn,
} from './helpers.js';

const steps = [drain, deploy, check, giveBack];
const fatal = {any_errors_fatal: true};
const budget = {max_fail_percentage: 0};
const failDeploy = ['--fail', 'h01@Deploy'];

const passed = {name: 'Note the pass', set_fact: {passed: true}};
const inAlways = [{block: [drain, deploy, check], always: [giveBack]}];
const inGuardedAlways = [
	{block: [drain, deploy, check, passed], always: [{...giveBack, when: 'passed is defined'}]},
];
const failingLast = [
	{block: [drain, deploy, check], rescue: [{name: 'Note the failure', set_fact: {broken: true}}]},
	{...giveBack, when: 'broken is undefined'},
	{name: 'Give up', fail: {msg: 'The update failed'}, when: 'broken is defined'},
];
const countLosses = {
	name: 'Stop after any loss',
	assert: {that: 'ansible_play_hosts == ansible_play_hosts_all'},
};
const silence = task('Silence alerts');
const unsilence = task('Unsilence alerts');
const configure = task('Configure', {notify: 'Restart'});
const handlers = [task('Restart')];
const rescued = (...rescue) => [drain, {block: [deploy, check], rescue}, giveBack];
const ranOn = (run, name) =>
	run.batches
		.flatMap(({tasks}) => tasks)
		.filter(each => each.name === name)
		.flatMap(({results}) => Object.keys(results));

/** The playbook has the finding, and the mended one does not. */
async function expectMended(title, before, after, flags = []) {
	expect(await titlesIn(before, flags)).toContainEqual(expect.stringContaining(title));
	expect(await titlesIn(after, flags)).not.toContainEqual(expect.stringContaining(title));
}

describe('stranded', () => {
	test.each(['2.16', '2.20'])(
		'by any_errors_fatal: on %s, a failure that is held back returns only the healthy, and stops the run',
		async version => {
			const flags = ['--ansible-version', version];
			const [block, ...after] = failingLast;
			const mended = rollout(fatal, [{...block, any_errors_fatal: false}, ...after]);
			await expectMended('stranded', rollout(fatal, steps), mended, flags);
			const {hosts, exitCode} = await ran(mended, [...flags, ...failDeploy]);
			expect(exitCode).not.toBe(0);
			expect([hosts.h01, hosts.h02, hosts.h03]).toMatchObject([
				{state: 'failed', serving: false},
				{state: 'in-service'},
				{state: 'pending'},
			]);
		},
	);

	test('by any_errors_fatal: serial 1 strands nobody', async () => {
		expect(await kindsIn(rollout({...fatal, serial: 1}, steps))).not.toContain('stranded');
	});

	test('by run_once: always is no help, and a place ahead of the drain is', async () => {
		const migrate = task('Migrate', {run_once: true});
		await expectMended(
			'stranded: a failed run_once',
			rollout({}, [{block: [drain, migrate], always: [giveBack]}]),
			rollout({}, [migrate, drain, giveBack]),
		);
	});

	test('by the budget: always returns the failed host and hides it, and a rescue that fails last does neither', async () => {
		await expectMended('stranded', rollout(budget, steps), rollout(budget, inAlways));
		const run = await ran(rollout(budget, inAlways), failDeploy);
		expect(run.hosts.h01).toMatchObject({state: 'failed', serving: true});
		expect(run.hosts.h06.progress).toBe('complete');
		const guarded = await ran(rollout(budget, failingLast), failDeploy);
		expect(
			Object.values(guarded.hosts)
				.map(({state, serving}) => `${state} ${serving}`)
				.slice(0, 3),
		).toEqual(['failed false', 'in-service true', 'pending true']);
		expect(await kindsIn(rollout(budget, [countLosses, ...failingLast]))).toEqual([]);
	});

	test.each(['end_host', 'end_batch', 'end_play'])(
		'by %s: always is no help, and a return just before it is',
		async verb => {
			const serial = {serial: 1};
			await expectMended(
				`stranded: ${verb}`,
				rollout(serial, rescued({meta: verb})),
				rollout(serial, rescued(giveBack, {meta: verb})),
			);
			expect(
				strandedIn(
					await ran(
						rollout(serial, [{block: [drain, deploy], rescue: [{meta: verb}], always: [giveBack]}]),
						failDeploy,
					),
				),
			).toEqual(['h01']);
		},
	);

	test('by a rescue: it ends with a fail or a return, since a return after it takes a broken host too', async () => {
		const rollBack = task('Roll back');
		await expectMended(
			'stranded: a failure jumps',
			rollout({}, [{block: steps, rescue: [rollBack]}]),
			rollout({}, [{block: steps, rescue: [rollBack, {fail: {msg: 'Rolled back'}}]}]),
		);
		expect(ranOn(await ran(rollout({}, rescued(rollBack)), failDeploy), giveBack.name)).toContain(
			'h01',
		);
	});

	test('by Ctrl+C: always does not run, and the tagged return step can be run alone', async () => {
		const tagged = rollout({}, [{block: [drain, deploy], always: [{...giveBack, tags: ['back']}]}]);
		expect(await titlesIn(tagged, ['--with-interrupts'])).toContain(
			'stranded: Ctrl+C leaves the batch drained',
		);
		const rerun = await ran(tagged, ['--tags', 'back', '--limit', 'h01,h02']);
		expect(rerun.batches[0].tasks).toEqual([
			{name: giveBack.name, results: {h01: 'changed', h02: 'changed'}},
		]);
	});

	test('by an error: an import shows it before any host is drained', async () => {
		const files = {'broken.yml': '- name: [\n'};
		expect(
			await titlesIn(rollout({}, rescued({include_tasks: 'broken.yml'})), [], files),
		).toContain('stranded: Ansible dies of an error while hosts are drained');
		expect(
			await checked(rollout({}, rescued({import_tasks: 'broken.yml'})), [], files),
		).toMatchObject({status: 'unreadable', exitCode: 4});
	});

	test('by a stop before a later play: drain and return go in one batch', async () => {
		await expectMended(
			'stranded: the playbook stops',
			[play({}, [drain]), rollout({serial: 1}, [deploy]), play({}, [giveBack])],
			rollout({serial: 1}, steps),
		);
	});

	test('by a return step that is missing, skipped, let pass or a handler', async () => {
		const clean = rollout({}, steps);
		await expectMended('stranded: no return step', rollout({}, [drain, deploy]), clean);
		const probe = task('Probe', {register: 'probe', ignore_errors: true});
		await expectMended(
			'stranded: the return step is skipped',
			rollout({}, [drain, probe, {...giveBack, when: 'probe is succeeded'}]),
			rollout({}, [drain, probe, {fail: {msg: 'Sick'}, when: 'probe is failed'}, giveBack]),
		);
		await expectMended(
			'stranded: a failure of the return step',
			rollout({}, [drain, {...giveBack, ignore_errors: true}]),
			clean,
		);
		await expectMended(
			'stranded',
			rollout({...fatal, handlers: [giveBack]}, [{...drain, notify: giveBack.name}, deploy]),
			clean,
		);
		expect(await kindsIn(clean)).toEqual([]);
	});

	test('by a return to another pool', async () => {
		const pool = (state, backend) => ({
			name: `Set it ${state}`,
			haproxy: {state, backend, host: '{{ inventory_hostname }}'},
		});
		const returningTo = backend =>
			rollout({}, [pool('disabled', 'shop'), deploy, pool('enabled', backend)]);
		await expectMended(
			'stranded: the return step does not undo',
			returningTo('blog'),
			returningTo('shop'),
		);
		expect(strandedIn(await ran(returningTo('blog'), ['--not-pair', 'Set it disabled']))).toEqual(
			[],
		);
	});
});

test('left-out: a second delegate or localhost is clean, and ignore_unreachable alone strands in silence', async () => {
	const through = (delegate, more) => ({...giveBack, delegate_to: delegate, ...more});
	const fallback = [
		through('lb1', {ignore_errors: true, ignore_unreachable: true, register: 'first'}),
		through('lb2', {
			name: 'Return to service by lb2',
			when: 'first is failed or first is unreachable',
		}),
	];
	expect(await kindsIn(rollout({}, [drain, deploy, through('lb1')]))).toEqual(['left-out']);
	expect(
		await kindsIn(rollout({}, [drain, deploy, ...fallback]), [
			'--return',
			'Return to service by lb2',
		]),
	).toEqual([]);
	expect(await kindsIn(rollout({}, [drain, deploy, through('localhost')]))).toEqual([]);
	const ignored = await ran(
		rollout({}, [drain, deploy, through('lb1', {ignore_unreachable: true})]),
		['--unreachable', 'lb1'],
	);
	expect(ignored.exitCode).toBe(0);
	expect(strandedIn(ignored)).toHaveLength(6);
});

describe('runaway', () => {
	test.each([
		['any_errors_fatal does not', fatal],
		['max_fail_percentage does not count', budget],
	])('%s: the assert stops the next batch, and marks it failed', async (title, policy) => {
		await expectMended(
			`runaway: ${title}`,
			rollout(policy, steps),
			rollout(policy, [countLosses, ...steps]),
		);
		const run = await ran(rollout(policy, [countLosses, ...steps]), [
			'--unreachable',
			'h01@Deploy',
		]);
		expect(hostsWhere(run, ({state}) => state === 'failed')).toEqual(['h03', 'h04']);
		expect(hostsWhere(run, ({state}) => state === 'pending')).toEqual(['h05', 'h06']);
	});

	test('the assert stops within the budget too', async () => {
		const run = await ran(rollout({max_fail_percentage: 50}, [countLosses, ...steps]), failDeploy);
		expect(run.hosts.h05.state).toBe('pending');
	});

	test('a rescue that fails last lets the budget see the failure, unless force_handlers hides it', async () => {
		await expectMended(
			'runaway: an always',
			rollout(budget, inAlways),
			rollout(budget, failingLast),
		);
		const forced = await ran(
			rollout({...budget, force_handlers: true, handlers}, [configure, ...failingLast]),
			failDeploy,
		);
		expect(forced.hosts.h06.progress).toBe('complete');
	});

	test('linear obeys the policy, and strands the batch', async () => {
		await expectMended(
			'runaway: the strategy',
			rollout({...fatal, strategy: 'free'}, steps),
			rollout(fatal, steps),
		);
		expect(strandedIn(await ran(rollout(fatal, steps), failDeploy))).toEqual(['h02']);
	});
});

describe('failed-serving', () => {
	test('a fact keeps the failed host out, and under any_errors_fatal its batch-mates', async () => {
		expect(await titlesIn(rollout({}, inAlways))).toEqual([
			'failed-serving: the return step puts a failed host back',
		]);
		expect(await kindsIn(rollout({}, inGuardedAlways))).toEqual([]);
		expect(strandedIn(await ran(rollout(fatal, inGuardedAlways), failDeploy))).toEqual(['h02']);
	});

	test.each([
		['a step can still fail', [drain, deploy, giveBack, check]],
		['hosts are changed before', [deploy, drain, check, giveBack]],
		['hosts are changed while', [deploy, check]],
	])('%s: the work goes between drain and return', async (title, tasks) => {
		await expectMended(`failed-serving: ${title}`, rollout({}, tasks), rollout({}, steps));
	});

	test('a host that fails after its start is kept out by a pool, and never stopped', async () => {
		const service = state => ({name: `The app is ${state}`, service: {name: 'app', state}});
		const restarting = [service('stopped'), deploy, service('started'), check];
		await expectMended(
			'failed-serving: a host that fails once',
			rollout({}, restarting),
			rollout({}, [drain, ...restarting, giveBack]),
		);
		const {findings} = await checked(rollout({}, restarting));
		expect(findings).toMatchObject([
			{failsBuild: false, fix: expect.stringContaining('Do not stop the service')},
		]);
	});

	test('a step that only reads is no change', async () => {
		expect(
			await kindsIn(rollout({}, [task('Read the version', {register: 'version'}), ...steps])),
		).toEqual([]);
		expect(
			await kindsIn(rollout({}, [task('Read the version', {changed_when: false}), ...steps])),
		).toEqual([]);
	});
});

describe('guard-off', () => {
	const noout = {name: 'Set noout', command: 'ceph osd set noout'};
	const unset = {name: 'Unset noout', command: 'ceph osd unset noout'};

	test.each([
		['alerts', silence, unsilence],
		['Ceph noout', noout, unset],
	])(
		'%s: always covers a failure, but not a host that is down or Ctrl+C',
		async (name, off, on) => {
			const guardsAfter = async (tasks, flags) => {
				const {guardsOff} = await ran(rollout({serial: 1}, tasks), flags);
				return guardsOff.map(({name}) => name);
			};

			const mended = [{block: [off, ...steps], always: [on]}];
			expect(await kindsIn(rollout({serial: 1}, [off, ...steps, on]))).toEqual(['guard-off']);
			expect(await guardsAfter([off, ...steps, on], failDeploy)).toEqual([name]);
			expect(await guardsAfter(mended, failDeploy)).toEqual([]);
			expect(await guardsAfter(mended, ['--unreachable', 'h01@Deploy'])).toEqual([name]);
			expect(await guardsAfter(mended, ['--interrupt', 'h01@Deploy'])).toEqual([name]);
		},
	);

	test('a silence that expires is clean', async () => {
		const downtime = {
			name: 'Schedule downtime',
			nagios: {action: 'downtime', minutes: 30, service: 'host'},
			delegate_to: 'localhost',
		};
		expect(await kindsIn(rollout({}, [downtime, ...steps]))).toEqual([]);
	});
});

test('capacity: a lower serial and a budget of 0 keep it up, but unreachable hosts still add up', async () => {
	const least = ['--min-serving', '5'];
	expect(await kindsIn(rollout({}, steps), least)).toEqual(['capacity']);
	expect(
		await kindsIn(rollout({...budget, serial: 1}, [countLosses, ...steps]), ['--min-serving', '4']),
	).toEqual([]);
	const run = await ran(rollout(budget, steps), ['--unreachable', 'h01,h03,h05@Deploy']);
	expect(hostsWhere(run, ({serving}) => !serving)).toEqual(['h01', 'h03', 'h05']);
});

test('silent-stop: fail shows in the exit code, but stops only its own host', async () => {
	const probe = task('Check the disk', {
		changed_when: false,
		ignore_errors: true,
		register: 'disk',
	});
	const givingUpBy = action => rollout({}, [probe, {...action, when: 'disk is failed'}, ...steps]);
	const aloud = givingUpBy({fail: {msg: 'The disk is full'}});
	expect(await kindsIn(givingUpBy({meta: 'end_play'}))).toEqual(['silent-stop']);
	expect(await kindsIn(aloud)).toEqual([]);
	const run = await ran(aloud, ['--fail', 'h01@Check the disk']);
	expect([run.exitCode, run.hosts.h06.progress]).toEqual([2, 'complete']);
});

describe('lost-handler', () => {
	const tasks = [drain, configure, check, {meta: 'flush_handlers'}, giveBack];

	test('force_handlers runs it on the failed host, but not on one marked unreachable', async () => {
		const forced = rollout({handlers, force_handlers: true}, tasks);
		expect(await kindsIn(rollout({handlers}, tasks))).toEqual(['lost-handler']);
		expect(await kindsIn(forced)).toEqual([]);
		expect(ranOn(await ran(forced, ['--fail', 'h01@Health check']), 'Restart')).toContain('h01');
	});

	test('a flush right after the change saves what force_handlers does not', async () => {
		const report = task('Report', {delegate_to: 'lb1'});
		const keywords = {handlers, force_handlers: true};
		await expectMended(
			'lost-handler: force_handlers',
			rollout(keywords, [configure, report]),
			rollout(keywords, [configure, {meta: 'flush_handlers'}, report]),
		);
	});
});
