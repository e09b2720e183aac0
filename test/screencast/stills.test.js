import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {temporaryProject} from '../helpers/cli.js';
import {fatalRollout} from '../helpers/screen.js';

const small = ['--scale', '0.5', '--size', '80x24'];

test('--stills gives a picture of each beat and a transcript, which --verify checks', async () => {
	const folder = temporaryProject();
	const args = ['record', 'any-errors-fatal', '--beats', '4-5', '--stills', 'out', ...small];
	await capture(args, {folder});
	const transcript = path.join(folder, 'out/transcript.md');
	expect(readdirSync(path.join(folder, 'out'))).toEqual([
		'beat-04.png',
		'beat-05.png',
		'transcript.md',
	]);
	expect(readFileSync(transcript, 'utf8')).toMatch(
		/## Beat 4 \(0:00\).*beat-04\.png.*Predict:.*## Beat 5 \(0:\d\d\).*h03 and h04/s,
	);
	writeFileSync(transcript, 'Edited.');
	const {exitCode, stdout} = await capture([...args, '--verify'], {folder});
	expect([exitCode, stdout.match(/is .*/g)]).toEqual([
		1,
		['is current.', 'is current.', 'is out of date.'],
	]);
});

test('a run gets a still of each batch, and tells each of its steps', async () => {
	const folder = temporaryProject(fatalRollout);
	await capture(
		['record', 'site.yml', '-i', 'hosts.ini', '--fail', 'h01@Deploy', '--stills', 'out', ...small],
		{folder},
	);
	expect(readdirSync(path.join(folder, 'out'))).toEqual([
		'batch-01.png',
		'end.png',
		'start.png',
		'transcript.md',
	]);
	expect(readFileSync(path.join(folder, 'out/transcript.md'), 'utf8')).toMatch(
		/out of service.*h01 failed "Deploy".*exit code 2/s,
	);
});

test('a screencast has its title, no controls, and the same bytes from any folder', async () => {
	const project = temporaryProject(fatalRollout);
	const [playbook, inventory] = ['site.yml', 'hosts.ini'].map(name => path.join(project, name));
	const args = [
		'record',
		playbook,
		'-i',
		inventory,
		'--fail',
		'h01@Deploy',
		'--title',
		'Monday night',
		'-o',
		path.join(project, 'out.cast'),
	];
	await capture(args, {folder: temporaryProject()});
	const cast = readFileSync(path.join(project, 'out.cast'), 'utf8');
	expect(cast.match(/Monday night/g)).toHaveLength(2);
	expect(cast).toContain('(site.yml:5)');
	expect(cast).not.toMatch(/quit|timeline/);
	const {exitCode} = await capture([...args, '--verify'], {folder: project});
	expect(exitCode).toBe(0);
});
