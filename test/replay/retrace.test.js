import {describe, expect, test} from 'vitest';
import {readLog} from '../../source/replay/log/log-reader.js';
import {replay} from '../../source/replay/replay.js';
import {scenarioText} from '../../source/scenario/save.js';
import {atEndOfLog, logGrew} from '../../source/session/real-run.js';
import {openSession} from '../../source/session/session.js';
import {
	check,
	deploy,
	drain,
	filesOf,
	giveBack,
	gridAt,
	rollout,
	setupOf,
	task as step,
} from '../helpers/fixtures.js';
import {frame, press} from '../helpers/screen.js';
import {
	changed,
	drained,
	failure,
	fatal,
	incident,
	play,
	recap,
	replayed,
	report,
	rows,
	site,
	statesOf,
	task,
	wholeBatch,
} from './helpers.js';

const onePair = ['--limit', 'h01,h02'];
const single = tasks => filesOf([rollout({}, tasks)]);

async function timelineOf(log, {isAlone = false, isLive = false} = {}) {
	const setup = await setupOf(site, fatal);
	const sources = isAlone ? {...setup.sources, playbooks: []} : setup.sources;
	return replay(readLog('run.log', log), {...setup, sources}, {isLive});
}

test('the playbook explains the stop, and knows who was never reached', async () => {
	const {exitCode, stop, counts, reproduce, diverges, hosts} = await replayed(
		incident,
		site,
		fatal,
	);
	expect([exitCode, diverges, counts.pending]).toEqual([2, null, 2]);
	expect(stop).toMatch(/h03 failed "Deploy": disk full.* any_errors_fatal \(site\.yml:\d+\)/);
	expect(hosts.h04.state).toBe('stranded');
	expect(reproduce).toEqual(['--fail', 'h03@Deploy']);
});

describe.each([
	[
		'results that changed nothing',
		single([deploy]),
		play() +
			task('Deploy', 'ok: [h01]', 'changed: [h02]') +
			recap({h01: {ok: 1, changed: 0}, h02: {ok: 1}}),
	],
	[
		'a drain that the log hides',
		single([drain, deploy]),
		play() +
			changed('Deploy', ['h01', 'h02']) +
			recap({h01: {ok: 2, changed: 1}, h02: {ok: 2, changed: 1}}),
	],
	[
		'a condition on what a command printed',
		single([step('Ask', {register: 'answer'}), step('Migrate', {when: "answer.stdout == 'old'"})]),
		play() +
			changed('Ask', ['h01', 'h02']) +
			task('Migrate', 'changed: [h01]', 'skipping: [h02]') +
			recap({h01: {ok: 2}, h02: {ok: 1, skipped: 1}}),
	],
	[
		'a return code that the log does not show',
		single([
			step('Ask', {register: 'answer', failed_when: false}),
			step('Install', {when: 'answer.rc != 0'}),
		]),
		play() +
			changed('Ask', ['h01', 'h02']) +
			task('Install', 'changed: [h01]', 'skipping: [h02]') +
			recap({h01: {ok: 2}, h02: {ok: 1, skipped: 1}}),
	],
	[
		'a fleet of two operating systems',
		filesOf([
			rollout({gather_facts: true}, [
				step('Use dnf', {when: "ansible_facts.os_family == 'RedHat'"}),
			]),
		]),
		play() +
			task('Gathering Facts', 'ok: [h01]', 'ok: [h02]') +
			task('Use dnf', 'changed: [h01]', 'skipping: [h02]') +
			recap({h01: {ok: 2, changed: 1}, h02: {ok: 1, changed: 0, skipped: 1}}),
	],
	[
		'an end_host on what only the run knew',
		single([
			drain,
			step('Ask', {register: 'answer'}),
			{meta: 'end_host', when: "answer.stdout == 'done'"},
			giveBack,
		]),
		drained(['h01', 'h02']) +
			changed('Ask', ['h01', 'h02']) +
			task('meta') +
			task('meta', 'skipping: [h02]') +
			changed('Return to service', ['h02'], 'lb1') +
			recap({h01: {ok: 2}, h02: {ok: 3}}),
	],
	[
		'a delegate that goes down',
		single([drain, giveBack]),
		drained(['h01', 'h02']) +
			task(
				'Return to service',
				'fatal: [h01 -> lb1]: UNREACHABLE! => {}',
				'fatal: [h02 -> lb1]: UNREACHABLE! => {}',
			) +
			recap({h01: {ok: 1, unreachable: 1}, h02: {ok: 1, unreachable: 1}}),
	],
	[
		'a delegate from a later batch that is down',
		filesOf([rollout({serial: 1}, [step('Ask', {delegate_to: 'h02'})])]),
		play() +
			task('Ask', 'fatal: [h01 -> h02]: UNREACHABLE! => {}') +
			recap({h01: {unreachable: 1}}),
	],
	[
		'an end_host and a change that depend on facts',
		filesOf([
			rollout({gather_facts: true}, [
				{meta: 'end_host', when: 'ansible_facts.memtotal_mb < 512'},
				step('Ask', {changed_when: "ansible_facts.os_family == 'RedHat'"}),
			]),
		]),
		play() +
			task('Gathering Facts', 'ok: [h01]', 'ok: [h02]') +
			changed('Ask', ['h02']) +
			recap({h01: {ok: 1, changed: 0}, h02: {ok: 2, changed: 1}}),
	],
	[
		'a failure in the part that the log has lost',
		single([drain, deploy, check, giveBack]),
		changed('Return to service', ['h02'], 'lb1') + recap({h01: {ok: 1, failed: 1}, h02: {ok: 4}}),
	],
])('%s', (_, files, log) => {
	test('is retraced, and its flags make `run` do the same', async () => {
		const retraced = await replayed(log, [...site, ...onePair], files);
		expect(retraced.diverges).toBeNull();
		const again = await report(['run', ...site, ...retraced.reproduce], files);
		expect(again.recap).toEqual(retraced.recap);
		expect(statesOf(again)).toEqual(statesOf(retraced));
	});
});

