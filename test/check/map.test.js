import {afterEach, expect, test, vi} from 'vitest';
import {checkOf} from '../../source/session/sweep-view.js';
import {Store} from '../../source/ui/store.js';
import {
	displayOf,
	fatalRollout,
	frame,
	inkFrame,
	legendOf,
	open,
	press,
} from '../helpers/screen.js';

afterEach(() => {
	vi.useRealTimers();
});

async function swept(files = fatalRollout, keys = '') {
	const session = press(await open({files}), `${keys} x`);
	checkOf(session).work();
	return session;
}

test.each(['60x20', '80x24', '120x40'])('the map at %s', async size => {
	expect(frame(press(await swept(), 'Down Right'), displayOf(size))).toMatchSnapshot();
});

test('the map is plain ASCII when asked', async () => {
	expect(inkFrame(await swept(), displayOf('100x30', {ascii: true}))).toMatch(/^[\n -~]+$/);
});

test('Enter on a cell opens that run at the fault, and z takes it back', async () => {
	const session = press(await swept(), 'Down Right Enter');
	expect(session.timeline.setup.faults).toEqual([
		{kind: 'fail', host: 'h03', task: 'Health check'},
	]);
	expect(legendOf(frame(session))).toEqual({
		pending: 2,
		'in-service': 2,
		stranded: 1,
		failed: 1,
	});
	expect(press(session, 'z').timeline.setup.faults).toEqual([]);
});

test('Enter on a finding opens its example, with a harmed host selected', async () => {
	const onFinding = press(await swept(), 'Tab');
	expect(frame(onFinding)).toContain('If h01 fails "Deploy", h02 is stranded.');
	const session = press(onFinding, 'Enter');
	expect([session.view, session.selected.name, session.position]).toEqual(['hosts', 'h02', 2]);
});

test('the sweep is of the run without its faults, and is kept when they change', async () => {
	const session = await swept(fatalRollout, 'f');
	expect(checkOf(session).healthy.setup.faults).toEqual([]);
	expect(checkOf(press(session, 'Enter x'))).toBe(checkOf(session));
});

test('with no drain step, the map does not call the playbook sound', async () => {
	const session = await swept({
		...fatalRollout,
		'site.yml': '- hosts: web\n  gather_facts: false\n  tasks:\n    - command: step\n',
	});
	expect(frame(session)).toContain('No drain or return step was recognised');
});

test('keys work before the sweep has begun, and it goes on between them', async () => {
	vi.useFakeTimers({toFake: ['setTimeout', 'clearTimeout']});
	const session = press(await open({files: fatalRollout}), 'x Down Right Tab Enter');
	expect([session.message.text, checkOf(session).isFinished]).toEqual([
		'The sweep has no verdict here yet.',
		false,
	]);

	const store = new Store(session, displayOf());
	const stop = store.subscribe(() => undefined);
	vi.runAllTimers();
	stop();
	expect(checkOf(session).isFinished).toBe(true);
});
