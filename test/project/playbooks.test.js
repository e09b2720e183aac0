import {describe, expect, test} from 'vitest';
import {toJson} from '../../source/template/convert.js';
import {everyTask} from '../../source/project/playbook/load-blocks.js';
import {faultOf, firstTask, load, names, play, tasksOf} from './load.js';

const conditions = task => task.when.map(({value}) => value);
const shape = nodes =>
	nodes.map(node => (node.kind === 'task' ? node.name : {[node.origin]: shape(node.tasks)}));

describe('arguments', () => {
	test.each([
		[
			'copy: src=a dest="b c" mode={{ m | default(1) }}',
			{src: 'a', dest: 'b c', mode: '{{ m | default(1) }}'},
		],
		[
			'ansible.builtin.shell: X=1 run "a  b" chdir=/tmp',
			{_raw_params: 'X=1 run "a  b"', chdir: '/tmp'},
		],
		['command: run\n  args: {creates: x}', {_raw_params: 'run', creates: 'x'}],
		['shell: |\n    a\n      b\n  name: x', {_raw_params: 'a\n  b\n'}],
		['action: copy src=a', {src: 'a'}],
		['action: {module: copy src=a, dest: b}', {src: 'a', dest: 'b'}],
		['copy: "{{ options }}"', '{{ options }}'],
		['copy: {src: a}\n  args: "{{ options }}"', ['{{ options }}', {src: 'a'}]],
		[
			'copy: {src: a}\n  module_defaults: {ansible.builtin.copy: {src: b, dest: c}}',
			{src: 'a', dest: 'c'},
		],
	])('%j', (text, args) => {
		expect(toJson(firstTask(`- ${text}`).args)).toEqual(args);
	});

	test('local_action delegates to localhost', () => {
		expect(firstTask('- local_action: ansible.builtin.command ls')).toMatchObject({
			action: 'ansible.builtin.command',
			module: 'command',
			keywords: {delegate_to: {value: 'localhost'}},
		});
	});

	test('stray words are accepted, and fail the task when it runs', () => {
		expect(firstTask('- file: hello').refusal).toMatch(/name=value/);
	});
});

test('a task knows its lines, its loop and its conditions', () => {
	const task = firstTask(
		'- name: a\n  debug:\n  with_items: [1]\n  loop_control: {loop_var: x, break_when: done}\n  when: >\n    ready\n\n# b\n- debug:',
	);
	expect(task).toMatchObject({
		at: {line: 4},
		loop: {lookup: 'items', breakWhen: [{value: 'done'}]},
		when: [{at: {line: 8}}],
	});
	expect(task.lastLine).toBe(9);
	expect(toJson(task.loop.control)).toEqual({loop_var: 'x'});
});

test('each run of bare tasks is a block, but not inside a block', () => {
	const project = load({
		'site.yml': play(
			'- {name: a, debug: {}}\n- import_tasks: x.yml\n- block: [{name: c, debug: {}}]\n- {name: d, debug: {}}',
		),
		'x.yml': '- {name: b, debug: {}}',
	});
	expect(shape(project.plays[0].tasks)).toEqual([
		{tasks: ['a', {import: [{tasks: ['b']}]}]},
		{block: ['c']},
		{tasks: ['d']},
	]);
});

test('imports and blocks hand everything down', () => {
	const project = load({
		'site.yml': '- {import_playbook: inner.yml, when: one, tags: a, vars: {file: x}}',
		'inner.yml': play(
			'- {import_tasks: "{{ file }}.yml", when: two, tags: "c, d", run_once: true, vars: {v: 1, w: 1}}',
			'  tags: [b]',
		),
		'x.yml': '- {block: [{debug: {}, when: four, vars: {w: 2}}], when: three, throttle: 2}',
	});
	const [task] = tasksOf(project);
	expect(conditions(task)).toEqual(['one', 'two', 'three', 'four']);
	expect(task).toMatchObject({
		tags: ['a', 'b', 'c', 'd'],
		keywords: {run_once: {value: true}, throttle: {value: 2}},
	});
	expect(toJson(task.vars)).toEqual({v: 1, w: 2});
	expect(conditions(project.plays[0].gatherFacts)).toEqual(['one']);
});