test('a failure in a batch that the log has lost is placed by the counts of the recap', async () => {
	const whole = {ok: 4};
	const log =
		task('Return to service', 'changed: [h04 -> lb1]') +
		wholeBatch(['h05', 'h06']) +
		recap({h01: {ok: 2, failed: 1}, h02: whole, h03: whole, h04: whole, h05: whole, h06: whole});
	const {diverges, hosts, reproduce} = await replayed(log, site, filesOf([rollout()]));
	expect([diverges, reproduce]).toEqual([null, ['--fail', 'h01@Health check']]);
	expect(hosts.h01).toMatchObject({state: 'failed', serving: false});
});

test('a probe that fails on every host is one fault', async () => {
	const names = Array.from({length: 12}, (_, index) => `h${index + 10}`);
	const files = {
		...filesOf([rollout({serial: 12}, [step('Probe', {ignore_errors: true})])]),
		'hosts.ini': '[web]\nh[10:21]\n',
	};
	const log = play() + task('Probe', ...names.map(name => `${failure(name)}\n...ignoring`));
	const {reproduce} = await replayed(log, site, files);
	expect(reproduce).toEqual(['--fail', `${names.join(',')}@Probe`]);
});

test('a --limit that was not given is assumed, and said to be', async () => {
	const {diverges, notes} = await replayed(
		wholeBatch(['h05']) + recap({h05: {ok: 4}}),
		site,
		fatal,
	);
	expect([diverges, notes]).toEqual([null, [expect.stringContaining('--limit h05')]]);
});

test('Ctrl+C, and a log that just ends, stop the simulation at the same place', async () => {
	const log = drained(['h01', 'h02']) + task('Deploy');
	const interrupted = await replayed(`${log} [ERROR]: User interrupted execution\n`, site, fatal);
	expect([interrupted.exitCode, interrupted.reproduce]).toEqual([
		99,
		['--interrupt', 'h01@Deploy'],
	]);
	const cut = await replayed(log, site, fatal);
	expect([cut.exitCode, cut.counts.stranded]).toEqual([null, 2]);
	expect(cut.recovery.byHand[0]).toContain('Make sure that the run is over');
});

