import {expect, test} from 'vitest';
import {
	deploy, rollout, task, toYaml,
} from '../analysis/fixtures.js';
import {
	checked, command, drain, giveBack, ran,
} from './helpers.js';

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
const files = {'tidy.yml': toYaml([task('Prune', {tags: ['prune']})]), 'settings.yml': 'port: 80\n'};

const {slices} = await checked(plays, ['--slices'], files);
const sliceOf = (...args) => slices.find(slice => slice.args.join(' ') === args.join(' '));

test('each tag is tried both ways, and each task as the start', () => {
	const valuesOf = flag => slices.filter(({args}) => args[0] === flag).map(({args}) => args[1]);
	expect(valuesOf('--tags')).toEqual(['back', 'config', 'deploy', 'out', 'port', 'prepare', 'prune', 'report', 'settings', 'tidy']);
	expect(valuesOf('--skip-tags')).toEqual(valuesOf('--tags'));
	expect(valuesOf('--start-at-task')).toEqual(plays.tasks.map(({name}) => name));
});

test.each([
	['flag.stat.exists and upgraded is changed'],
	[['flag.stat.exists', 'upgraded is changed']],
])('an unknown in front does not excuse a variable that the slice leaves unset: %j', async when => {
	const {slices} = await checked(rollout({}, [
		task('Upgrade', {register: 'upgraded', tags: ['patch']}),
		{stat: {path: '/run/reboot-required'}, register: 'flag', tags: ['reboot']},
		task('Reboot', {when, tags: ['reboot']}),
	]), ['--slices']);
	expect(slices.find(({args}) => args.join(' ') === '--tags reboot')).toMatchObject({verdict: 'fails', why: expect.stringContaining('set by "Upgrade"')});
});

test.each([
	['--tags', 'deploy', 'fails', /release is undefined.*set by "Find the release".*completes with --tags deploy,prepare/],
	['--tags', 'port', 'fails', /port is undefined.*set by "Read the settings".*completes with --tags port,settings/],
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

test('a slice fails or strands exactly when its run does', async () => {
	const runs = await Promise.all(slices.map(async ({args}) => ran(plays, args, files)));
	const seen = runs.map(({exitCode, counts}) => exitCode > 0 ? 'fails' : (counts.stranded > 0 && 'strands'));
	expect(slices.map(({verdict}) => ['fails', 'strands'].includes(verdict) && verdict)).toEqual(seen);
});

test('slices fail the build only when --fail-on names their verdict', async () => {
	const exitCodeWith = async kinds => {
		const {exitCode} = await command('check', plays, ['--slices', '--fail-on', kinds], files);
		return exitCode;
	};

	expect([await exitCodeWith('stranded'), await exitCodeWith('stranded,strands')]).toEqual([0, 1]);
});
