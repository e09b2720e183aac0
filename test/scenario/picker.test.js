import {existsSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {machine} from '../helpers/machine.js';
import {catalogueOf} from '../../source/scenario/course/catalogue.js';
import {bundledScenarioFiles} from '../../source/scenario/find.js';
import {
	entriesOnShow,
	entryOf,
	openPicker,
	pressInPicker,
} from '../../source/session/lesson/picker.js';
import {temporaryProject} from '../helpers/cli.js';
import {fatalRollout} from '../helpers/screen.js';
import {inTerminal} from '../helpers/terminal.js';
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
	const screen = inTerminal([], {folder, columns: 80, rows: 24});
	await screen.shows('24 lessons, 5 challenges and 2 runs to explore');
	screen.type('/any-errors-f\r');
	await screen.shows('Stop at the first failure  1/11');
	screen.type('nns\r');
	await screen.shows('Saved. Open it with: rollscope scenario.yml');
	screen.type('n'.repeat(9));
	expect(await screen.shows('► · Silence, patch, re-enable')).toContain(
		'● Stop at the first failure',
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
	await screen.shows('a.yml:5: There is no key "falts" here. Did you mean "faults"?');
	screen.type('j\r');
	await screen.shows('batch 1 of 3');
	screen.type('fq');
	await screen.shows("rollscope run b.yml --fail 'h01@Drain from the load balancer'");
	expect(await screen.exit).toBe(0);
}, 60_000);

test('a lesson that is saved while open is shown again at the same beat, with its flags, and a broken save says why', async () => {
	const lesson = words => `${head}beats:\n  - say: First.\n  - say: ${words}\n`;
	const folder = temporaryProject({...fatalRollout, 'own.yml': lesson('A rough draft.')});
	const screen = inTerminal(['own.yml', '--set', 'serial=3'], {folder, columns: 80, rows: 24});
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
