import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {pathToFileURL} from 'node:url';
import {chromium} from 'playwright-core';
import {afterAll, beforeAll, expect, onTestFinished, test} from 'vitest';
import {openScenario} from '../../source/session/lesson/open.js';
import {rollscope} from '../helpers/cli.js';
import {scenarioNamed} from '../helpers/machine.js';
import {displayOf, frame, press} from '../helpers/screen.js';

const folder = mkdtempSync(path.join(tmpdir(), 'rollscope-'));
const addressOf = name => pathToFileURL(path.join(folder, name)).href;
const course = addressOf('course.html');
let browser;

beforeAll(async () => {
	expect(rollscope(['record', '--course', '-o', 'course.html'], {folder}).exitCode).toBe(0);
	const executablePath =
		process.env.CHROMIUM ?? execFileSync('which', ['chromium'], {encoding: 'utf8'}).trim();
	browser = await chromium.launch({executablePath});
});

afterAll(async () => {
	await browser?.close();
	rmSync(folder, {recursive: true});
});

/** A tab that fails its test if the page makes a request or has an error. */
async function visit(address, options = {}) {
	const viewport = {width: 1200, height: 760};
	const context = await browser.newContext({viewport, reducedMotion: 'reduce', ...options});
	const page = await context.newPage();
	const troubles = [];
	page.on('pageerror', error => troubles.push(error.message));
	page.on('console', message => message.type() === 'error' && troubles.push(message.text()));
	page.on(
		'request',
		request => /^(?:file|blob|data):/.test(request.url()) || troubles.push(request.url()),
	);
	onTestFinished(async () => {
		await context.close();
		expect(troubles).toEqual([]);
	});
	await page.goto(address);
	return page;
}

const rowsOf = async page => page.locator('#grid > div').allTextContents();
const trimmed = rows =>
	rows
		.map(row => row.trimEnd())
		.join('\n')
		.trimEnd();
const textOf = async page => trimmed(await rowsOf(page));
const shows = async (page, wanted) => expect.poll(async () => textOf(page)).toMatch(wanted);

const browserKeys = {Esc: 'Escape', Down: 'ArrowDown', Right: 'ArrowRight'};

async function type(page, keys) {
	for (const key of keys.split(' ')) {
		// eslint-disable-next-line no-await-in-loop -- Keys go in order.
		await page.keyboard.press(browserKeys[key] ?? key);
	}
}

test.each([
	['any-errors-fatal', 'n n n'],
	['demo', 'b n n f G y'],
	['demo', 'n n m'],
	['quorum', 'n n L G 4'],
])('the page shows what the terminal does, for %s and %s', async (name, keys) => {
	const page = await visit(`${course}#lesson=${name}`);
	await shows(page, /rollscope/);
	await type(page, keys);
	const rows = await rowsOf(page);
	const display = displayOf(`${rows[0].length}x${rows.length}`);
	const session = press(openScenario(scenarioNamed(name), {hasPicker: true}), keys, display);
	await expect.poll(async () => textOf(page)).toBe(trimmed(frame(session, display).split('\n')));
});

test('a link reproduces a moment with its faults', async () => {
	const first = await visit(`${course}#lesson=demo`);
	await shows(first, /rollscope/);
	await type(first, 'b n n f G');
	await expect.poll(() => first.url()).toMatch(/step=end&fail=web\d+@/);
	await shows(first, /failed 1/);
	const second = await visit(first.url());
	const legend = async page => /pending \d+.*unreachable \d+/s.exec(await textOf(page))?.[0];
	await expect.poll(async () => legend(second)).toBe(await legend(first));
	expect(await second.locator('#spoken').textContent()).toContain('failed 1');
});

test('a challenge is won with keys, and stays won after the tab is loaded again', async () => {
	const page = await visit(`${course}#lesson=challenge-strand-no-one&beat=challenge`);
	await shows(page, /No single failure/);
	await type(page, 'H 3');
	await shows(page, /Solved/);
	await page.goto('about:blank');
	await page.goto(course);
	await shows(page, /1 of \d+ done/);
});

test('a repair is judged as the learner types it', async () => {
	const page = await visit(`${course}#lesson=repair-rollout&beat=challenge`);
	await shows(page, /is stranded/);
	const {challenge} = scenarioNamed('repair-rollout');
	const {files, playbooks} = challenge.solution.setup.sources;
	await page.fill('#text', '- hosts: [\n');
	await shows(page, /not valid YAML/);
	await page.fill('#text', files[playbooks[0]]);
	await shows(page, /Solved/);
});

test('a regular expression that never ends is stopped, and the playground goes on', async () => {
	const page = await visit(`${course}#lesson=playground`);
	await shows(page, /Rolling update/);
	const playbook = name => `- hosts: web\n  tasks:\n    - name: "${name}"\n      ping:\n`;
	await page.fill('#text', playbook(`{{ '${'a'.repeat(60)}!' is match('(a+)+$') }}`));
	await expect.poll(async () => page.textContent('#status')).toContain('took too long');
	await shows(page, /Rolling update/);
	await page.fill('#text', playbook('<b>Plain</b> text'));
	await shows(page, /<b>Plain<\/b> text/);
	expect(await page.locator('#grid b').count()).toBe(0);
});

test('hosts and hints can be tapped, and the theme is the reader’s', async () => {
	const options = {hasTouch: true, colorScheme: 'light', viewport: {width: 820, height: 1100}};
	const page = await visit(`${course}#lesson=demo`, options);
	await shows(page, /web03/);
	await page.locator('#grid span', {hasText: 'web03'}).first().tap();
	await expect.poll(async () => page.textContent('#spoken')).toContain('web03');
	await page.locator('#grid > div:last-child span', {hasText: 'help'}).tap();
	await shows(page, /Move through the run/);
	const background = await page.evaluate('getComputedStyle(document.body).backgroundColor');
	expect(background).toBe('rgb(255, 255, 255)');
});

test('in a frame it takes keys only once it has the focus', async () => {
	const frameTag = '<iframe src="course.html#lesson=demo" width="900" height="560"></iframe>';
	writeFileSync(path.join(folder, 'docs.html'), `<!doctype html><input autofocus>${frameTag}`);
	const page = await visit(addressOf('docs.html'));
	const inner = page.frames()[1];
	await shows(inner, /web03/);
	await type(page, 'G');
	expect(await page.inputValue('input')).toBe('G');
	await inner.locator('#grid > div').first().click();
	await type(page, 'n');
	await expect.poll(() => inner.url()).toMatch(/step=1$/);
});
