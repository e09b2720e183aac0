import {readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {expect} from 'vitest';
import {commandLine} from '../../source/explain/command-line.js';
import {capture} from '../../source/commands/capture.js';
import {saveSession} from '../../source/terminal/save-session.js';
import {renderFrame} from '../../source/ui/render-frame.js';
import {displayOf, open, press} from '../helpers/screen.js';

/** Going through it all takes some seconds, and many times that on a busy machine. */
export const patiently = {timeout: 300_000};

const commands = [
	'run',
	'run -v',
	'run --json',
	'run --list-tasks --list-hosts --list-tags',
	'check --slices',
	'check --slices --json',
	'check --sarif',
];

const views = [
	'1',
	'2',
	'3',
	'4',
	'5',
	'6',
	'7',
	'Enter',
	'y',
	't',
	'F',
	'a',
	'a Enter',
	'd',
	'I',
	'i Enter',
	'i Enter Enter',
	'w',
	'r',
	'o',
	'/',
	'm',
];

/** Colours are the only codes that rollscope itself puts in a frame. */
const withoutColours = text => text.replaceAll(/\u001B\[[\d;]*m/g, ''); // eslint-disable-line no-control-regex

async function printed(folder, args) {
	const results = await Promise.all(
		commands.map(async command => capture([...command.split(' '), ...args], {folder})),
	);
	return results.map(({stdout, stderr}, index) => [commands[index], stdout + stderr]);
}

/** Each view and menu: before the run, midway and at its end. */
function frames(opening) {
	const display = displayOf('140x45', {}, {NO_COLOR: '1'});
	return ['g', 'n n n', 'G'].flatMap(moment => {
		const session = press(opening, moment, display);
		return views.map(keys => [
			`the keys ${moment} ${keys}`,
			withoutColours(renderFrame(press(session, keys, display), display)),
		]);
	});
}

async function saved(folder, session) {
	const read = name => readFileSync(path.join(folder, name), 'utf8');
	saveSession(session, {file: 'saved.yml'}, folder);
	writeFileSync(
		path.join(folder, 'lesson.yml'),
		`${read('saved.yml')}\nbeats:\n  - {say: Look., to: end, show: source}\n`,
	);
	const handout = await capture(['handout', 'lesson.yml'], {folder});
	expect(handout.exitCode, handout.stderr).toBe(0);
	return [
		['a saved scenario', read('saved.yml')],
		['handout', handout.stdout + handout.stderr],
	];
}

async function recorded(folder, args) {
	const {exitCode, stderr} = await capture(
		['record', ...args, '--size', '140x45', '-o', 'a.cast', '-o', 'a.svg'],
		{folder},
	);
	expect(exitCode, stderr).toBe(0);
	const read = name => readFileSync(path.join(folder, name), 'utf8');
	const events = read('a.cast')
		.trim()
		.split('\n')
		.slice(1)
		.map(line => JSON.parse(line)[2])
		.join('\n');
	// A cast also moves the cursor and erases.
	return [
		['record', stderr],
		['an SVG', read('a.svg')],
		[
			'a cast',
			// eslint-disable-next-line no-control-regex
			withoutColours(events).replaceAll(/\u001B\[(?:[\d;]*H|\d?[JK]|\?25[hl])|\r(?=\n)/g, ''),
		],
	];
}

/** All that rollscope prints, draws, saves and records of a run, as pairs of where and what. */
export async function everythingShown(folder, args) {
	const session = await open({folder, args});
	return [
		...frames(session),
		['the command line', commandLine(session.timeline)],
		...(await printed(folder, args)),
		...(await recorded(folder, args)),
		...(await saved(folder, session)),
	];
}

/** Each line that matches, once, with the first place that shows it. */
export function linesMatching(shown, pattern) {
	const lines = shown.flatMap(([where, text]) =>
		text
			.split('\n')
			.filter(line => pattern.test(line))
			.map(line => [line.trim().replaceAll(/ {2,}/g, '  '), where]),
	);
	return [...new Map(lines.reverse())].map(
		([line, where]) =>
			`${where}: ${JSON.stringify(line.slice(Math.max(0, line.search(pattern) - 60)).slice(0, 120))}`,
	);
}
