import {expect, test} from 'vitest';
import {dialogSection, keyTable, sweepSection} from '../../source/session/keys.js';
import {displayOf, fatalRollout, frame, open, press} from '../helpers/screen.js';

const bindings = keyTable.flatMap(section => section.bindings);

function keyList({actions}) {
	const keys = Object.keys(actions);
	const digits = keys.filter(key => /\d/.test(key));
	return [
		...keys.filter(key => !digits.includes(key)).map(key => `\`${key}\``),
		...(digits.length > 0 ? [`\`${digits[0]}\` to \`${digits.at(-1)}\``] : []),
	].join(' ');
}

test('docs/keys.md is the key table; `vitest run -u` rewrites it', async () => {
	const tables = [...keyTable, sweepSection, dialogSection].map(
		({title, bindings}) =>
			`## ${title}\n\n| keys | action |\n| --- | --- |\n${bindings.map(binding => `| ${keyList(binding)} | ${binding.help} |\n`).join('')}`,
	);
	const introduction =
		'# Keys\n\n`?` shows these on screen, and [the screen](screen.md) explains what they do. The page is made from the table in `source/session/keys.ts`.\n';
	await expect([introduction, ...tables].join('\n')).toMatchFileSnapshot('../../docs/keys.md');
});

test('no key that always applies is bound twice', () => {
	const keys = bindings.filter(({when}) => !when).flatMap(({actions}) => Object.keys(actions));
	expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
});

test('the help shows every row that applies whole, also at 80x24', async () => {
	const display = displayOf('80x24');
	const session = await open({files: fatalRollout});
	const lines = ['?', '? J', '? J J', '? J J J'].flatMap(keys =>
		frame(press(session, keys, display), display).split('\n'),
	);
	const text = [2, 40]
		.flatMap(start => lines.map(line => line.slice(start, start + 38)))
		.join(' ')
		.replaceAll(/ +/g, ' ');
	expect(
		bindings.filter(({label, help, when}) => !when && !text.includes(`${label} ${help}`)),
	).toEqual([]);
});

test('the footer offers the keys that apply', async () => {
	const session = await open({files: fatalRollout});
	const footer = keys => frame(press(session, keys), displayOf('80x24')).split('\n').at(-1).trim();
	expect(footer('')).toMatch(/^n\/p task .* f fail .* \? help {2}q quit$/);
	expect(footer('n f G')).toMatch(/z undo .*Enter why .*w what if/);
	expect(footer('2')).toContain('Esc back');
	expect(footer('f I')).toBe('↑↓ move  Enter remove  Esc cancel');
});
