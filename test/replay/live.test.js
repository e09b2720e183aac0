import {appendFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {expect, test} from 'vitest';
import {cliPath, inShell, temporaryProject} from '../helpers/cli.js';
import {inTerminal} from '../helpers/terminal.js';
import {incident} from './helpers.js';

const middle = incident.indexOf('TASK [Health');
const files = {'first.log': incident.slice(0, middle), 'rest.log': incident.slice(middle)};

/** Stands in for Ansible: it prints half of its log, and the rest once the file `go` is there. */
const producer = 'cat first.log; until [ -e go ]; do sleep 0.05; done; cat rest.log';

const pipeline = (left, folder) =>
	inTerminal([], {
		folder,
		program: [
			'bash',
			'-c',
			`trap : INT; bash -c '${left}' | "$0" "$1" replay -; echo "status \${PIPESTATUS[*]}"`,
			process.execPath,
			cliPath,
		],
	});

test('after q, the run goes on to its end, and its log is copied', async () => {
	const folder = temporaryProject(files);
	const screen = pipeline(producer, folder);
	await screen.shows('live');
	screen.type('q');
	await screen.shows('changed: [h02]');
	appendFileSync(path.join(folder, 'go'), '');
	expect(await screen.shows('status 0 0')).toContain('PLAY RECAP');
});

test('Ctrl+C reaches the run, and its last words are shown', async () => {
	const screen = pipeline(
		`trap "echo interrupted; exit 99" INT; ${producer}`,
		temporaryProject(files),
	);
	await screen.shows('live');
	screen.type('\u0003');
	expect(await screen.shows('status 99 130')).toContain('interrupted');
});

test('a mistake on our command line does not cut the run off', () => {
	const folder = temporaryProject({'run.log': incident.repeat(200)});
	const {stdout, stderr} = inShell(
		`cat run.log | rollscope replay - --nonsense; echo "\${PIPESTATUS[*]}"`,
		folder,
	);
	expect(stderr).toContain('--nonsense');
	expect(stdout).toBe(`${incident.repeat(200)}0 2\n`);
});

test('--follow draws a file as it grows', async () => {
	const folder = temporaryProject(files);
	const screen = inTerminal(['replay', '--follow', 'first.log'], {folder});
	await screen.shows('drained 2');
	appendFileSync(path.join(folder, 'first.log'), files['rest.log']);
	await screen.shows('stranded 1');
	screen.type('q');
	expect(await screen.exit).toBe(0);
});