describe('a dynamic include', () => {
	const project = load({
		'site.yml': play(
			'- when: outer\n  tags: outer\n  block:\n' +
				'  - {include_tasks: {file: "{{ f }}.yml", apply: {when: applied, tags: applied}}, when: own, tags: own, run_once: true, vars: {p: 1}}',
		),
		'x.yml': '- {name: x, debug: {}}',
		'broken.yml': '- debug: [',
	});
	const [include] = tasksOf(project);
	const ask = file => project.include(project.plays[0], include, new Map([['file', file]]));

	test("hands down its blocks' keywords, apply and its variables, and nothing else", () => {
		const [task] = everyTask(ask('x.yml').blocks);
		expect([conditions(task), task.tags, task.keywords, toJson(task.includeParameters)]).toEqual([
			['outer', 'applied'],
			['outer', 'applied'],
			{},
			{p: 1},
		]);
		expect(task.includedBy).toBe(include);
		expect(ask('x.yml')).toBe(ask('x.yml'));
	});

	test('reports a missing file, and throws for a broken one', () => {
		expect(ask('xx.yml').missing.hint).toBe('Did you mean "x.yml"?');
		expect(faultOf(() => ask('broken.yml')).exitCode).toBe(4);
	});

	test('counts every file that its name could come to', () => {
		expect(names(project.allTasks())).toEqual(['Gathering Facts', undefined, 'x']);
	});
});

test.each([
	[play('- debug:', '  serail: 1'), 4, '2:3', 'Did you mean "serial"?'],
	[play('- debug:', '  sudo: yes'), 4, '2:3', /Write "become:"/],
	[play('- debug:\n  wehn: x'), 4, '5:7', 'Did you mean "when"?'],
	[play('- wehn: x\n  debug:'), 4, '4:7', 'Did you mean "when"?'],
	[play('- copy:\n  src: a'), 4, '5:7', /indent it under copy/],
	[play('- debug:\n  serial: 1'), 4, '5:7', 'It belongs on a play.'],
	[play('- debug:\n  with_itmes: [1]'), 4, '5:7', 'Did you mean "with_items"?'],
	[play('- include: x.yml'), 1, '4:7', /include_tasks or import_tasks/],
	[play('- include_tasks: x.yml\n  become: true'), 4, '5:7', /apply/],
	[play('- import_tasks: x.yml\n  loop: [1]'), 4, '5:7', 'Use include_tasks instead.'],
	[play('- import_tasks: "{{ inventory_hostname }}.yml"'), 4, '4:7', /before any host/],
	[play("- command: echo it's"), 4, '4:16', /Balance/],
	['- name: a\n  debug:', 4, '2:3', /file of tasks/],
	['- tasks: []', 4, '1:3', /hosts: web/],
	['- import_playbook: site.yml', 1, '1:3', /itself/],
])('%j is refused', (text, exitCode, at, hint) => {
	expect(faultOf(() => load({'site.yml': text}))).toMatchObject({
		exitCode,
		at: `site.yml:${at}`,
		hint: typeof hint === 'string' ? hint : expect.stringMatching(hint),
	});
});

test('-e takes pairs, YAML and files, and the last wins', () => {
	const {extraVars} = load(
		{'x.yml': 'c: [3]'},
		{extraVars: ['a=1 b="two words" c=0', '{d: 4}', '@x.yml']},
	);
	expect(toJson(extraVars)).toEqual({
		a: '1',
		b: 'two words',
		c: [3],
		d: 4,
	});
	expect(faultOf(() => load({}, {extraVars: ['./x.yml']}))).toMatchObject({
		exitCode: 5,
		hint: 'Write -e @./x.yml',
	});
});

test('ansible.cfg', () => {
	const project = load(
		{
			'ansible.cfg':
				'# c\n[defaults]\nForks: 20 ; many\ninventory = a,\n  b\nforce_handlers=Yes\n[tags]\nskip = x, y',
			a: 'a1',
			b: 'b1',
		},
		{inventories: []},
	);
	expect(project.config).toMatchObject({forks: 20, forceHandlers: true, skipTags: ['x', 'y']});
	expect(names(project.inventory.hosts)).toEqual(['a1', 'b1']);
	expect(faultOf(() => load({'ansible.cfg': '[defaults]\nforks = 5 # five'}))).toMatchObject({
		exitCode: 5,
		at: 'ansible.cfg:2:1',
	});
});
