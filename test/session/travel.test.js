import {expect, test} from 'vitest';
import {momentOf} from '../../source/session/session.js';
import {advance} from '../../source/ui/store.js';
import {displayOf, fatalRollout, frame, open, press} from '../helpers/screen.js';

const start = await open({files: fatalRollout});

test.each([
	['', 0],
	['n n', 2],
	['n n p', 1],
	['PageDown PageDown PageUp', 1],
	['p', 0],
	['b', 4],
	['n b b', 8],
	['b b B', 4],
	['b n B', 4],
	['G', 13],
	['G n n', 13],
	['G p', 12],
	['G g', 0],
	['t "health" Enter', 3],
	['b t "health" Enter', 7],
])('"%s" leads to position %i', (keys, position) => {
	expect(press(start, keys).position).toBe(position);
});

test.each([
	['', 'h01'],
	['b', 'h03'],
	['b n', 'h03'],
	['b n B', 'h03'],
	['b n p', 'h01'],
	['Right b n', 'h02'],
	['l j', 'h04'],
	['j j k', 'h03'],
	['l l h', 'h02'],
	['j j j', 'lb1'],
	['j j j k', 'h06'],
	['/ "05" Enter', 'h05'],
	['/ "web[3]" Enter', 'h04'],
	['n f G e', 'h02'],
	['n f G e e', 'h01'],
	['2 Right', 'h02'],
	['3 Down Down', 'h03'],
])('"%s" selects %s', (keys, name) => {
	expect(press(start, keys).selected.name).toBe(name);
});

test('a host that does not exist keeps the prompt open, with a suggestion', () => {
	const session = press(start, '/ "lb2" Enter');
	expect(session.overlay.kind).toBe('prompt');
	expect(frame(session)).toContain('Did you mean "lb1"?');
});

test('playing moves a task a beat, and stops at the recap', () => {
	let session = press(start, 'Space + +');
	expect(session).toMatchObject({isPlaying: true, speed: 8});
	for (let beat = 1; beat <= 14; beat++) {
		session = advance(session, {kind: 'tick'}, displayOf());
		expect(session.position).toBe(Math.min(beat, 13));
	}

	expect(session).toMatchObject({isPlaying: false, showsRecap: true});
	expect(press(session, 'Space')).toMatchObject({isPlaying: true, position: 0});
});

test('N and P pass over tasks that changed nothing', async () => {
	const tasks =
		'[{name: First, command: a}, {ping: }, {command: b, when: false}, {name: Second, command: c}, {ping: }]';
	const session = await open({
		files: {...fatalRollout, 'site.yml': `- {hosts: web, gather_facts: false, tasks: ${tasks}}`},
	});
	expect(momentOf(press(session, 'N N')).step.name).toBe('Second');
	expect(momentOf(press(session, 'N N P')).step.name).toBe('First');
});

test('a key leaves the session that it was pressed on as it was', () => {
	const before = press(start, 'n');
	const drawn = frame(before);
	press(before, 'f v G w 1 "3" Enter z');
	expect(frame(before)).toBe(drawn);
});
