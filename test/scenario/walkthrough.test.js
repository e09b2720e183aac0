import fc from 'fast-check';
import {expect, test} from 'vitest';
import {alterScenario} from '../../source/scenario/alter-runs.js';
import {beatSessions, openScenario} from '../../source/session/lesson/open.js';
import {displayOf, frame, legendOf, press} from '../helpers/screen.js';
import {bundled, captionOf, head, scenarioOf} from './helpers.js';

const small = displayOf('80x24');
const start = () => openScenario(bundled('any-errors-fatal'));
const shown = keys => frame(press(start(), keys, small), small);
const answerOf = text => captionOf(beatSessions(scenarioOf(head + text))[1])[0];

test('n, p, PageDown and PageUp move by beats, and stop at either end', () => {
	expect(shown('n PageDown n PageUp p')).toBe(shown('n'));
	expect(shown('Space Right Right Left')).toBe(shown('n n'));
	expect(shown('p p')).toBe(shown(''));
	expect(shown('n '.repeat(12))).toContain('That was the last beat.');
});

test('a question hides its answer until the next beat', () => {
	expect(legendOf(shown('n n n'))).toEqual({pending: 2, 'in-service': 2, drained: 2});
	expect(shown('n n n n')).toContain('Answer: h03 and h04.');
});

test('a key that changes the run leaves the script, and L comes back to the same beat', () => {
	const asked = shown('n n l f G');
	expect(legendOf(asked)).toEqual({pending: 2, 'in-service': 2, failed: 2});
	expect(asked).not.toContain('Stop at the first failure');
	expect(shown('n n l f G L')).toBe(shown('n n'));
});

test('a clicker that left the script by accident comes back one click past the recap', () => {
	expect(shown('n n b PageDown')).toContain('What the recap hides');
	expect(shown('n n b PageDown PageDown')).toBe(shown('n n'));
});

test('off the script, n moves by tasks', () => {
	expect(press(start(), 'L n n').position).toBe(2);
});

test('looking around keeps the narration', () => {
	expect(shown('n n l 3 Enter Enter')).toContain('Batch 2 is drained');
});

test.each([
	['exit_code', 'exit code 2'],
	['stopped', 'yes'],
	['stranded', 'h04'],
	['unreachable', 'no host'],
	['not_in_recap', 'h05 and h06'],
	['lowest_serving', '4 of 6'],
	['batches', '2 batches'],
	['batch_sizes', '2 and 2'],
	['plays', '"Rollout"'],
	['seconds', '7 seconds'],
	['{ran: Return to service}', 'h01 and h02'],
	['{times: Deploy}', '2'],
	['{tasks_on: h04}', '"Drain from the load balancer", "Deploy" and "Health check"'],
])('the engine answers %s', (measure, answer) => {
	expect(
		answerOf(`faults: [fail: h03@Health check]\nbeats:\n  - {ask: Well?, answer: ${measure}}`),
	).toBe(`Well? Answer: ${answer}.`);
});

test('the answer follows the run when a flag changes it', () => {
	const scenario = alterScenario(bundled('any-errors-fatal'), setup => ({
		...setup,
		options: {set: {serial: 3}},
	}));
	expect(captionOf(beatSessions(scenario)[4])[0]).toContain('Answer: h01, h02 and h03.');
});

test('a claim that the playbook no longer bears out is flagged on screen', () => {
	const session = openScenario(
		scenarioOf(`${head}beats:\n  - {say: All is lost., to: end, expect: {failed: 6}}`),
	);
	expect(captionOf(session)).toEqual([
		'Out of date: failed should be 6 hosts, not 0 hosts.',
		'All is lost.',
	]);
});

test('lines are found by their text, with what is nested under them', () => {
	const sourceOf = lines =>
		openScenario(scenarioOf(`${head}beats: [{lines: ${lines}}]`)).guide.source;
	expect(sourceOf('Drain from')).toEqual({file: 'site.yml', from: 7, to: 9});
	expect(sourceOf('[serial, any_errors]')).toEqual({file: 'site.yml', from: 4, to: 5});
	expect(sourceOf('hosts.ini:1-2')).toEqual({file: 'hosts.ini', from: 1, to: 2});
});

test('the longest narration that a beat may have is shown whole at 80x24', () => {
	const text = frame(
		openScenario(scenarioOf(`${head}beats: [say: ${'unbreakable '.repeat(39)}end]`)),
		small,
	);
	expect(text.match(/unbreakable/g)).toHaveLength(39);
	expect(text.split('\n')).toHaveLength(24);
});

test('no keys break a lesson or a challenge', () => {
	const key = fc.constantFrom(
		...'n n n p L L H f u m w z G g b Space Enter Esc Down Right Left a v # O 1 2 3 6 s'.split(' '),
	);
	const openings = Object.fromEntries(
		['exit-codes', 'handlers', 'challenge-half-capacity'].map(name => [
			name,
			openScenario(bundled(name), {hasPicker: true}),
		]),
	);
	fc.assert(
		fc.property(
			fc.constantFrom(...Object.keys(openings)),
			fc.array(key, {maxLength: 40, size: 'max'}),
			(name, keys) => {
				const session = press(openings[name], keys.join(' '), small);
				expect(frame(session, small).split('\n')).toHaveLength(24);
			},
		),
		{seed: 5, numRuns: 40},
	);
});
