import {describe, expect, test} from 'vitest';
import {defaultArguments, displayOf, fatalRollout, frame, open, press} from '../helpers/screen.js';

const withFlags = async (...flags) =>
	open({files: fatalRollout, args: [...defaultArguments, ...flags]});
const withBudget = async (limit, ...flags) =>
	withFlags('--set', 'any_errors_fatal=false', '--set', `max_fail_percentage=${limit}`, ...flags);
const start = await withFlags();
const wide = displayOf('120x40');
const shown = (session, keys, display = wide) => frame(press(session, keys, display), display);

/** A frame's text as it reads across the ends of its lines. */
const prose = text =>
	text
		.split('\n')
		.map(line => line.split('││')[0])
		.join(' ')
		.replaceAll(/[│ ]+/g, ' ');

describe('why', () => {
	test("Enter tells a host's story, and points at the line that decided it", () => {
		const text = shown(start, 'n f G l Enter');
		expect(prose(text)).toMatch(
			/The story of h02.*took h02 out of service.*any_errors_fatal \(site\.yml:5\) stops/,
		);
		expect(text).toMatch(/What decided it.*► +5 +any_errors_fatal: true/s);
	});

	test.each([
		[49, /Why it stopped.*1 of 2 failed = 50%, more than 49/],
		[50, /Why it went on.*1 of 2 failed = 50%, not more than 50/],
	])('y gives the arithmetic of a budget of %i', async (limit, sentence) => {
		expect(prose(shown(await withBudget(limit), 'n f G y'))).toMatch(sentence);
	});

	test('the source follows the task', () => {
		expect(shown(start, '2 n n')).toMatch(/► +10 +- name: Deploy/);
		expect(shown(start, '2 n n n')).toMatch(/► +12 +- name: Health check/);
	});

	test('a failed host that still serves says so on its tile', () => {
		expect(shown(start, 'f n')).toContain('failed, still serving');
	});
});

describe('the timeline', () => {
	const allAtOnce = ['--set', 'serial=', '--slow', 'h01@Deploy=3'];

	/** The column of a task's bar in each lane. */
	async function columnsOf(task, ...flags) {
		const lanes = shown(await withFlags(...allAtOnce, ...flags), 'G 3', displayOf('200x40'))
			.split('\n')
			.filter(line => /^│.{5}h0\d/.test(line));
		return lanes.map(lane => lane.indexOf(task));
	}

	const starts = columns => new Set(columns).size;

	test('shows that linear waits for a slow host, and free does not', async () => {
		expect(starts(await columnsOf('Health', '-f', '6'))).toBe(1);
		const [slow, ...others] = await columnsOf('Health', '-f', '6', '--set', 'strategy=free');
		expect(starts(others)).toBe(1);
		expect(slow).toBeGreaterThan(others[0]);
	});

	test('shows forks and throttle as waves', async () => {
		expect(starts(await columnsOf('Health', '-f', '3'))).toBe(2);
		expect(starts(await columnsOf('Health', '-f', '6', '--set', 'throttle=2'))).toBe(3);
	});

	test("zooms in until tasks have their names, and leaves the grid's zoom alone", () => {
		const display = displayOf('80x30');
		expect(shown(start, 'b n 3', display)).not.toContain('Deploy');
		expect(shown(start, 'b n 3 > >', display)).toMatch(/h03 .*Drain .*Deploy/);
		expect(press(start, '3 > > > >', display)).toMatchObject({
			zoom: 0,
			message: {text: 'The timeline is at its closest.'},
		});
	});
});

describe('the capacity chart', () => {
	test('has the lowest point on its axis, and a line at the position', () => {
		const markAt = keys =>
			shown(start, `${keys} 4`)
				.split('\n')
				.find(line => line.includes('6 ┤'))
				.indexOf('┊');
		expect(shown(start, '4')).toMatch(/lowest 4 of 6.*6 ┤.*4 ┤.*0 ┤.*batch 1 +batch 2 +batch 3/s);
		expect(markAt('n')).toBeGreaterThan(0);
		expect(markAt('b n')).toBeGreaterThan(markAt('n'));
	});

	test('says why it ends early', () => {
		expect(shown(start, 'n f')).toContain('a fault lies ahead');
		expect(shown(start, 'n f G')).toMatch(/█ +stopped/);
	});

	test('draws an outage', async () => {
		expect(shown(await withFlags('--set', 'serial='), '4')).toMatch(/0 ┤█+░+█/);
	});
});

describe('the budget meter', () => {
	test('fills as hosts fail', async () => {
		const session = await withBudget(50, '--set', 'serial=6');
		expect(shown(session, 'n')).toMatch(/budget □□□ 0 failed, 3 allowed/);
		expect(shown(session, 'n f n')).toMatch(/budget ■□□ 1 failed, 3 allowed \(50% of 6\)/);
	});

	test('is left out once any_errors_fatal has failed the whole batch', async () => {
		expect(shown(await withFlags('--set', 'max_fail_percentage=50'), 'n f n')).not.toContain(
			'budget',
		);
	});

	test('has room at 80x24 beside the counts of 10,000 hosts', async () => {
		const session = await open({
			folder: 'bench/fleet',
			args: ['site.yml', '-i', 'hosts-10000.ini'],
		});
		expect(shown(session, 'b b b n n n n', displayOf('80x24'))).toMatch(
			/drained 1,000.*budget .*100 used/s,
		);
	});
});

test('a guard that is off is named until it is on again', async () => {
	const session = await open({folder: 'scenarios/demo'});
	expect(
		['', 'n', 'G'].map(keys => shown(session, keys).includes('alerts off on 12 hosts')),
	).toEqual([false, true, false]);
});

test('the output is what ansible-playbook prints, up to the position', () => {
	expect(shown(start, 'n 5')).toMatch(
		/PLAY \[Rollout] \*+.*TASK \[Drain from the load balancer] \*+.*changed: \[h01 -> lb1]/s,
	);
	expect(shown(start, 'n 5')).not.toContain('TASK [Deploy]');
	expect(shown(start, 'n f G 5')).toMatch(/fatal: \[h01]: FAILED!.*PLAY RECAP/s);
});

test('a slow task shows its time, and a start time gives the time of day', async () => {
	expect(shown(await withFlags('--slow', 'h01@Deploy=90'), 'n')).toMatch(/Deploy +takes 1:30/);
	expect(shown(await withFlags('--clock', '2026-03-01T23:59:59Z'), 'n n')).toContain(
		'task 2 of 4 · 00:00:01',
	);
});

test('a run that Ansible dies in ends with the error, and no recap', async () => {
	const session = await open({
		files: {...fatalRollout, 'site.yml': '- {hosts: web, tasks: [{command: a, notify: Missing}]}'},
	});
	expect(shown(session, 'G 5')).toMatch(/\[ERROR]: .*Missing/);
	expect(shown(session, 'G 5')).not.toContain('PLAY RECAP');
	expect(shown(session, 'G')).toMatch(/Recap so far .* never printed/);
});

test('a playbook that matches no host says so where the grid would be', async () => {
	expect(
		shown(
			await open({files: {...fatalRollout, 'site.yml': '- {hosts: nobody, tasks: [ping: ]}'}}),
			'',
		),
	).toContain('No play matches a host.');
});

test('a tile that is marked and selected shows both', async () => {
	expect(shown(await open({folder: 'scenarios/demo'}), 'v l v', displayOf('80x24'))).toMatch(
		/· web01 old █\[· web02].*\n.*★.*★/,
	);
});
