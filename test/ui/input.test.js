import {afterEach, describe, expect, test, vi} from 'vitest';
import {openScenario} from '../../source/session/lesson/open.js';
import {advance, Store} from '../../source/ui/store.js';
import {scenarioNamed} from '../helpers/machine.js';
import {displayOf, fatalRollout, frame, open, press} from '../helpers/screen.js';
import {head, scenarioOf} from '../scenario/helpers.js';

const start = await open({files: fatalRollout});
const display = displayOf('100x30');

/** Where a text is first on screen. */
function pointOf(session, text) {
	const lines = frame(session, display).split('\n');
	const row = lines.findIndex(line => line.includes(text));
	return {row, column: lines[row].indexOf(text)};
}

const click = (session, text) =>
	advance(session, {kind: 'click', at: pointOf(session, text)}, display);
const wheel = (session, text, direction) =>
	advance(session, {kind: 'wheel', at: pointOf(session, text), direction}, display);

describe('a click', () => {
	test('selects a host or a delegate, and a second one opens its story', () => {
		expect(click(start, 'h04').selected.name).toBe('h04');
		expect(click(start, 'lb1').selected.name).toBe('lb1');
		expect(frame(click(click(start, 'h04'), 'h04'))).toContain('The story of h04');
	});

	test('finds the worst host of a cell that stands for many', async () => {
		const fleet = await open({
			files: {...fatalRollout, 'hosts.ini': '[web]\nh[0001:5000]\n[lb]\nlb1\n'},
		});
		const session = press(fleet, 'n / "h0002" Enter f n / "h4000" Enter');
		const {selected} = click(session, '×');
		expect(session.timeline.at(session.position).stateOf(selected)).toBe('failed');
	});

	test('opens a tab, and presses the key of a hint', () => {
		expect(click(start, 'timeline').view).toBe('timeline');
		expect(click(start, 'n/p').position).toBe(1);
		expect(click(press(start, 'n n'), 'p task').position).toBe(1);
		expect(click(start, 'quit').request).toEqual({kind: 'quit'});
	});

	test('chooses a row of a menu, and closes the menu from outside it', () => {
		const menu = press(start, 'n m');
		expect(click(menu, 'end_play').timeline.setup.faults).toMatchObject([{verb: 'end_play'}]);
		expect(click(menu, 'Hosts').overlay).toBeUndefined();
	});

	test("picks a host in answer to a lesson's question", () => {
		const question = press(openScenario(scenarioNamed('any-errors-fatal')), 'n n n');
		expect(frame(click(question, '○ h04'))).toMatch(/★ picked.*Your answer: h04/s);
	});

	test('on nothing changes nothing', () => {
		expect(click(start, 'Ansible 2')).toEqual({...start, request: undefined});
	});
});

test('the wheel scrolls text, and moves in a menu and on the grid', () => {
	expect(wheel(press(start, '?'), 'Keys', 'down').scroll).toBe(3);
	expect(wheel(press(start, 'm'), 'end_host', 'down').overlay.cursor).toBe(1);
	expect(wheel(start, 'h01', 'down').selected.name).toBe('h03');
});

describe('motion', () => {
	afterEach(() => vi.useRealTimers());

	function positionsAfter(session, keys, hasMotion = true) {
		vi.useFakeTimers();
		const store = new Store(session, {...display, hasMotion});
		const drawn = [];
		store.subscribe(() => {
			const {passing, session} = store.snapshot();
			drawn.push((passing ?? session).position);
		});
		for (const key of keys) {
			store.press(key);
		}

		vi.advanceTimersByTime(1200);
		return [...new Set(drawn)];
	}

	test('plays a jump forward, unless it is turned off', () => {
		expect(positionsAfter(start, 'b')).toEqual([1, 2, 3, 4]);
		expect(positionsAfter(start, 'b', false)).toEqual([4]);
		expect(positionsAfter(press(start, 'b'), 'g')).toEqual([0]);
	});

	test('is skipped by the next key, which acts on where the jump ends', () => {
		expect(positionsAfter(start, 'bn')).toEqual([1, 5]);
	});

	test('plays the steps between two beats of a lesson', () => {
		expect(positionsAfter(openScenario(scenarioNamed('any-errors-fatal')), 'n')).toEqual([
			1, 2, 3, 4,
		]);
	});
});

test("the presenter's layout has no tabs and no notes, and ignores a clicker's blank key", () => {
	const present = {...display, layout: 'present'};
	const scenario = scenarioOf(
		`${head}beats:\n  - {say: Look here., notes: Ask the back row.}\n  - say: Next.`,
	);
	const session = openScenario(scenario, {showsNotes: true});
	expect(frame(session, display)).toContain('Ask the back row.');
	expect(frame(session, present)).toMatch(
		/h06.*Drain from the load balancer → Deploy.*Look here\./s,
	);
	expect(frame(session, present)).not.toMatch(/back row|2 source/);
	expect(press(session, 'b .', present)).toBe(session);
});

test('undo says what is no longer so', () => {
	expect(press(start, 'f z').message.text).toMatch(/^Undone\. No longer armed: h01 fails/);
	expect(press(start, 'w 1 "3" Enter z').message.text).toBe('Undone. serial is 2 again.');
});

test('end_role outside a role is refused', () => {
	const session = press(start, 'n m 4');
	expect(session.timeline.setup.faults).toEqual([]);
	expect(session.message.text).toBe(
		'end_role only works inside a role, and "Deploy" is not in one.',
	);
});

test('notes are folded in the findings until o opens them', async () => {
	const sweep = press(await open({folder: 'scenarios/demo'}), 'x');
	const wide = displayOf('120x40');
	expect(frame(sweep, wide)).toMatch(/▸ \d notes?, o opens/);
	expect(frame(sweep, wide)).not.toContain('left-out note');
	expect(frame(press(sweep, 'o'), wide)).toContain('left-out note');
});
