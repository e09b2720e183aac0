import {execFileSync} from 'node:child_process';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {machine} from '../helpers/machine.js';
import {parseAnswer, parseSetting, parseValue} from '../../source/setup/answer-flags.js';
import {commandLine, shellWord, toArguments} from '../../source/explain/command-line.js';
import {faultForms, parseFault} from '../../source/setup/fault-flags.js';
import {InputError} from '../../source/base/input-error.js';
import {printable} from '../../source/base/printable.js';
import {metaVerbs} from '../../source/engine/inputs.js';
import {fuzzSettings, fuzzTimeout} from '../helpers/fuzz.js';
import {open, rollout, setupOf, task} from '../helpers/fixtures.js';

const seeded = {seed: 1, numRuns: 300};
const textOf = units => fc.string({unit: fc.constantFrom(...units), minLength: 1, maxLength: 8});
const name = textOf([...'ab1 @:=#-"\'{é$!']);
const host = textOf([...'ab1*:@,!']);
const value = fc.oneof(
	name,
	fc.boolean(),
	fc.integer(),
	fc.constantFrom('yes', '22.10', '22', '', 1.5),
	fc.array(name, {maxLength: 2}),
);
const optionalHost = {requiredKeys: ['kind', 'at', 'value']};

test('any setup survives being written as flags and read back', async () => {
	const fault = fc.oneof(
		fc.record({
			kind: fc.constantFrom('fail', 'interrupt', 'kill', 'reachable', 'unreachable'),
			host,
			task: name,
		}),
		fc.record({kind: fc.constant('unreachable'), host}),
		fc.record({
			kind: fc.constant('meta'),
			verb: fc.constantFrom(...metaVerbs),
			host,
			task: name,
		}),
		fc.record({
			kind: fc.constant('slow'),
			seconds: fc.nat(),
			host,
			task: name,
		}),
	);
	const answer = fc.oneof(
		fc.record(
			{
				kind: fc.constant('assumption'),
				at: fc.constantFrom('site.yml:3', 'roles/a@b/c=d.yml:12'),
				value,
				host,
			},
			optionalHost,
		),
		fc.record({
			kind: fc.constant('fact'),
			name: fc.constant('distribution'),
			value,
			host,
		}),
		fc.record({
			kind: fc.constant('result'),
			task: textOf([...'ab @:=']),
			fields: fc.record({stdout: value}),
		}),
	);
	await fc.assert(
		fc.asyncProperty(fault, answer, name, value, async (fault, answer, text, serial) => {
			const setup = {
				sources: {
					machine,
					folder: '/project',
					playbooks: ['site.yml'],
					inventories: [text],
					extraVars: [text, text],
				},
				options: {limit: text, startAtTask: text, set: {throttle: serial}},
				faults: [fault],
				answers: [answer],
				pairs: {drain: [text], return: [], notPair: [text]},
			};
			expect(await setupOf(toArguments(setup))).toEqual(setup);
		}),
		seeded,
	);
});

test('any text is a fault, an answer or a usage error', fuzzTimeout, () => {
	const parsers = [
		...Object.keys(faultForms).map(kind => text => parseFault(kind, text)),
		...['assume', 'result', 'fact'].map(flag => text => parseAnswer(flag, text)),
		parseSetting,
	];
	fc.assert(
		fc.property(
			fc.constantFrom(...parsers),
			textOf([...'a1@:={}[]"\\*&\n ', 'end_host:', 'serial=', '__proto__']),
			(parse, text) => {
				try {
					return typeof parse(text) === 'object';
				} catch (error) {
					return error instanceof InputError && error.exitCode === 2;
				}
			},
		),
		fuzzSettings(3000),
	);
});

test('values are read as people type them', () => {
	expect(
		['yes', 'False', '3', '25%', '22.10', '[1, 25%]', '{a: b}', '"true"'].map(text =>
			parseValue(text),
		),
	).toEqual([true, false, 3, '25%', '22.10', [1, '25%'], {a: 'b'}, 'true']);
	expect(['serial=1,25%', 'serial='].map(text => parseSetting(text)[1])).toEqual([
		[1, '25%'],
		null,
	]);
	expect(parseAnswer('fact', 'distribution_major_version=9').value).toBe('9');
});

test('a shell reads back each quoted word, and no control code is printed', () => {
	const words = fc.sample(textOf([...'a \'"$`\\!*~=;\n\u001B\u009Bé']), seeded);
	const line = words.map(word => shellWord(word)).join(' ');
	expect(printable(line)).toBe(line);
	expect(
		execFileSync('bash', ['-c', String.raw`printf '%s\0' ${line}`], {encoding: 'utf8'})
			.split('\0')
			.slice(0, -1),
	).toEqual(words);
});

test('a run gives its command line', async () => {
	const timeline = await open(rollout({any_errors_fatal: true}), ['--fail', 'h03@Health check']);
	expect(commandLine(timeline)).toBe(
		"cd /project && rollscope run site.yml -i hosts.ini --fail 'h03@Health check'",
	);
});

test('the command line hides what a no_log task reads, even before that task runs', async () => {
	const plays = rollout({}, [
		task('First'),
		task('Log in', {command: 'login {{ token }}', no_log: true}),
	]);
	const timeline = await open(plays, [
		'-e',
		'release=2 token=hunter2',
		'-e',
		'{"token": "hunter3"}',
	]);
	expect(commandLine(timeline)).toContain('release=2');
	expect(commandLine(timeline)).not.toContain('hunter');
});
