import {existsSync, readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {inShell, temporaryProject} from '../helpers/cli.js';
import {fatalRollout} from '../helpers/screen.js';

const site = 'site.yml -i hosts.ini';

/** Each command, and the status that it exits with. */
const commands = [
	['run site.yml --hosts 5000 --json', 0],
	[`run ${site} --fail h03@Deploy`, 2],
	[`run ${site} --list-tasks`, 0],
	[`check ${site}`, 1],
	['lessons', 0],
	['handout any-errors-fatal', 0],
	['--help', 0],
];

/** Opens descriptor 3 on a pipe whose reader has gone. */
const closedPipe = 'mkfifo pipe; exec 4<>pipe 3>pipe 4<&-; rm pipe';

describe('a closed pipe', () => {
	test.each(commands)('leaves "%s" quiet, with its own exit code', (line, exitCode) => {
		expect(inShell(`${closedPipe}; rollscope ${line} >&3`, temporaryProject(fatalRollout))).toEqual(
			{exitCode, stdout: '', stderr: ''},
		);
	});

	test('midway ends the output there', () => {
		// eslint-disable-next-line no-template-curly-in-string -- It is the shell's.
		const line = 'rollscope run site.yml --hosts 5000 --json | head -c 1; echo " ${PIPESTATUS[0]}"';
		expect(inShell(line, temporaryProject(fatalRollout))).toMatchObject({
			stdout: '{ 0\n',
			stderr: '',
		});
	});

	test('for the warnings costs nothing of the output or of a recording', () => {
		const folder = temporaryProject(fatalRollout);
		const {exitCode, stdout} = inShell(
			`${closedPipe}; rollscope run ${site} -i absent --json 2>&3 && rollscope record ${site} -i absent -o a.cast >&3 2>&3`,
			folder,
		);
		expect([
			exitCode,
			JSON.parse(stdout).exitCode,
			existsSync(path.join(folder, 'a.cast')),
		]).toEqual([0, 0, true]);
	});
});

test('a slow reader gets all of the output', () => {
	const {stdout} = inShell(
		'rollscope run site.yml --hosts 5000 --json | (sleep 1; cat)',
		temporaryProject(fatalRollout),
	);
	expect(Object.keys(JSON.parse(stdout).hosts)).toHaveLength(5000);
});

describe('a full disk', () => {
	test.skipIf(!existsSync('/dev/full')).each(commands)('ends "%s" with exit code 1', line => {
		expect(inShell(`rollscope ${line} >/dev/full`, temporaryProject(fatalRollout))).toMatchObject({
			exitCode: 1,
			stderr: 'error: The output could not be written: the disk is full.\n',
		});
	});

	test('midway through the output is not taken for its end', () => {
		const {exitCode, stderr} = inShell(
			`ulimit -f 1; rollscope run ${site} --json >out.json`,
			temporaryProject(fatalRollout),
		);
		expect([exitCode, stderr]).toEqual([
			1,
			'error: The output could not be written: it would be too large.\n',
		]);
	});
});

describe.each([
	['old.md', 'handout any-errors-fatal -o'],
	['old.txt', `check ${site} --accept-all --accepted`],
	['old.cast', `record ${site} -o`],
])('writing %s', (name, line) => {
	const old = '# Kept by hand\n';

	test.each([
		['with no room', `ulimit -f 0; rollscope ${line} ${name}`, 'it would be too large'],
		[
			'in a folder that does not exist',
			`rollscope ${line} absent/${name}`,
			'its folder does not exist',
		],
	])('%s says why, and leaves all as it was', (_, script, reason) => {
		const folder = temporaryProject({...fatalRollout, [name]: old});
		const before = readdirSync(folder);
		expect(inShell(script, folder)).toMatchObject({
			exitCode: 1,
			stderr: expect.stringContaining(`${name} could not be written: ${reason}.\n`),
		});
		expect([readdirSync(folder), readFileSync(path.join(folder, name), 'utf8')]).toEqual([
			before,
			old,
		]);
	});
});

test('a working folder that has been removed is named as the cause', () => {
	const {exitCode, stderr} = inShell(
		'mkdir gone; cd gone; rmdir ../gone; rollscope site.yml',
		temporaryProject(),
	);
	expect([exitCode, stderr]).toEqual([1, 'error: The working folder no longer exists.\n']);
});
