import {beforeAll, describe, expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {bundledFolder} from '../../source/bundled.js';
import {beatSessions, openScenario} from '../../source/session/lesson/open.js';
import {momentOf} from '../../source/session/session.js';
import {bundledScenarios} from '../../tools/course/runs.js';
import {displayOf, frame, press} from '../helpers/screen.js';
import {bundled, captionOf, reportOf} from './helpers.js';

const lessonNames =
	`rolling-update serial-ramp no-budget max-fail-percentage any-errors-fatal monitoring-stays-off fatal-block unreachable-is-not-fatal
	block-always always-hides-the-budget older-release rescue-drops-the-healthy meta-verbs first-host-decides already-up-to-date maintenance-window silent-stop
	clear-host-errors exit-codes delegation run-once strategies handlers restart-handler quorum tags partial-runs incident`.split(
		/\s+/,
	);

const small = displayOf('80x24');
const words = text => text.replaceAll('`', '').split(/\s+/).filter(Boolean);

/** The lines under the lesson's title, above the footer. */
function narrationIn(text, title) {
	const lines = text.split('\n');
	return lines.slice(lines.findIndex(line => line.startsWith(`─ ${title} `)) + 1, -1);
}

test('every bundled scenario ends as it expects, and each claim of each beat is true', async () => {
	const {exitCode, stdout} = await capture(['run', bundledFolder], {folder: '/nowhere'});
	expect(stdout).not.toMatch(/not as expected|does not load|expects nothing/);
	expect(exitCode).toBe(0);
});

test('any-errors-fatal is six hosts in twos, with a failed health check on h03', async () => {
	const {exitCode, hosts} = await reportOf(['any-errors-fatal']);
	expect(exitCode).toBe(2);
	expect(Object.values(hosts).map(({state}) => state)).toEqual([
		'in-service',
		'in-service',
		'failed',
		'stranded',
		'pending',
		'pending',
	]);
});

test('`lessons` lists the course in order, then the challenges, the repairs and free play', async () => {
	const {stdout} = await capture(['lessons', '--json'], {folder: '/nowhere'});
	const entries = JSON.parse(stdout);
	const names = entries.map(({name}) => name);
	expect(entries[0]).toEqual({name: 'rolling-update', title: 'A play, one batch at a time'});
	expect(names.slice(0, lessonNames.length)).toEqual(lessonNames);
	expect(names.slice(lessonNames.length).map(name => name.split('-')[0])).toEqual([
		...Array.from({length: 5}, () => 'challenge'),
		...Array.from({length: 3}, () => 'repair'),
		'demo',
		'sandbox',
	]);
});

const scripted = bundledScenarios()
	.filter(({beats}) => beats.length > 0)
	.map(scenario => [scenario.name, scenario]);

describe.each(scripted.filter(([name]) => lessonNames.includes(name)))(
	'the lesson %s',
	(_, scenario) => {
		let sessions;
		beforeAll(() => {
			sessions = beatSessions(scenario);
		});

		test('asks for a prediction, and ends with its takeaway', () => {
			const kinds = scenario.beats.map(({kind}) => kind);
			expect(kinds).toContain('question');
			expect(kinds.indexOf('takeaway')).toBe(kinds.length - 1);
		});

		test('lasts three minutes or more, and no longer than it says: read aloud at 140 words a minute, with 6 s to look at each beat and 25 s for each question', () => {
			const seconds = sessions.map(
				({guide}, index) =>
					(words(captionOf({guide}).join(' ')).length * 60) / 140 +
					(scenario.beats[index].kind === 'question' ? 25 : 6),
			);
			const minutes = seconds.reduce((sum, each) => sum + each) / 60;
			expect(minutes).toBeGreaterThanOrEqual(3);
			expect(minutes).toBeLessThanOrEqual(scenario.minutes);
		});

		test('asks about a run before it has ended or stranded a host', () => {
			const questions = sessions.filter(
				(_, index) =>
					scenario.beats[index].kind === 'question' && !scenario.beats[index + 1].restarts,
			);
			expect(
				questions
					.map(session => momentOf(session))
					.filter(({isEnd, counts}) => isEnd || counts.stranded > 0),
			).toHaveLength(0);
		});
	},
);

describe.each([
	['challenge-quiet-stranding', 'n m 1', 'n f', 'the run ended with exit code 2'],
	['challenge-beat-the-budget', 'w 5 2', 'w 4 1', 'h01 and h02 ran "Deploy"'],
	[
		'challenge-half-capacity',
		'n u',
		'n Down Down Down Down u',
		'at its lowest, web had 9 of 12 serving',
	],
	['challenge-monitoring-off', 'n f', 'b b n f', 'h02 ended with a guard off'],
	[
		'challenge-strand-no-one',
		'w 3 2 w 2 "50" Enter',
		'w 3 2',
		'24 of the single failures would strand a host',
	],
])('%s', (name, solution, mistake, reason) => {
	const verdictAfter = keys =>
		narrationIn(
			frame(press(openScenario(bundled(name)), `n ${keys} G`, small), small),
			bundled(name).title,
		)
			.join(' ')
			.replaceAll(/\s+/g, ' ');

	test('is not solved by doing nothing', () => {
		expect(verdictAfter('')).toContain('Not yet:');
	});

	test('is solved by keys', () => {
		expect(verdictAfter(solution)).toContain(
			`Solved! ${bundled(name).challenge.solution.text.replaceAll('`', '')}`,
		);
	});

	test('starts with any key that moves the run, and once solved counts as done', () => {
		const solved = press(
			openScenario(bundled(name), {hasPicker: true}),
			`G g ${solution} 1 G`,
			small,
		);
		expect(captionOf(solved)[0]).toContain('Solved!');
		expect(press(solved, 'Esc', small).request).toEqual({kind: 'picker', isDone: true});
	});

	test('says what a wrong attempt lacks', () => {
		expect(verdictAfter(mistake)).toContain(`Not yet: ${reason}.`);
	});

	test('shows a hint, and a solution that wins', () => {
		expect(press(openScenario(bundled(name)), 'n H 1').message.text).toBe(
			bundled(name).challenge.hints[0],
		);
		expect(verdictAfter('H 3')).toContain('Solved!');
	});
});

test.each([
	['challenge-beat-the-budget', 'w 2 "none" Enter', 'You may change only strategy'],
	['challenge-beat-the-budget', 'I Enter', 'The faults that it starts with stay.'],
	['challenge-half-capacity', 'w 1 "6" Enter', 'The settings stay as they are.'],
	['challenge-half-capacity', 'v Right v u', 'You have 1 fault to spend'],
	['challenge-monitoring-off', 'n u', 'You may inject only fail.'],
])('%s refuses the shortcut %s', (name, keys, reason) => {
	expect(captionOf(press(openScenario(bundled(name)), `n ${keys} G`))[0]).toContain(
		`Against the rules: ${reason}`,
	);
});
