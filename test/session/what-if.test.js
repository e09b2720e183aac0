import {expect, test} from 'vitest';
import {loadProject} from '../../source/project/load-project.js';
import {momentOf} from '../../source/session/session.js';
import {advance} from '../../source/ui/store.js';
import {displayOf, fatalRollout, frame, legendOf, open, press} from '../helpers/screen.js';

const start = await open({files: fatalRollout});

test.each([
	['1 "3" Enter', {set: {serial: 3}}],
	['1 "1,50%" Enter', {set: {serial: [1, '50%']}}],
	['1 "none" Enter', {set: {serial: null}}],
	['2 "49" Enter', {set: {max_fail_percentage: 49}}],
	['3 Enter', {set: {any_errors_fatal: false}}],
	['4 Enter', {set: {force_handlers: true}}],
	['5 Enter', {set: {strategy: 'free'}}],
	['6 "2" Enter', {forks: 2}],
	['8 "a, b" Enter', {tags: ['a', 'b']}],
	['9 "a" Enter', {skipTags: ['a']}],
	['PageDown Up Enter "h0[1-2]:h03" Enter', {limit: 'h0[1-2]:h03'}],
])('w %s sets %j and compares', (keys, options) => {
	const session = press(start, `w ${keys}`);
	expect(session.timeline.setup.options).toMatchObject(options);
	expect(session.view).toBe('compare');
	expect(press(session, 'z').timeline.setup).toEqual(start.timeline.setup);
});

test('the comparison marks what a setting changed', () => {
	const text = frame(press(start, 'n f G w 3 Enter'), displayOf('120x40'));
	expect(text).toMatch(/≠ stranded +1 +0/);
	expect(text).toMatch(/ {2}failed +1 +1/);
	expect(text).toContain('▲ → ● h02');
});

test('the comparison tells whether a setting is safer, with no fault armed', () => {
	const compared = keys => frame(press(start, keys), displayOf('80x24'));
	expect(compared('w 1 "3" Enter')).toMatch(
		/worst that one fault does.*≠ stranded +1 host +2 hosts/s,
	);
	expect(compared('w 3 Enter')).toMatch(/≠ stranded +1 host +none/);
	expect(compared('n f 6')).not.toContain('worst that one fault');
});

test('two releases are compared side by side', () => {
	const session = press(start, 'n u w PageDown Down Enter 5');
	expect(session.timeline.project.release.version).toBe('2.16.3');
	expect(frame(session, displayOf('120x40'))).toMatch(
		/Ansible 2.20.3, at the end.*Ansible 2.16.3, at the end/s,
	);
	expect(press(session, 'z').timeline.project.release.version).toBe('2.20.3');
});

test('a value that cannot be used leaves the run as it was', () => {
	const session = press(start, 'w 6 "many" Enter');
	expect(session.timeline).toBe(start.timeline);
	expect(frame(session)).toContain('forks is a whole number');
});

test('an assumption can be answered, and the answer taken back', async () => {
	const tasks =
		'  tasks:\n    - {command: probe, register: probe}\n    - name: Mend\n      command: mend\n      when: probe.stdout == "due"\n';
	const session = press(
		await open({
			files: {...fatalRollout, 'site.yml': `- hosts: web\n  gather_facts: false\n${tasks}`},
		}),
		'n n',
	);
	const statuses = keys =>
		momentOf(press(session, keys))
			.step.outcomes.slice(0, 2)
			.map(({status}) => status);
	expect(frame(session)).toContain('1 assumption');
	expect(statuses('a Enter 1')).toEqual(['skipped', 'skipped']);
	expect(statuses('a Enter 3')).toEqual(['skipped', 'changed']);
	expect(statuses('a Enter 1 a "take back" Enter')).toEqual(['changed', 'changed']);
});

test('drain and return steps can be marked', async () => {
	const site = fatalRollout['site.yml']
		.replace('Drain from the load balancer', 'Alpha')
		.replace('Return to service', 'Omega');
	const session = await open({files: {...fatalRollout, 'site.yml': site}});
	expect(frame(session)).toContain('no drain step recognised');
	expect(legendOf(frame(press(session, 'd "alpha" Enter 1 d "omega" Enter 2 n f G')))).toEqual({
		failed: 1,
		stranded: 1,
		pending: 4,
	});
});

function save(session, site) {
	const project = loadProject({
		...session.timeline.setup.sources,
		files: {...fatalRollout, 'site.yml': site},
	});
	return advance(session, {kind: 'reloaded', project}, displayOf());
}

test('a reload keeps the faults, the place and the selection', () => {
	const before = press(start, 'b n n l f');
	const after = save(
		before,
		fatalRollout['site.yml'].replace('  tasks:\n', '  tasks:\n    - ping:\n'),
	);
	expect(momentOf(after).step).toMatchObject({name: 'Deploy', batch: {number: 1}});
	expect(after.selected.name).toBe('h04');
	expect(legendOf(frame(press(after, 'G')))).toEqual({
		failed: 1,
		stranded: 1,
		'in-service': 2,
		pending: 2,
	});
});

test("a save that takes a fault's task away drops that fault, and says so", () => {
	const after = save(
		press(start, 'n f n p l F "health" Enter'),
		fatalRollout['site.yml'].replace('Deploy', 'Ship it'),
	);
	expect(after.timeline.setup.faults).toEqual([{kind: 'fail', host: 'h02', task: 'Health check'}]);
	expect(frame(after)).toContain('h01 fails "Deploy"');
});

test('a fault that names its task by line follows the task through an edit', async () => {
	const site = fatalRollout['site.yml'].replace('Health check', 'Deploy');
	const before = press(await open({files: {...fatalRollout, 'site.yml': site}}), 'n n f');
	expect(before.timeline.setup.faults[0].task).toBe('site.yml:12');
	expect(save(before, `# One\n# Two\n${site}`).timeline.setup.faults[0].task).toBe('site.yml:14');
});

test('a value that the setting has already is not called a change', () => {
	expect(press(start, 'w 1 "2" Enter').message.text).toBe('Set serial to 2.');
});