describe('where log and playbook part, the log is shown', () => {
	test.each([
		[
			'a task that is gone',
			filesOf([rollout({any_errors_fatal: true}, [drain, deploy, giveBack])]),
			'no task of that name',
		],
		['another serial', filesOf([rollout({any_errors_fatal: true, serial: 3})]), /serial|edited/],
		['a stop rule that is gone', filesOf([rollout()]), 'edited'],
		[
			'a variable that was given with -e',
			filesOf([
				rollout({any_errors_fatal: true}, [
					drain,
					{...deploy, command: '{{ version }}'},
					check,
					giveBack,
				]),
			]),
			'version is undefined',
		],
		['another inventory', {...fatal, 'hosts.ini': '[web]\nw[1:4]\n'}, 'inventory'],
	])('%s', async (_, files, why) => {
		const parted = await replayed(incident, site, files);
		expect(parted.diverges.why).toMatch(why);
		expect(statesOf(parted)).toEqual({
			h01: 'in-service',
			h02: 'in-service',
			h03: 'failed',
			h04: 'stranded',
		});
		expect(Object.keys(parted.recap)).toEqual(Object.keys(rows));
	});
});

describe('on screen', () => {
	test('a what-if forks the real run, and undo leads back to it', async () => {
		const session = atEndOfLog(openSession(await timelineOf(incident)));
		const forked = press(session, 'w 1 "1" Enter');
		expect(gridAt(forked.timeline)).toBe('##x...');
		expect(press(forked, 'z').timeline).toBe(session.timeline);
		expect(frame(press(session, 'y'))).toContain('--limit h03,h04,h05,h06');
		expect(frame(press(session, 'x'))).not.toContain('log alone');
	});

	test('a log alone has every view, and its other keys ask for the playbook', async () => {
		const session = atEndOfLog(openSession(await timelineOf(incident, {isAlone: true})));
		for (const keys of ['1', '2', '3', '4', '5', '6', '7', 'y', 'Enter', 'g n n']) {
			expect(frame(press(session, keys))).toContain('Rollout');
		}

		expect(press(session, 'g f').message.text).toContain('playbook');
	});

	test.each([true, false])(
		'a run under way strands no one, and the screen keeps up (alone: %s)',
		async isAlone => {
			const soFar = async text =>
				timelineOf(incident.slice(0, incident.indexOf(text)), {isAlone, isLive: true});
			const session = atEndOfLog(openSession(await soFar('TASK [Health')));
			expect(gridAt(session.timeline)).toMatch(/^oo/);
			expect(frame(session)).toContain('live');
			const later = await soFar('fatal');
			expect(logGrew(session, later).position).toBe(later.steps.length);
			expect(logGrew(press(session, 'g n'), later).position).toBe(1);
		},
	);

	test('a task that waits for a host is still the latest of a run under way', async () => {
		const waiting = incident.slice(
			0,
			incident.indexOf('changed: [h02]', incident.indexOf('Deploy')),
		);
		const {steps} = await timelineOf(waiting, {isLive: true});
		expect([steps.at(-1).name, steps.at(-1).hosts.length]).toEqual(['Deploy', 1]);
	});
});

test.each([true, false])(
	'a saved replay opens as the same run, with no secret (alone: %s)',
	async isAlone => {
		const log = incident.replace(
			failure('h03'),
			failure('h03', {msg: 'bad token=hunter2', stdout: 'swordfish'}),
		);
		const {text} = scenarioText(await timelineOf(log, {isAlone}), {
			file: '/project/saved.yml',
			open: {},
		});
		expect(text).not.toMatch(/hunter2|swordfish/);
		const saved = await report(['run', 'saved.yml'], {'saved.yml': text});
		const original = await replayed(log);
		expect(saved.recap).toEqual(original.recap);
		expect(saved.hosts.h04.state).toBe('stranded');
	},
);
