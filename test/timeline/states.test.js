import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {assumptionsAt} from '../../source/timeline/assumptions.js';
import {compareRuns} from '../../source/explain/comparison.js';
import {parseFault} from '../../source/setup/fault-flags.js';
import {faultStatuses} from '../../source/timeline/fault-status.js';
import {explainHost} from '../../source/explain/host.js';
import {describeMoment} from '../../source/explain/step.js';
import {hostHistory} from '../../source/explain/host-history.js';
import {hostStates} from '../../source/timeline/host-states.js';
import {budgetAt} from '../../source/timeline/step-counts.js';
import {openTimeline} from '../../source/timeline/timeline.js';
import {
	check,
	deploy,
	drain,
	film,
	giveBack,
	gridAt,
	hostOf,
	open,
	play,
	rollout,
	task,
	toYaml,
} from '../helpers/fixtures.js';

const failCheck = ['--fail', 'h03@Health check'];
const fatal = {any_errors_fatal: true};

describe('a host turns stranded at the step that takes its way back away', () => {
	test('under any_errors_fatal', async () => {
		const timeline = await open(rollout(fatal), failCheck);
		expect(film(timeline)).toEqual([
			'......',
			'oo....',
			'oo....',
			'oo....',
			'##....',
			'##oo..',
			'##oo..',
			'##x!..',
		]);
		expect(timeline.capacity()).toEqual([6, 4, 4, 4, 6, 4, 4, 4]);
	});

	test('at end_host, while the run goes on', async () => {
		const timeline = await open(rollout(), ['--meta', 'end_host:h01@Health check']);
		expect(film(timeline).slice(2, 6)).toEqual(['oo....', '!o....', '!o....', '!#....']);
		expect(timeline.ending.exitCode).toBe(0);
	});

	test('when its return step is skipped', async () => {
		const timeline = await open(
			rollout({}, [drain, deploy, {...giveBack, when: 'inventory_hostname != "h02"'}, check]),
		);
		expect(film(timeline).slice(2, 4)).toEqual(['oo....', '#!....']);
	});

	test('at the drain, when tags leave out the return', async () => {
		const timeline = await open(rollout({}, [drain, deploy, {...giveBack, tags: 'finish'}]), [
			'--skip-tags',
			'finish',
		]);
		expect(gridAt(timeline, 1)).toBe('!!....');
	});

	test('at the stop, not at end_host, when a later play would have returned it', async () => {
		const timeline = await open(
			[rollout(fatal, [drain, deploy]), play({name: 'Finish'}, [giveBack])],
			['--meta', 'end_host:h01@Deploy', '--fail', 'h03@Deploy'],
		);
		expect(film(timeline).slice(-2)).toEqual(['oooo..', '!!x!..']);
	});

	test('when a rescue jumps over the return', async () => {
		const timeline = await open(
			rollout({}, [{block: [drain, check, giveBack], rescue: [task('Roll back')]}]),
			['--fail', 'h01@Health check'],
		);
		expect(film(timeline).slice(1, 3)).toEqual(['oo....', '!o....']);
	});

	test('never, when an always returns it', async () => {
		const timeline = await open(
			rollout(fatal, [drain, {block: [check], always: [giveBack]}]),
			failCheck,
		);
		expect(film(timeline).join('')).not.toContain('!');
		expect(timeline.at(Infinity).gauge).toMatchObject({total: 6, serving: 5, failedServing: 1});
	});

	test('never, when the return is in a file that a template names', async () => {
		const timeline = await open(
			rollout({vars: {part: 'back'}}, [drain, {include_tasks: '{{ part }}.yml'}]),
			[],
			{'back.yml': toYaml([giveBack])},
		);
		expect(film(timeline).join('')).not.toContain('!');
		expect(gridAt(timeline)).toBe('######');
	});
});

test('clear_host_errors readmits a host, which has still missed part of the rollout', async () => {
	const tasks = [drain, deploy, {meta: 'clear_host_errors'}, check, giveBack];
	const timeline = await open(rollout({}, tasks), [
		'--unreachable',
		'h02@Deploy',
		'--reachable',
		'h02@Health check',
	]);
	expect(film(timeline).slice(2, 4)).toEqual(['o?....', 'oo....']);
	expect(gridAt(timeline)).toBe('######');
	expect(timeline.fleet.slice(0, 2).map(host => timeline.at(Infinity).progressOf(host))).toEqual([
		'complete',
		'partial',
	]);
});

test('progress tells how much of the rollout each host got', async () => {
	const timeline = await open(rollout(fatal), failCheck);
	expect(timeline.fleet.map(host => timeline.at(Infinity).progressOf(host))).toEqual([
		'complete',
		'complete',
		'partial',
		'partial',
		'untouched',
		'untouched',
	]);
});

test('the gauge leaves out a host that is down before Ansible notices', async () => {
	const timeline = await open(rollout(), ['--unreachable', 'h06']);
	expect([gridAt(timeline, 0), timeline.at(0).gauge.serving]).toEqual(['......', 5]);
});

test('only a rollout play reaches a host, and delegates are listed apart', async () => {
	const timeline = await open([play({name: 'Prepare', hosts: 'all'}, [task('Stage')]), rollout()]);
	expect(gridAt(timeline, 1)).toBe('......');
	expect(timeline.others.map(({name}) => name)).toEqual(['lb1']);
	expect(timeline.at(0).rollout.batches).toHaveLength(3);
});

