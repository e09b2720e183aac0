import {describe, expect, test} from 'vitest';
import {openScenario} from '../../source/session/lesson/open.js';
import {frame, press} from '../helpers/screen.js';
import {captionOf, complaintOf, head, scenarioOf} from './helpers.js';

const lessonOf = (beats, options) =>
	openScenario(scenarioOf(`${head}faults: [fail: h03@Health check]\nbeats:\n${beats}`), options);
const after = (beats, keys) => captionOf(press(lessonOf(beats), keys));

describe('a question about hosts', () => {
	const beats =
		'  - {ask: h03 fails. Who is out?, answer: out_of_service, to: h03@Deploy, reveal: It stops.}';
	const answer = 'Who is out? Answer: h03 and h04.';
	const pick = (...names) => names.map(name => `/ "${name}" Enter Space`).join(' ');

	test.each([
		['revealed', 'n', 'It stops.'],
		['right', `Enter ${pick('h04', 'h03')} Enter`, 'Right! It stops.'],
		['short of one', `Enter ${pick('h03')} Enter`, 'Not quite: you missed h04. It stops.'],
		[
			'picked and taken back',
			`Enter ${pick('h03', 'h03')} Enter`,
			'Not quite: you missed h03 and h04. It stops.',
		],
		[
			'all',
			'Enter a Enter',
			'Not quite: you should not have picked h01, h02, h05 and h06. It stops.',
		],
		['revealed midway', `Enter ${pick('h03')} n`, 'It stops.'],
	])('%s', (_, keys, verdict) => {
		expect(after(beats, keys)).toEqual([answer, verdict]);
	});

	test('the arrows select while picking, and Esc gives up the answer', () => {
		expect(after(beats, 'Enter / "h03" Enter Space Right Space').at(-1)).toBe(
			'Your answer: h03 and h04',
		);
		expect(frame(press(lessonOf(beats), 'Enter Space Esc'))).toBe(frame(lessonOf(beats)));
	});

	test('a click picks a host', () => {
		const session = lessonOf(beats);
		expect(captionOf(session.guide.onPick(session, session.timeline.fleet[4])).at(-1)).toBe(
			'Your answer: h05',
		);
	});

	test("with no reason of the author's, the engine gives one", () => {
		expect(after('  - {ask: Who?, answer: stranded}', 'Enter Enter')[1]).toMatch(
			/you missed h04\. h04 is stranded\..*any_errors_fatal/,
		);
	});
});

test.each([
	['exit_code', '2 Enter', 'Right!'],
	['exit_code', '2 4 Backspace 0 Enter', 'Not quite: you said 20.'],
	['stopped', '1', 'Right!'],
	['stopped', '2', 'Not quite: you chose "no".'],
])('%s answered with %s', (measure, keys, verdict) => {
	expect(after(`  - {ask: Well?, answer: ${measure}}`, keys)[1]).toBe(verdict);
});

describe('choices', () => {
	const beats =
		'  - {ask: Which?, choices: [{say: This, because: Look again.}, {say: That, right: true}, 3]}';

	test('are shown by number, and a wrong one has its own reason', () => {
		expect(after(beats, '')).toEqual(['Predict: Which?', '1) This    2) That    3) 3']);
		expect(after(beats, '1')).toEqual([
			'Which? Answer: That.',
			'Not quite: you chose "This". Look again.',
		]);
	});

	test('only the first try scores', () => {
		expect(press(lessonOf(beats), '1 p 2').guide.note).toBe('2/2 · 0 of 1 right');
	});

	test('need a right one', () => {
		expect(complaintOf(`${head}beats: [{ask: Which?, choices: [a, b]}]`)).toContain(
			'None of the choices is right.',
		);
	});
});

test('an open question stays where it is, with or without something to reveal', () => {
	const beats = '  - {ask: Why?, to: Deploy, reveal: Because.}\n  - ask: And?';
	expect(['', 'n', 'n n'].map(keys => after(beats, keys))).toEqual([
		['Discuss: Why?'],
		['Why?', 'Because.'],
		['Discuss: And?'],
	]);
	expect(press(lessonOf(beats), 'n').position).toBe(2);
});

test('notes are shown only when asked for', () => {
	const beats = '  - {say: One., notes: Slowly.}\n  - {say: Two., notes: Faster.}';
	expect(after(beats, '')).toEqual(['One.']);
	expect(after(beats, 'O n')).toEqual(['Two.', 'Notes: Faster.']);
	expect(captionOf(lessonOf(beats, {beat: 2, showsNotes: true}))).toEqual(
		after(beats, 'O # "Two" Enter'),
	);
});

test('a beat that goes back a batch says so, and "next" goes on instead', () => {
	const beats = to =>
		`  - {say: One., to: h03@Drain from the load balancer}\n  - {say: Two., to: ${to}}`;
	expect(after(beats('Deploy'), 'n')).toEqual(['We go back to batch 1 of 3.', 'Two.']);
	expect(press(lessonOf(beats('next Deploy')), 'n').position).toBe(6);
});
