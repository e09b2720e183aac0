import {existsSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {machine} from '../helpers/machine.js';
import {catalogueOf} from '../../source/scenario/course/catalogue.js';
import {bundledScenarioFiles} from '../../source/scenario/find.js';
import {
	entriesOnShow,
	entryOf,
	openPicker,
	pressInPicker,
	returnTo,
} from '../../source/session/lesson/picker.js';
import {temporaryProject} from '../helpers/cli.js';
import {fatalRollout} from '../helpers/screen.js';
import {inTerminal} from '../helpers/terminal.js';
import {capture} from '../../source/commands/capture.js';
import {readProgress, saveResult} from '../../source/scenario/course/progress.js';
import {routesThrough} from '../../source/scenario/course/routes.js';
import {head} from './helpers.js';

function after(...keys) {
	let picker = openPicker(catalogueOf(bundledScenarioFiles(machine)));
	for (const key of keys) {
		picker = pressInPicker(picker, key);
	}

	return picker;
}

test('arrows move by one and by chapter', () => {
	expect(entryOf(after('Down')).name).toBe('serial-ramp');
	expect(entryOf(after('Right', 'Right', 'Left')).name).toBe('no-budget');
	expect(entryOf(after('End', 'Down')).name).toBe('sandbox');
});

test('search looks in the headings, and then in the playbooks', () => {
	const found = text => entriesOnShow(after('/', ...text)).map(({name}) => name);
	expect(found('RUN_ONCE')).toEqual(['run-once']);
	expect(found('certbot')).toEqual(['rescue-drops-the-healthy']);
	expect(after('/', ...'qqq', 'Enter').request).toBeUndefined();
	expect(entryOf(after('/', ...'certbot', 'Esc', 'Down')).name).toBe('meta-verbs');
});

test('`rollscope` opens the picker, a lesson from it, and comes back for a clicker to open the next', async () => {
	const folder = temporaryProject();
	const screen = inTerminal([], {folder, columns: 80, rows: 24, env: {XDG_STATE_HOME: folder}});
	await screen.shows('lessons and 8 challenges');
	screen.type('/any-errors-f\r');
	await screen.shows('Stop at the first failure  1/12');
	screen.type('nns\r');
	await screen.shows('Saved. Open it with: rollscope scenario.yml');
	screen.type('n'.repeat(10));
	expect(await screen.shows('► · Silence, patch, re-enable')).toContain(
		'✓ Stop at the first failure',
	);
	screen.type('\u001B[6~');
	await screen.shows('Silence, patch, re-enable  1/9');
	screen.type('q');
	expect([await screen.exit, screen.text(), existsSync(path.join(folder, 'scenario.yml'))]).toEqual(
		[0, '', true],
	);
}, 60_000);

test("a folder of one's own opens the same way, and a broken scenario says why there", async () => {
	const folder = temporaryProject({
		...fatalRollout,
		'a.yml': `${head}title: Broken\nfalts: []\n`,
		'b.yml': `${head}title: Our outage\nchapter: Monday\n`,
	});
	const screen = inTerminal(['.'], {folder, columns: 80, rows: 24});
	await screen.shows('Monday');
	screen.type('\r');
	await screen.shows('a.yml:5: There is no key');
	screen.type('j\r');
	await screen.shows('batch 1 of 3');
	screen.type('fq');
	await screen.shows("rollscope run b.yml --fail 'h01@Drain from the load balancer'");
	expect(await screen.exit).toBe(0);
}, 60_000);

test('a lesson that is saved while open is shown again at the same beat, with its flags, and a broken save says why', async () => {
	const lesson = words => `${head}beats:\n  - say: First.\n  - say: ${words}\n`;
	const folder = temporaryProject({...fatalRollout, 'own.yml': lesson('A rough draft.')});
	const screen = inTerminal(['own.yml', '--set', 'serial=3'], {
		folder,
		columns: 80,
		rows: 24,
		env: {XDG_STATE_HOME: folder},
	});
	await screen.shows('First.');
	screen.type('n');
	await screen.shows('A rough draft.');
	writeFileSync(path.join(folder, 'own.yml'), lesson('Better.\n    to: Deplyo'));
	expect(await screen.shows('Not reloaded. own.yml:7:')).toContain('A rough draft.');
	writeFileSync(path.join(folder, 'own.yml'), lesson('Better.\n    to: Deploy'));
	expect(await screen.shows('Better.')).toContain('drained 3');
	screen.type('q');
	expect(await screen.exit).toBe(0);
}, 60_000);

test('a lesson that was named opens at any beat, leads on to the next, and is remembered', async () => {
	const folder = temporaryProject();
	const place = {folder, columns: 80, rows: 24, env: {XDG_STATE_HOME: folder}};
	const screen = inTerminal(['rolling-update', '--beat', '7'], place);
	await screen.shows('Predict:');
	screen.type('0\r');
	await screen.shows('Right!');
	screen.type('nnn');
	await screen.shows('► · Start with a canary');
	screen.type('k');
	expect(await screen.shows('1 of 1 right')).not.toContain('rolling-update');
	screen.type('q');
	await screen.exit;
	const {stdout} = await capture(['lessons'], {
		folder,
		machine: {...machine, environment: place.env},
	});
	expect(stdout.match(/.*\(done\)/g)).toEqual([expect.stringContaining('rolling-update')]);
}, 60_000);

describe('progress', () => {
	function storageOf(text) {
		return {
			read: () => text,
			write(written) {
				text = written;
			},
		};
	}

	test('keeps the best score, and a lesson that was done stays done', () => {
		const storage = storageOf();
		saveResult(storage, 'a', {done: true, right: 2, answered: 2});
		saveResult(storage, 'a', {done: false, right: 0, answered: 1});
		expect([...readProgress(storage)]).toEqual([['a', {done: true, right: 2, answered: 2}]]);
	});

	test('opens as version 1 stored it, also with a byte order mark and CRLF', () => {
		const text =
			'\uFEFF{"version": 1,\r\n"lessons": {"tags": {"done": true, "right": 1, "answered": 2}}}';
		expect(readProgress(storageOf(text)).get('tags')).toMatchObject({done: true, right: 1});
	});

	test.each(['{"version": 2, "lessons": []}', '{"vers'])('leaves %s as it is', text => {
		const storage = storageOf(text);
		expect(saveResult(storage, 'a', {done: true, right: 0, answered: 0})).toBe(false);
		expect([readProgress(storage).size, storage.read()]).toEqual([0, text]);
	});
});

describe('routes', () => {
	const planOf = async (name, folder = '/nowhere', ...more) =>
		capture(['lessons', ...more, '--route', name, '--json'], {folder});

	test.each([
		['30-minutes', 30],
		['90-minutes', 90],
	])('%s adds up', async (name, minutes) => {
		const {stdout} = await planOf(name);
		expect(JSON.parse(stdout).minutes).toBe(minutes);
	});

	test('the full day has every lesson and challenge', async () => {
		const {stdout} = await planOf('full-day');
		const taught = catalogueOf(bundledScenarioFiles(machine)).filter(({kind}) => kind !== 'run');
		expect(new Set(JSON.parse(stdout).steps.flatMap(({name}) => name ?? []))).toEqual(
			new Set(taught.map(({name}) => name)),
		);
	});

	test('r follows a route in the picker, in its order', () => {
		const entries = catalogueOf(bundledScenarioFiles(machine));
		const picker = pressInPicker(
			openPicker(entries, {routes: routesThrough(entries, machine)}),
			'r',
		);
		expect(entryOf(returnTo(picker, entryOf(picker), true)).name).toBe('no-budget');
	});

	test("a mistake in one's own route is placed", async () => {
		const folder = temporaryProject({
			'first.yml': head,
			'routes/day.yml': 'rollscope: 1\ntitle: Day\nsteps: [frist]\n',
		});
		const {stderr} = await planOf('day', folder, '.');
		expect(stderr).toMatch(/no lesson "frist".*routes\/day.yml:3.*first/s);
	});
});
