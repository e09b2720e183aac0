import {describe, expect, test} from 'vitest';
import {check, deploy, play, task} from '../helpers/fixtures.js';
import {run, tasksOf} from './run.js';

async function secondsOf(keywords, tasks, ...flags) {
	const {seconds} = await run(play(keywords, tasks), flags);
	return seconds;
}

describe.each(['linear', 'free', 'host_pinned'])(
	'under %s, six hosts take a second each',
	strategy => {
		test.each([
			['in two waves of five forks', {}, [], 2],
			['in one wave of six', {}, ['--forks', '6'], 1],
			['in three waves under a throttle of two', {throttle: 2}, [], 3],
			['and a throttle adds no forks', {throttle: 6}, ['--forks', '1'], 6],
			['and a slow one holds only its own fork', {}, ['--forks', '2', '--slow', 'h01@Deploy=4'], 5],
		])('%s', async (_, keywords, flags, seconds) => {
			expect(await secondsOf({strategy}, [{...deploy, ...keywords}], ...flags)).toBe(seconds);
		});
	},
);

test('linear waits for the slowest host of each task, and free does not', async () => {
	const flags = ['--forks', '6', '--slow', 'h01@Deploy=30', '--slow', 'h02@Health check=30'];
	expect(await secondsOf({}, [deploy, check], ...flags)).toBe(60);
	expect(await secondsOf({strategy: 'free'}, [deploy, check], ...flags)).toBe(31);
});

test.each([
	['free gives each host its first task before any its second', 'free', 'h01 h02 h03 h01 h02 h03'],
	[
		'host_pinned takes a host through the play before the next',
		'host_pinned',
		'h01 h01 h02 h02 h03 h03',
	],
	['debug goes as linear does', 'debug', 'h01 h02 h03 h01 h02 h03'],
])('with one fork, %s', async (_, strategy, order) => {
	const report = await run(play({strategy}, [deploy, check]), [
		'--forks',
		'1',
		'--limit',
		'h01,h02,h03',
	]);
	expect(
		tasksOf(report)
			.flatMap(({results}) => Object.keys(results))
			.join(' '),
	).toBe(order);
});

test.each([
	[
		'a skipped task takes no time, however slow',
		{...deploy, when: false},
		['--slow', 'h01@Deploy=30'],
		0,
	],
	['a pause takes its time once', {pause: {minutes: 2}}, [], 120],
	['each retry takes its delay', task('Wait', {until: false, retries: 2, delay: 10}), [], 23],
])('%s', async (_, step, flags, seconds) => {
	expect(await secondsOf({}, [step], '--forks', '6', ...flags)).toBe(seconds);
});

test('forks come from ansible.cfg, unless the flag is given', async () => {
	const files = {'ansible.cfg': '[defaults]\nforks = 2\n'};
	expect(await run(play({}, [deploy]), [], files)).toMatchObject({seconds: 3});
	expect(await run(play({}, [deploy]), ['-f', '3'], files)).toMatchObject({seconds: 2});
});
