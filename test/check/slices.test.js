import {expect, test} from 'vitest';
import {deploy, rollout, task, toYaml} from '../helpers/fixtures.js';
import {checked, command, drain, giveBack, ran} from './helpers.js';

const plays = rollout({gather_facts: true, handlers: [task('Restart')]}, [
	{name: 'Find the release', set_fact: {release: '2.0'}, tags: ['prepare']},
	{name: 'Read the settings', include_vars: 'settings.yml', tags: ['settings']},
	{...drain, tags: ['out']},
	{...deploy, command: 'install {{ release }}', tags: ['deploy']},
	task('Open the port', {command: 'open {{ port }}', tags: ['port']}),
	task('Configure', {notify: 'Restart', tags: ['config']}),
	{name: 'Tidy up', include_tasks: 'tidy.yml', tags: ['tidy']},
	{...giveBack, tags: ['back']},
	task('Report', {command: 'report {{ ansible_distribution }}', tags: ['report']}),
]);
const files = {
	'tidy.yml': toYaml([task('Prune', {tags: ['prune']})]),
	'settings.yml': 'port: 80\n',
};

const {slices} = await checked(plays, ['--slices'], files);
const sliceOf = (...args) => slices.find(slice => slice.args.join(' ') === args.join(' '));

test('each tag is tried both ways, and each task as the start', () => {
	const valuesOf = flag => slices.filter(({args}) => args[0] === flag).map(({args}) => args[1]);
	expect(valuesOf('--tags')).toEqual([
		'back',
		'config',
		'deploy',
		'out',
		'port',
		'prepare',
		'prune',
		'report',
		'settings',
		'tidy',
	]);
	expect(valuesOf('--skip-tags')).toEqual(valuesOf('--tags'));
	expect(valuesOf('--start-at-task')).toEqual(plays.tasks.map(({name}) => name));
});

test.each([
	['flag.stat.exists and upgraded is changed'],
	[['flag.stat.exists', 'upgraded is changed']],
])('an unknown in front does not excuse a variable that the slice leaves unset: %j', async when => {
	const {slices} = await checked(
		rollout({}, [
			task('Upgrade', {register: 'upgraded', tags: ['patch']}),
			{stat: {path: '/run/reboot-required'}, register: 'flag', tags: ['reboot']},
			task('Reboot', {when, tags: ['reboot']}),
		]),
		['--slices'],
	);
	expect(slices.find(({args}) => args.join(' ') === '--tags reboot')).toMatchObject({
		verdict: 'fails',
		why: expect.stringContaining('set by "Upgrade"'),
	});
});

test.each([
	[
		'--tags',
		'deploy',
		'fails',
		/release is undefined.*set by "Find the release".*completes with --tags deploy,prepare/,
	],
	[
		'--tags',
		'port',
		'fails',
		/port is undefined.*set by "Read the settings".*completes with --tags port,settings/,
	],
	['--skip-tags', 'prepare', 'fails', /release is undefined.*leaves h01 and h02 out of service/],
	['--start-at-task', 'Deploy', 'fails', /release is undefined.*"Find the release"/],
	['--tags', 'out', 'strands', /h01 is stranded.*completes with --tags out,back/],
	['--skip-tags', 'back', 'strands', /does not include "Return to service"/],
	['--tags', 'tidy', 'empty', /on the include "Tidy up"/],
	['--tags', 'prune', 'empty', /inside the include "Tidy up"/],
	['--skip-tags', 'config', 'incomplete', /"Restart" does not run.*"Configure"/],
	['--start-at-task', 'Tidy up', 'incomplete', /"Restart" does not run/],
	['--tags', 'config', 'completes', /./],
	['--tags', 'report', 'completes', /./],
	['--skip-tags', 'tidy', 'completes', /./],
	['--start-at-task', 'Find the release', 'completes', /./],
])('%s %s: %s', (flag, value, verdict, why) => {
	expect(sliceOf(flag, value)).toMatchObject({verdict, why: expect.stringMatching(why)});
});

async function whyOf(plays, cut) {
	const {slices} = await checked(plays, ['--slices'], files);
	return slices.find(({args}) => args.join(' ') === cut).why;
}

test('a tag in a play that loses its group is told so', async () => {
	const sorting = rollout({}, [
		{name: 'Sort the hosts', group_by: {key: 'ring_{{ 1 + 1 }}'}},
		{name: 'Sort by role', group_by: {key: 'role_web'}},
	]);
	const why = await whyOf(
		[sorting, rollout({hosts: 'ring_2'}, [task('Configure', {tags: ['config']})])],
		'--tags config',
	);
	expect(why).toMatch(/"ring_2" has no hosts.*skips "Sort the hosts".*always/);
});

test('an include that its condition skips is not blamed for its tags', async () => {
	const why = await whyOf(
		rollout({}, [
			{
				name: 'Tidy up',
				include_tasks: {file: 'tidy.yml', apply: {tags: ['tidy']}},
				when: false,
				tags: ['tidy'],
			},
		]),
		'--tags tidy',
	);
	expect(why).toMatch(/"Tidy up".*is skipped/);
	expect(why).not.toContain('apply');
});

test('a verdict that rests on an assumption names it', async () => {
	const plays = rollout({}, [
		task('Look', {register: 'seen'}),
		{...drain, when: 'seen.stdout == "up"'},
		{...giveBack, tags: ['back']},
	]);
	expect(await whyOf(plays, '--skip-tags back')).toMatch(
		/is stranded.*rests on an assumption.*seen\.stdout/,
	);
	expect(sliceOf('--skip-tags', 'back').why).not.toContain('assumption');
});

test('a slice fails or strands exactly when its run does', async () => {
	const runs = await Promise.all(slices.map(async ({args}) => ran(plays, args, files)));
	const seen = runs.map(({exitCode, counts}) =>
		exitCode > 0 ? 'fails' : counts.stranded > 0 && 'strands',
	);
	expect(slices.map(({verdict}) => ['fails', 'strands'].includes(verdict) && verdict)).toEqual(
		seen,
	);
});

test('slices fail the build only when --fail-on names their verdict', async () => {
	const exitCodeWith = async kinds => {
		const {exitCode} = await command('check', plays, ['--slices', '--fail-on', kinds], files);
		return exitCode;
	};

	expect([await exitCodeWith('stranded'), await exitCodeWith('stranded,strands')]).toEqual([0, 1]);
});
