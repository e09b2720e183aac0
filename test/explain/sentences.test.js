import {describe, expect, test} from 'vitest';
import {assumptionsAt} from '../../source/timeline/assumptions.js';
import {outputOf, recapLines} from '../../source/explain/playbook-output.js';
import {explainHost} from '../../source/explain/host.js';
import {describeAssumption, describePairs} from '../../source/explain/inputs.js';
import {describeOutcome, explainGoingOn, explainStop} from '../../source/explain/run-outcome.js';
import {whatRecapHides} from '../../source/check/recap.js';
import {describeMoment} from '../../source/explain/step.js';
import {hostHistory} from '../../source/explain/host-history.js';
import {
	check,
	deploy,
	drain,
	giveBack,
	hostOf,
	open,
	play,
	rollout,
	task,
} from '../helpers/fixtures.js';

const failCheck = ['--fail', 'h03@Health check'];
const why = (timeline, name, position = Infinity) =>
	explainHost(timeline.at(position), hostOf(timeline, name));

describe('a fatal failure', async () => {
	const timeline = await open(
		[rollout({any_errors_fatal: true}), play({name: 'Re-enable monitoring'}, [task('Announce')])],
		failCheck,
	);

	test('step by step', () => {
		expect([0, 1, 2, 4, 7].map(position => describeMoment(timeline.at(position)))).toEqual([
			'Nothing has run yet. "Rollout" takes 6 hosts in 3 batches of 2.',
			'"Drain from the load balancer" took h01 and h02 out of service.',
			'"Deploy" changed h01 and h02.',
			'"Return to service" put h01 and h02 back in service.',
			'h03 failed "Health check" (injected). any_errors_fatal (site.yml:5) stops the whole playbook. h04 is stranded.',
		]);
	});

	test('host by host', () => {
		expect(['h01', 'h03', 'h04', 'h05'].map(name => why(timeline, name))).toEqual([
			'h01 is in service, and got the whole rollout.',
			'h03 failed "Health check" (injected). It is out of service.',
			'h04 is stranded. It passed "Health check", but h03 failed it, and any_errors_fatal (site.yml:5) stops the whole playbook, so "Return to service" never runs.',
			'h05 was never reached. Before its turn, any_errors_fatal (site.yml:5) stops the whole playbook.',
		]);
	});

	test('is not given away before it fires', () => {
		expect([why(timeline, 'h04', 6), why(timeline, 'h05', 6)]).toEqual([
			'h04 is drained: it is out of service, and its return is still ahead.',
			'h05 is pending: it is in batch 3 of 3.',
		]);
	});

	test("as one host's story", () => {
		expect(
			hostHistory(timeline.at(Infinity), hostOf(timeline, 'h04')).map(
				({position, text}) => `${position} ${text}`,
			),
		).toEqual([
			'5 "Rollout" starts batch 2 of 3.',
			'5 "Drain from the load balancer" took h04 out of service.',
			'6 "Deploy" changed h04.',
			'7 "Health check" changed h04.',
			'7 h03 failed "Health check" (injected).',
			'7 any_errors_fatal (site.yml:5) stops the whole playbook.',
			'7 h04 is stranded.',
		]);
	});

	test('at the end', () => {
		expect(describeOutcome(timeline)).toBe(
			'The run stopped in batch 2 of 3 of "Rollout" with exit code 2: 1 failed, 1 stranded, 2 in service, 2 pending.',
		);
		expect(whatRecapHides(timeline).map(({kind}) => kind)).toEqual([
			'stranded',
			'left-out',
			'unreached',
			'play-not-started',
		]);
	});

	test('as ansible-playbook prints it', () => {
		const printed = index =>
			outputOf(timeline, timeline.steps[index], {width: 40}).map(({text}) => text);
		expect(printed(4)).toEqual([
			'',
			'PLAY [Rollout] *************************',
			'',
			'TASK [Drain from the load balancer] ****',
			'changed: [h03 -> lb1]',
			'changed: [h04 -> lb1]',
		]);
		expect(printed(6)[2]).toMatch(/^fatal: \[h03]: FAILED! => {"changed": false/);
		expect(recapLines(timeline.at(2).recap())[2].text).toBe(
			'h01                        : ok=2    changed=2    unreachable=0    failed=0    skipped=0    rescued=0    ignored=0',
		);
	});
});

test('a budget shows its sum, on both sides of the limit', async () => {
	const [within, over] = await Promise.all(
		[50, 49].map(limit => open(rollout({max_fail_percentage: limit}), failCheck)),
	);
	expect(explainGoingOn(within.at(Infinity))).toEqual([
		'1 of 2 failed = 50%, not more than 50, so max_fail_percentage (site.yml:5) lets the run go on.',
	]);
	expect(explainStop(within)).toBeUndefined();
	expect(explainStop(over)).toBe(
		'h03 failed "Health check" (injected). max_fail_percentage (site.yml:5) stops the whole playbook (1 of 2 failed = 50%, more than 49).',
	);
});

test('a sum keeps the decimals that tell it from its limit', async () => {
	const timeline = await open(rollout({serial: 3, max_fail_percentage: 33.3}), failCheck);
	expect(explainStop(timeline)).toContain('1 of 3 failed = 33.33%, more than 33.3');
});

test.each([
	[
		'no budget',
		rollout(),
		failCheck,
		'with no max_fail_percentage, only the loss of a whole batch stops it (1 of 2 failed)',
	],
	[
		'an unreachable host under any_errors_fatal',
		rollout({any_errors_fatal: true}),
		['--unreachable', 'h03'],
		'(2 counted as failed + 1 unreachable = 3, not 2)',
	],
	[
		'an unreachable host under a budget',
		rollout({max_fail_percentage: 0}),
		['--unreachable', 'h03'],
		'does not count unreachable hosts',
	],
	[
		'an always at the end',
		rollout({max_fail_percentage: 0}, [drain, {block: [check], always: [giveBack]}]),
		failCheck,
		'never counts a host that failed with an always',
	],
	[
		'the free strategy',
		rollout({max_fail_percentage: 0, strategy: 'free'}),
		failCheck,
		'The free strategy ignores max_fail_percentage (site.yml:5)',
	],
	[
		'a verb asked of one host',
		rollout({}, [{meta: 'end_play', when: 'inventory_hostname == "h02"'}, deploy]),
		[],
		'Ansible asks no other host',
	],
])('a run that goes on says why: %s', async (_, plays, flags, words) => {
	const timeline = await open(plays, flags);
	expect(explainGoingOn(timeline.at(Infinity)).join(' ')).toContain(words);
});

test.each([
	[
		rollout(),
		['--meta', 'end_batch:h03@Deploy'],
		'The injected end_batch ends its batch, so "Return to service" never runs.',
	],
	[
		rollout(),
		['--interrupt', 'h03@Deploy'],
		'Ctrl+C stops Ansible at once, with no rescue, always or handler, so "Return to service" never runs.',
	],
	[
		rollout({}, [drain, {...giveBack, when: false}]),
		[],
		'"Return to service" skipped it: its condition (site.yml:12) is false.',
	],
	[
		rollout({}, [drain, {...giveBack, tags: 'last'}]),
		['--skip-tags', 'last'],
		'"Drain from the load balancer" took it out, and this run does not include "Return to service" after it.',
	],
	[
		rollout({}, [drain, deploy]),
		[],
		'"Drain from the load balancer" took it out, and no step after it puts it back.',
	],
	[
		rollout({}, [drain, {...giveBack, ignore_errors: true}]),
		['--fail', 'h04@Return to service'],
		'It failed "Return to service" (injected), and the run went on without trying again.',
	],
])('a stranded host is told why (%#)', async (plays, flags, reason) => {
	expect(why(await open(plays, flags), 'h04')).toBe(`h04 is stranded. ${reason}`);
});

test('a host is not blamed for its delegate', async () => {
	const timeline = await open(rollout(), ['--unreachable', 'lb1@Return to service']);
	expect(why(timeline, 'h01')).toBe(
		'h01 is marked unreachable, though it was its delegate lb1 that "Return to service" could not reach. It is out of service.',
	);
});

test('an assumption names its line, what was assumed and what is unknown', async () => {
	const timeline = await open(
		rollout({}, [
			task('Probe', {register: 'probe'}),
			task('Mend', {when: 'probe.stdout == "due"'}),
		]),
	);
	expect(assumptionsAt(timeline.at(Infinity)).map(group => describeAssumption(group))).toEqual([
		'site.yml:11: when "probe.stdout == "due"" is taken as true, since only a real run can tell probe.stdout.',
	]);
	expect(describePairs(timeline)).toMatch(/^No drain or return step was recognised/);
});

test('no sentence shows a no_log value or a control code', async () => {
	const tasks = [
		task('Log in', {command: 'login {{ token }}', no_log: true}),
		{name: 'Tell \u001B[31m', fail: {msg: 'bad {{ token }}'}},
	];
	const timeline = await open(rollout({vars: {token: 'hunter2'}}, tasks));
	const end = timeline.at(Infinity);
	const host = hostOf(timeline, 'h01');
	const all = [
		describeMoment(end),
		explainHost(end, host),
		explainStop(timeline),
		...[...hostHistory(end, host), ...outputOf(timeline, end.step)].map(({text}) => text),
	].join(' ');
	expect(all).toContain('bad ********');
	expect(all).not.toContain('hunter2');
	expect(all).not.toContain('\u001B');
});
