import {stripVTControlCharacters} from 'node:util';
import {render} from 'ink-testing-library';
import {createElement} from 'react';
import {expect, onTestFinished, test, vi} from 'vitest';
import {App} from '../../source/ui/app.js';
import {advance, Store} from '../../source/ui/store.js';
import {displayOf, fatalRollout, inkFrame, legendOf, open} from '../helpers/screen.js';

async function mount(project) {
	const store = new Store(await open(project ?? {files: fatalRollout}), displayOf());
	const {stdin, lastFrame, unmount} = render(createElement(App, {store}));
	onTestFinished(unmount);
	const text = () => stripVTControlCharacters(lastFrame());
	await vi.waitUntil(() => stdin.listenerCount('readable') > 0);
	return {store, text, type: stdin.write};
}

test('n f G strands a batch-mate, and z G undoes it', async () => {
	const {type, text} = await mount();
	expect(legendOf(text())).toEqual({pending: 6});
	for (const key of 'nfG') {
		type(key);
	}

	await expect.poll(() => legendOf(text())).toEqual({failed: 1, stranded: 1, pending: 4});
	expect(text()).toContain('▲ stranded 1');
	expect(text()).toContain('h02 is stranded');
	type('z');
	type('G');
	await expect.poll(() => legendOf(text())).toEqual({'in-service': 6});
});

test.each([
	['keys that come as one string', 'nnnp/h04\r', 2, 'h04'],
	['arrows and page keys', '\u001B[6~\u001B[6~\u001B[5~\u001B[B\u001B[C', 1, 'h04'],
	['Esc and a quick next key', '?\u001Bn', 1, 'h01'],
	['sequences that mean nothing here', 'n\u001B[I\u001BOP\u001B[<2;30;8M', 1, 'h01'],
	['a paste outside a prompt as no keys', '\u001B[200~nns\r\u001B[B\u001B[201~n', 1, 'h01'],
	['a paste into a prompt as its text', '/\u001B[200~h04\n\u001B[201~\r', 0, 'h04'],
	['a click, but not its release', '\u001B[<0;2;30M\u001B[<0;2;30m', 1, 'h01'],
	['Backspace in a prompt', '/h011\u007F\u007F5\r', 0, 'h05'],
])('reads %s', async (_, input, position, name) => {
	const {type, store} = await mount();
	type(input);
	await expect.poll(() => store.snapshot().session).toMatchObject({position, selected: {name}});
});

test('Space plays to the end, and the log replays it', async () => {
	const {type, text, store} = await mount();
	type('nnnnnf+++++ ');
	await expect.poll(text, {timeout: 20_000}).toContain('What the recap hides');
	let replayed = store.opening;
	for (const {event} of store.log) {
		replayed = advance(replayed, event, displayOf());
	}

	expect(inkFrame(replayed)).toBe(text());
});

test('keys behind one that waits for a long run keep their order', async () => {
	const {type, store} = await mount({
		folder: 'bench/fleet',
		args: ['site.yml', '-i', 'hosts-10000.ini'],
	});
	type('Gpp');
	await expect.poll(() => store.log.length, {timeout: 50_000}).toBe(3);
	const {position, timeline} = store.snapshot().session;
	expect(position).toBe(timeline.steps.length - 2);
});
