import {readdirSync} from 'node:fs';
import {expect, test} from 'vitest';
import {scenarioNamed} from '../helpers/machine.js';
import {bundledFolder} from '../../source/bundled.js';
import {beatSessions} from '../../source/session/lesson/open.js';
import {explorationScript} from '../../source/screencast/scripts/exploration.js';
import {Store} from '../../source/ui/store.js';
import {
	defaultArguments,
	displayOf,
	fatalRollout,
	frame,
	legendOf,
	open,
	press,
} from '../helpers/screen.js';
import {captionText} from '../../source/session/lesson/narration.js';
import {castOf, failingRun, flowed, record} from './helpers.js';

const captionsOf = name =>
	beatSessions(scenarioNamed(name)).map(({guide}) =>
		flowed(captionText(guide.paragraphs)).replaceAll(' ', ''),
	);
const squashed = text => flowed(text).replaceAll(' ', '');

test('a run is recorded step by step, as the live screen draws it', async () => {
	const {header, screens, markers} = await castOf(failingRun);
	const start = await open({files: fatalRollout, args: failingRun});
	const live = Array.from({length: 9}, (_, steps) =>
		frame(press(start, 'n '.repeat(steps)), {...displayOf('90x28'), hasControls: false}).replaceAll(
			/ +$/gm,
			'',
		),
	);
	expect(header).toMatchObject({
		version: 2,
		width: 90,
		height: 28,
		title: 'site.yml',
	});
	expect(screens.map(({text}) => text)).toEqual(live);
	expect(markers).toEqual(['Rollout: batch 1 of 3', 'Rollout: batch 2 of 3']);
});

test('a run pauses where something goes wrong', async () => {
	const {screens} = await castOf(failingRun);
	expect(screens[2].seconds).toBeLessThan(1);
	expect(screens.find(({text}) => text.includes('h03 failed')).seconds).toBeGreaterThan(6);
});

test('a long run plays faster, and keeps a marker for each batch', async () => {
	const {seconds, markers} = await castOf([
		'site.yml',
		'--hosts',
		'60',
		'--set',
		'serial=1',
		'--speed',
		'50',
		'--hold',
		'0',
	]);
	expect(seconds * 50).toBeLessThan(75);
	expect(markers).toHaveLength(61);
});

test.each([[[]], [['--compact']], [['--compact', '--size', '50x20']], [['--size', '60x20']]])(
	'a lesson shows each caption whole, for long enough to read, with %j',
	async flags => {
		const {screens, markers} = await castOf(['any-errors-fatal', ...flags]);
		const captions = captionsOf('any-errors-fatal');
		expect(markers).toHaveLength(captions.length);
		for (const caption of captions) {
			expect(
				screens.find(({text}) => squashed(text).includes(caption))?.seconds,
				caption,
			).toBeGreaterThan(caption.length / 15);
		}
	},
);

test('a size with no room for a caption is refused, with one that has', async () => {
	const files = {
		...fatalRollout,
		'long.yml': `rollscope: 1\nplaybook: site.yml\ninventory: hosts.ini\nbeats:\n  - say: ${'Some more words. '.repeat(21)}\n`,
	};
	const {exitCode, stderr} = await record(
		['long.yml', '--compact', '--size', '50x16', '-o', 'a.cast'],
		{files},
	);
	expect(exitCode).toBe(2);
	const {screens} = await castOf(
		['long.yml', '--compact', '--size', /--size (\S+),/.exec(stderr)[1]],
		{files},
	);
	expect(flowed(screens[0].text).match(/Some more words\./g)).toHaveLength(21);
});

const bundled = readdirSync(bundledFolder)
	.filter(name => name.endsWith('.yml'))
	.map(name => name.slice(0, -4));

test.each(bundled)('%s can be recorded, and the font has all its characters', async name => {
	const {exitCode, stderr} = await record([name, '-o', 'a.svg', '--speed', '40']);
	expect(exitCode).toBe(0);
	expect(stderr).not.toContain('font lacks');
});

test('a challenge ends on its goal, and keeps its solution back', async () => {
	const {screens, markers} = await castOf(['challenge-half-capacity']);
	expect(markers).toHaveLength(2);
	expect(screens.at(-1).text).toContain('Goal: With one fault');
});

test('--beats and --batches keep a range', async () => {
	const beats = await castOf(['any-errors-fatal', '--beats', '2-3']);
	expect(beats.markers.map(marker => marker.slice(0, 2))).toEqual(['2.', '3.']);
	const middle = await castOf([...defaultArguments, '--batches', '2']);
	expect(middle.markers).toEqual(['Rollout: batch 2 of 3']);
	expect(middle.screens.map(({text}) => /batch 2 of 3 · task (\d)/.exec(text)[1])).toEqual([
		'1',
		'2',
		'3',
		'4',
	]);
	const rest = await castOf([...defaultArguments, '--batches', '3-']);
	expect(rest.screens.at(-1).text).toContain('exit 0');
});

test('--speed changes every time but the final hold', async () => {
	const [normal, fast] = await Promise.all(
		[1, 2].map(async speed => castOf([...failingRun, '--speed', String(speed), '--hold', '4.5'])),
	);
	expect(fast.screens.at(-1).start).toBeCloseTo(normal.screens.at(-1).start / 2, 1);
	expect(fast.screens.at(-1).seconds).toBeCloseTo(4.5);
});

test('--keys presses keys, shows them, and waits as told', async () => {
	const {screens} = await castOf([...defaultArguments, '--keys', '0.5s n n 2.5s f G']);
	expect(screens.map(({text}) => text.split('\n').at(-1).trim())).toEqual([
		'',
		'keys  n',
		'keys  n ×2',
		'keys  n ×2  f',
		'keys  n ×2  f  G',
	]);
	expect([screens[0].seconds, screens[2].seconds]).toEqual([0.5, expect.closeTo(2.5)]);
	expect(legendOf(screens.at(-1).text)).toEqual({failed: 1, stranded: 1, pending: 4});
});

test('Space in --keys plays for its wait, or else to the end', async () => {
	const paused = await castOf([...defaultArguments, '--keys', 'Space 1.2s Space']);
	expect(paused.screens.at(-1).text).toContain('batch 1 of 3 · task 2 of 4');
	const played = await castOf([...defaultArguments, '--keys', 'Space']);
	expect(played.screens.at(-1).text).toContain('exit 0');
});

test('what is typed into a prompt is not spelled out as keys', async () => {
	const {screens} = await castOf([...defaultArguments, '--keys', '/ h05 Enter']);
	expect(screens.at(-1).text).toMatch(/\[· h05][^]*keys {2}\/ {2}Enter$/);
});

test('an exploration is replayed on the display that each key met, without its idle time', async () => {
	const store = new Store(
		await open({files: fatalRollout, args: ['site.yml', '--hosts', '60', '--set', 'serial=30']}),
		displayOf('200x60'),
	);
	store.press('Down');
	store.show({display: displayOf('80x24')});
	store.press('Down');
	store.press('f');
	const log = store.log.map((entry, index) => ({...entry, at: [0, 300, 600_000][index]}));
	const shots = [...explorationScript('', store.opening, log).shots()];
	expect(shots.slice(1, 3).map(({milliseconds}) => milliseconds)).toEqual([300, 1500]);
	expect(shots.at(-1).session.timeline.setup.faults).toEqual(
		store.snapshot().session.timeline.setup.faults,
	);
});
