import {expect, test} from 'vitest';
import {reload} from '../../source/session/reload.js';
import {defaultArguments, displayOf, fatalRollout, frame, open, press} from '../helpers/screen.js';

const display = displayOf('80x24');
const halfRead = {...fatalRollout, 'hosts.ini': '[web]\nh01\nh02 stray\nh03\n'};

test('an inventory that is read only in part is told of before the first task and beside the recap', async () => {
	const session = await open({files: halfRead});
	expect(
		['', 'n', 'G'].map(keys => frame(press(session, keys), display).includes('hosts.ini:3')),
	).toEqual([true, false, true]);
});

test('several warnings are counted', async () => {
	expect(
		frame(
			await open({files: halfRead, args: [...defaultArguments, '--skip-tags', 'nope']}),
			display,
		),
	).toContain('Warning 1 of 2 (q prints all)');
});

test('a save that brings a warning says so', async () => {
	const [before, after] = await Promise.all([open({files: fatalRollout}), open({files: halfRead})]);
	expect(frame(reload(press(before, 'n n'), after.timeline.project), display)).toContain(
		'Reloaded, with a warning: hosts.ini:3',
	);
});
