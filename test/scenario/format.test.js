import {readdirSync, readFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import {expect, test} from 'vitest';
import {parse} from 'yaml';
import * as z from 'zod';
import {scenarioNamed} from '../helpers/machine.js';
import {capture} from '../../source/commands/capture.js';
import {scenarioSchema} from '../../source/scenario/schema.js';
import {beatSessions} from '../../source/session/lesson/open.js';
import {temporaryProject} from '../helpers/cli.js';
import {fatalRollout} from '../helpers/screen.js';
import {captionOf, complaintOf, head, reportOf, scenarioOf} from './helpers.js';

const outage = `${head}faults:\n  - fail: h03@Health check\n`;

/** These files never change. If a test of one fails, mend the reader. A new key gets a new file. */
const frozen = name => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

test('the published JSON Schema is current (vitest -u rewrites it)', async () => {
	await expect(
		`${JSON.stringify(z.toJSONSchema(scenarioSchema, {target: 'draft-7'}), undefined, '\t')}\n`,
	).toMatchFileSnapshot('../../scenarios/schema.json');
});

test('a scenario saved in format 1 still opens to the run that it was saved from', async () => {
	const {exitCode, stderr, stdout} = await capture(
		['run', frozen('saved-in-format-1.yml'), '--expect', '--json'],
		{folder: '/nowhere'},
	);
	expect([exitCode, stderr]).toEqual([0, 'The outcome is the expected one.\n']);
	expect(JSON.parse(stdout).batches.map(({hosts}) => hosts.join(' '))).toEqual([
		'web1',
		'web2 web3',
		'web4 web5',
	]);
});

test('a lesson written in format 1, with every key, still plays as it did', async () => {
	const {exitCode, stderr} = await capture(['run', frozen('written-in-format-1.yml'), '--expect'], {
		folder: '/nowhere',
	});
	expect([exitCode, stderr]).toEqual([0, 'The outcome is the expected one.\n']);
	const sessions = beatSessions(scenarioNamed(frozen('written-in-format-1.yml')));
	expect(
		sessions.map(session => [session.view, session.position, ...captionOf(session)].join(' | ')),
	).toEqual([
		'source | 0 | The start.',
		'hosts | 12 | Predict: Who is out?',
		'hosts | 25 | Who is out? Answer: h03 and h04. | These.',
		'hosts | 12 | Predict: Who deploys, if it is interrupted?',
		'compare | 13 | Who deploys, if it is interrupted? Answer: h01. | Only one.',
		'compare | 4',
		expect.stringContaining('hosts | 2 | It does not start. | Ansible refuses: exit code 4'),
		'recap | 25 | Takeaway: The end.',
	]);
});

const frozenNames = readdirSync(frozen(''));

test.each(frozenNames)('%s ends as it expects', async name => {
	const {exitCode} = await capture(['run', frozen(name), '--expect'], {folder: '/nowhere'});
	expect(exitCode).toBe(0);
});

test('the frozen scenarios use every key of the format', () => {
	const keysIn = value =>
		typeof value === 'object' && value !== null
			? Object.entries(value).flatMap(([key, inner]) => [key, ...keysIn(inner)])
			: [];
	const propertiesIn = node =>
		typeof node === 'object'
			? [
					...Object.keys(node.properties ?? {}),
					...Object.values(node).flatMap(inner => propertiesIn(inner)),
				]
			: [];
	const used = new Set(
		frozenNames.flatMap(name => keysIn(parse(readFileSync(frozen(name), 'utf8')))),
	);
	expect(
		[...new Set(propertiesIn(z.toJSONSchema(scenarioSchema)))].filter(key => !used.has(key)),
	).toEqual([]);
});

test('each key gives the run that its flag gives', async () => {
	const folder = temporaryProject({
		...fatalRollout,
		'own.yml': `${head}
extra_vars: {release: 2.10}
options: {limit: 'web:!h06', skip_tags: slow, forks: 1, force_handlers: true, facts: debian, ansible_version: 2.18}
set: {serial: [1, 50%], any_errors_fatal: null}
clock: 2026-03-01T22:30
durations: {Deploy: 5, h02@Deploy: 9}
pairs: {drain: Deploy, not_pair: [Drain from the load balancer]}
answers:
  - result: 'h05@Health check={"failed": true}'
faults:
  - unreachable: h02@Health check
  - meta: end_host:h04@Health check
`,
	});
	const flags = [
		[
			'site.yml',
			'-i',
			'hosts.ini',
			'-e',
			'{"release":"2.10"}',
			'-l',
			'web:!h06',
			'--skip-tags',
			'slow',
			'-f',
			'1',
			'--force-handlers',
			'--facts',
			'debian',
		],
		[
			'--ansible-version',
			'2.18',
			'--set',
			'serial=1,50%',
			'--set',
			'any_errors_fatal=',
			'--clock',
			'2026-03-01T22:30',
			'--drain',
			'Deploy',
			'--not-pair',
			'Drain from the load balancer',
		],
		[
			'--result',
			'h05@Health check={"failed": true}',
			'--unreachable',
			'h02@Health check',
			'--meta',
			'end_host:h04@Health check',
			'--slow',
			'all@Deploy=5',
			'--slow',
			'h02@Deploy=9',
		],
	].flat();
	const [written, typed] = await Promise.all([
		reportOf(['own.yml'], folder),
		reportOf(flags, folder),
	]);
	expect({...written, faults: written.faults?.length}).toEqual({
		...typed,
		faults: typed.faults?.length,
	});
	expect(Object.values(written.hosts).map(({state}) => state)).toEqual([
		'in-service',
		'unreachable',
		'in-service',
		'stranded',
		'failed',
	]);
});

test('an inline playbook needs only a number of hosts', async () => {
	const folder = temporaryProject({
		'own.yml':
			'rollscope: 1\nhosts: 3\nplaybook: |\n  - hosts: web\n    serial: 2\n    tasks:\n      - ping:\n',
	});
	const {batches} = await reportOf(['own.yml'], folder);
	expect(batches.map(({hosts}) => hosts)).toEqual([['h01', 'h02'], ['h03']]);
});

test('its paths start at the scenario, and those of flags at the working folder', async () => {
	const folder = temporaryProject({
		'project/site.yml': fatalRollout['site.yml'],
		'project/hosts.ini': fatalRollout['hosts.ini'],
		'project/tests/own.yml': `${outage}folder: ..\n`,
		'few.ini': '[web]\nh03\nh09\n[lb]\nlb1\n',
	});
	const [own, few] = await Promise.all([
		reportOf(['project/tests/own.yml'], folder),
		reportOf(['project/tests/own.yml', '-i', 'few.ini'], folder),
	]);
	expect(own.hosts.h04.state).toBe('stranded');
	expect(few.hosts.h09.state).toBe('stranded');
});

test.each([
	['CRLF and a byte order mark', `\uFEFF${outage.replaceAll('\n', '\r\n')}`],
	['a comment and a document marker', `# Übung\n---\n${outage}`],
	[
		'JSON',
		'{"rollscope": 1, "playbook": "site.yml", "inventory": "hosts.ini", "faults": [{"fail": "h03@Health check"}]}',
	],
])('it reads the same with %s', async (_, text) => {
	const {hosts} = await reportOf(['own.yml'], temporaryProject({...fatalRollout, 'own.yml': text}));
	expect(hosts.h04.state).toBe('stranded');
});

test('an edit takes the indentation of the line that it replaces', () => {
	const {setup} = scenarioOf(
		`${head}edit:\n  - replace: '- name: Deploy'\n    with: |\n      - meta: noop\n      - name: Deploy`,
	);
	expect(setup.sources.files['site.yml']).toContain(
		'\n    - meta: noop\n    - name: Deploy\n      command:',
	);
});

test('a mistake has its line, a caret and a suggestion', () => {
	expect(complaintOf(`${head}faults:\n  - fial: h03@Deploy`)).toBe(
		[
			'error: There is no key "fial" here.',
			' --> own.yml:5:5',
			'5 |   - fial: h03@Deploy',
			'  |     ^',
			'hint: Did you mean "fail"?',
		].join('\n'),
	);
});

test.each([
	['serial: 2', 4, 'It goes under "set".'],
	['set: {seriall: 2}', 4, 'Did you mean "serial"?'],
	['options:\n  skip-tags: a', 5, 'Did you mean "skip_tags"?'],
	['options:\n  facts: debain', 5, 'Did you mean "debian"?'],
	['options:\n  forks: 0', 5, '"forks" takes at least 1.'],
	['hosts: 6', 4, 'cannot go with one'],
	['clock: tonight', 4, 'takes a time such as'],
	['faults: h03@Deploy', 4, 'Start each item with "- "'],
	['faults:\n  - fail: h03', 5, 'takes HOST@TASK'],
	['faults:\n  - fail: h03@Deploy\n    fail: h04@Deploy', 6, '"fail" is given twice.'],
	['options: {forks: "2"}', 4, 'Take its quotes off.'],
	['faults:', 4, '"faults" has no value.'],
	['title: 2024', 4, 'Put it in quotes.'],
	['folder: gone', 4, 'There is no folder'],
	['extra_vars:\n  token: !vault |\n    $ANSIBLE_VAULT;1.1;AES256', 5, 'holds no vaulted values'],
	['expect:\n  strandid: []', 5, 'Did you mean "stranded"?'],
	['expect:\n  stranded: h04', 5, '"stranded" takes a list or a number or a mapping.'],
	['edit:\n  - {replace: "serial: 3", with: ""}', 5, 'Did you mean "serial: 2"?'],
	['edit:\n  - {replace: "hosts: web", with: ""}', 5, 'has this 2 times'],
	['beats:\n  - say: Hello\n    to: Helth check', 6, 'Did you mean "Health check"?'],
	['beats:\n  - to: batch 9', 5, 'never gets to "batch 9"'],
	['beats:\n  - highlight: [h01, h1]', 5, 'There is no host "h1".'],
	['beats:\n  - lines: any_error_fatal', 5, 'No line of the project holds'],
	['beats:\n  - lines: site.yml:900', 5, 'has no such lines'],
	['beats:\n  - show: timline', 5, 'Did you mean "timeline"?'],
	['beats:\n  - choices: [{say: a, right: true}, b]', 5, 'goes with a question'],
	['beats:\n  - ask: Who?\n    answer: h04', 6, '"answer" takes exit_code, '],
	['beats:\n  - ask: Who?\n    answer: {ran: Deplyo}', 6, 'Did you mean "Deploy"?'],
	['beats:\n  - say: One\n    ask: Two\n    answer: failed', 6, 'start a new beat'],
	['beats:\n  - compare: true', 5, 'no earlier run'],
	['beats:\n  - attempt: {set: {serial: 1}}', 5, 'would start this run'],
	[`beats:\n  - say: ${'word '.repeat(100)}`, 5, 'Split it into two beats.'],
])('%j is refused at its line', (text, line, said) => {
	const complaint = complaintOf(head + text);
	expect(complaint).toContain(said);
	expect(complaint).toContain(`--> own.yml:${line}:`);
});

test.each([
	['playbook: site.yml\n', 'Put "rollscope: 1" on its first line.'],
	['rollscope: 2\nplaybook: site.yml\nnovelty: true\n', 'Update rollscope.'],
	['rollscope: 1\n', '"playbook" is missing.'],
	['rollscope: 1\nplaybook:\n  - hosts: web\n', 'put "|" after its key'],
	['rollscope: 1\nplaybook: sight.yml\n', '--> own.yml:2:11'],
	[`${head}faults:\n  - fail: h03@Helth check\n`, '--> own.yml:5:11'],
	['rollscope: 1\nhosts: 2\nplaybook: |\n  - hosts: web\n    serail: 2\n', '--> own.yml:5:5'],
])('`run` points into the scenario for %j', async (text, said) => {
	const {exitCode, stderr} = await capture(['run', 'own.yml'], {
		folder: temporaryProject({...fatalRollout, 'own.yml': text}),
	});
	expect(stderr).toContain(said);
	expect(exitCode).not.toBe(0);
});
