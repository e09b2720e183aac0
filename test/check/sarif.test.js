import {symlinkSync} from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import Ajv from 'ajv';
import {expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {temporaryProject} from '../helpers/cli.js';
import {check, deploy, filesOf, rollout, toYaml} from '../helpers/fixtures.js';
import {command, drain, giveBack} from './helpers.js';

const schema = createRequire(import.meta.url)(
	'@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json',
);
const validate = new Ajv({schemaId: 'auto', format: 'full', validateSchema: false}).compile(schema);

const steps = [drain, deploy, check, giveBack];
const fatal = rollout({any_errors_fatal: true}, steps);

const filled = {text: expect.stringMatching(/\S/)};
const number = expect.any(Number);

/** Holds a log to the schema, and to what GitHub requires beyond it. */
function runIn({stdout}) {
	const log = JSON.parse(stdout);
	validate(log);
	expect(validate.errors).toBeNull();
	const [run] = log.runs;
	for (const rule of run.tool.driver.rules) {
		expect(rule).toMatchObject({shortDescription: filled, fullDescription: filled, help: filled});
	}

	const region = {startLine: number, startColumn: number, endLine: number, endColumn: number};
	for (const result of run.results) {
		expect(result).toMatchObject({message: filled, locations: [{physicalLocation: {region}}]});
		expect(run.tool.driver.rules.map(({id}) => id)).toContain(result.ruleId);
	}

	expect(new Set(hashesIn(run).filter(Boolean)).size).toBe(run.results.length);
	return run;
}

const runOf = async (plays, flags = [], files = {}) =>
	runIn(await command('check', plays, ['--sarif', ...flags], files));

const hashesIn = ({results}) =>
	results.map(({partialFingerprints}) => partialFingerprints.primaryLocationLineHash);

const alertsIn = ({results}) =>
	results.map(
		({ruleId, level, locations: [{physicalLocation: place}]}) =>
			`${ruleId} ${level} ${place.artifactLocation.uri}:${place.region.startLine}`,
	);

test('the schema can refuse', () => {
	expect(validate({version: '2.1.0', runs: [{tool: {}}]})).toBe(false);
});

test('each finding and unsound slice has its rule, line and level', async () => {
	const plays = rollout({any_errors_fatal: true}, [
		{import_tasks: 'take out.yml', tags: ['out']},
		deploy,
		giveBack,
	]);
	const run = await runOf(plays, ['--slices', '--fail-on', 'stranded'], {
		'take out.yml': toYaml([drain]),
	});
	expect(alertsIn(run)).toEqual(
		expect.arrayContaining([
			'stranded error site.yml:5',
			'runaway warning site.yml:5',
			'slice-strands note take%20out.yml:1',
		]),
	);
});

test('paths start at the root of the checkout, and follow symbolic links', async () => {
	const {'site.yml': site, 'hosts.ini': hosts} = filesOf(fatal);
	const root = temporaryProject({'.git/HEAD': '', 'plays/site.yml': site, 'ops/hosts.ini': hosts});
	symlinkSync('../plays/site.yml', path.join(root, 'ops/site.yml'));
	const args = ['check', 'site.yml', '-i', 'hosts.ini', '--sarif'];
	const run = runIn(await capture(args, {folder: path.join(root, 'ops')}));
	expect(alertsIn(run)).toContain('stranded error plays/site.yml:5');
});

test('an alert keeps its fingerprint when its line moves', async () => {
	const moved = {'site.yml': `# A new first line\n${filesOf(fatal)['site.yml']}`};
	const [before, after] = await Promise.all([runOf(fatal), runOf(fatal, [], moved)]);
	expect(alertsIn(after)).toContain('stranded error site.yml:6');
	expect(hashesIn(after)).toEqual(hashesIn(before));
});

test('an accepted finding is left out, so that its alert closes', async () => {
	const folder = temporaryProject(filesOf(fatal));
	const args = ['check', 'site.yml', '-i', 'hosts.ini', '--sarif', '--accepted', 'known.txt'];
	expect(runIn(await capture([...args, '--accept-all'], {folder})).results).toEqual([]);
	expect(runIn(await capture(args, {folder})).results).toEqual([]);
});

test('a check that examined nothing does not look like a clean one', async () => {
	const [clean, bare, unread, missing, empty] = await Promise.all([
		runOf(rollout({}, steps)),
		runOf(rollout({}, [deploy])),
		runOf([], [], {'site.yml': '- hosts: [\n'}),
		runIn(await capture(['check', 'gone.yml', '--sarif'], {folder: '/project', files: {}})),
		runOf(fatal, [], {'hosts.ini': ''}),
	]);
	expect(clean).toMatchObject({
		results: [],
		invocations: [{executionSuccessful: true, toolExecutionNotifications: []}],
	});
	expect(bare.invocations[0].toolExecutionNotifications[0].message.text).toContain('No drain');
	for (const run of [unread, missing, empty]) {
		expect(alertsIn(run)).toEqual([expect.stringMatching(/^not-checked error \w+\.yml:\d/)]);
		expect(run.invocations[0].executionSuccessful).toBe(false);
	}
});