test('the fleet includes hosts that group_by hands to a rollout play', async () => {
	const sort = {group_by: {key: 'old'}, when: 'inventory_hostname < "h04"'};
	const timeline = await open([play({name: 'Sort'}, [sort]), rollout({hosts: 'old'})]);
	expect([gridAt(timeline, 0), gridAt(timeline)]).toEqual(['...', '###']);
});

test('the failure budget follows the batch', async () => {
	const timeline = await open(rollout({max_fail_percentage: 50}), ['--fail', 'h01@Deploy']);
	expect([1, 2, 4, 5].map(position => budgetAt(timeline.at(position)).failed)).toEqual([
		0, 1, 1, 0,
	]);
	expect(budgetAt(timeline.at(2))).toMatchObject({size: 2, allowed: 1, exceeded: false});
});

test('a fault is armed until it fires, or until the run ends without it', async () => {
	const timeline = await open(rollout(fatal), [...failCheck, '--fail', 'h06@Deploy']);
	const statusesAt = position => faultStatuses(timeline.at(position)).map(({status}) => status);
	expect([statusesAt(6), statusesAt(7)]).toEqual([
		['armed', 'armed'],
		['fired', 'never-fired'],
	]);
});

test('assumptions are grouped by their place, and gather hosts as the run goes', async () => {
	const timeline = await open(
		rollout({}, [
			task('Probe', {register: 'probe'}),
			task('Mend', {when: '"bad" in probe.stdout'}),
		]),
	);
	expect(
		[1, 2, 6].map(position => assumptionsAt(timeline.at(position)).map(({hosts}) => hosts.length)),
	).toEqual([[], [2], [6]]);
});

test('it simulates no further than it is asked, and work does the rest', async () => {
	const timeline = await open(rollout(fatal));
	timeline.at(2);
	expect(timeline.steps.length).toBeLessThan(5);
	expect([timeline.nextBatch(2), timeline.previousBatch(6), timeline.previousBatch(4)]).toEqual([
		4, 4, 0,
	]);
	expect(timeline.work(60_000)).toBe(false);
	expect(timeline.steps).toHaveLength(12);
});

test('a comparison marks what a setting changes', async () => {
	const before = await open(rollout(fatal), failCheck);
	const {rows, changed} = compareRuns(
		before,
		before.withSetup({...before.setup, options: {set: {any_errors_fatal: false}}}),
	);
	expect(rows.find(({label}) => label === 'batches run')).toMatchObject({
		before: '2 of 3',
		after: '3 of 3',
		differs: true,
	});
	expect(rows.find(({label}) => label === 'exit code').differs).toBe(false);
	expect(changed.map(({host, before, after}) => `${host.name} ${before} ${after}`)).toEqual([
		'h04 stranded in-service',
		'h05 pending in-service',
		'h06 pending in-service',
	]);
});

test('changing the faults midway gives the timeline that they give from the start', async () => {
	const tasks = [drain, {block: [deploy], rescue: [task('Roll back')]}, check, giveBack];
	const after = play({name: 'After'}, [task('Announce'), {meta: 'clear_host_errors'}]);
	const bases = await Promise.all(
		[{}, fatal, {max_fail_percentage: 0}, {strategy: 'free'}].map(keywords =>
			open([rollout(keywords, tasks), after]),
		),
	);
	const kinds = [
		['fail', ''],
		['unreachable', ''],
		['reachable', ''],
		['interrupt', ''],
		...['end_host', 'end_batch', 'end_play', 'clear_host_errors'].map(verb => ['meta', `${verb}:`]),
	];
	const fault = fc
		.tuple(
			fc.constantFrom(...kinds),
			fc.constantFrom('h01', 'h03', 'h04', 'h06'),
			fc.constantFrom(drain.name, 'Deploy', 'Roll back', 'Health check', giveBack.name, 'Announce'),
		)
		.map(([[kind, verb], host, name]) => parseFault(kind, `${verb}${host}@${name}`));
	const picture = timeline =>
		film(timeline).map((grid, position) => {
			const moment = timeline.at(position);
			expect(hostStates.map(state => moment.counts[state])).toEqual(
				hostStates.map(
					state => timeline.fleet.filter(host => moment.stateOf(host) === state).length,
				),
			);
			return [
				grid,
				moment.gauge,
				describeMoment(moment),
				timeline.fleet.map(host => explainHost(moment, host)),
				faultStatuses(moment).map(({status}) => status),
			];
		});

	fc.assert(
		fc.property(
			fc.constantFrom(...bases),
			fc.array(fault, {maxLength: 2}),
			fault,
			fc.nat(16),
			(base, faults, extra, position) => {
				const first = base.withFaults(faults);
				first.at(position);
				const second = first.withFaults([...faults, extra]);
				expect(picture(second)).toEqual(picture(openTimeline(second.setup, base.project)));
				expect(gridAt(second)).not.toContain('o');
				expect(
					JSON.stringify([
						picture(second),
						hostHistory(second.at(Infinity), hostOf(second, 'h03')),
					]),
				).not.toContain('undefined');
			},
		),
		{seed: 1, numRuns: 120},
	);
});
