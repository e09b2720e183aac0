import {expect, test} from 'vitest';
import {toJson} from '../../source/template/convert.js';
import {faultOf, load, names, play, tasksOf} from './load.js';

const task = '- debug:';
const withRoles = (roles, files) => load({'site.yml': `- hosts: all\n  roles: ${roles}`, ...files});
const labels = project => tasksOf(project).map(({role}) => role.label);

test('dependencies come first, and inherit from the entry', () => {
	const project = withRoles('[{role: app, when: go, size: 80, vars: {v: 1}}]', {
		'roles/app/meta/main.yml': 'dependencies: [base]',
		'roles/app/defaults/main/a.yml': 'a: 1',
		'roles/app/defaults/main/b.yml': 'b: 2',
		'roles/app/tasks/main.yaml': task,
		'roles/base/tasks/main.yml': task,
	});
	const [base, app] = tasksOf(project);
	expect(labels(project)).toEqual(['base', 'app']);
	expect(base.when[0].value).toBe('go');
	expect(base.role.parent).toBe(app.role);
	expect(
		[app.role.defaults, app.role.parameters, app.role.entryVars].map(variables =>
			toJson(variables),
		),
	).toEqual([{a: 1, b: 2}, {size: 80}, {v: 1}]);
});

test('uses of a role are the same one unless parameters, vars, tags or when differ', () => {
	const {
		plays: [{roles}],
	} = withRoles(
		'[a, {role: a, become: true}, {role: a, x: 1}, {role: a, x: "1"}, {role: a, tags: t}, {role: a, when: w}]',
		{'roles/a/tasks/main.yml': task},
	);
	expect(roles.map(role => roles.findIndex(other => other.identity === role.identity))).toEqual([
		0, 0, 2, 3, 4, 5,
	]);
});

test("handlers: those of roles, then the play's, then those of imported roles", () => {
	const files = Object.fromEntries(
		['a', 'b', 'c'].map(name => [
			`roles/${name}/handlers/main.yml`,
			`- {name: ${name}, debug: {}}`,
		]),
	);
	const project = load({
		...files,
		'roles/b/meta/main.yml': 'dependencies: [a]',
		'site.yml': play(
			'- import_role: {name: c}',
			'  handlers: [{block: [{name: own, debug: {}, listen: x}]}]\n  roles: [b]',
		),
	});
	expect(names(project.plays[0].handlers)).toEqual(['a', 'b', 'own', 'c']);
	expect(project.plays[0].handlers[2]).toMatchObject({isHandler: true, listen: ['x']});
});

test('an argument spec adds its check', () => {
	const project = withRoles('[a]', {
		'roles/a/meta/argument_specs.yml': 'argument_specs: {main: {short_description: Serve}}',
		'roles/a/tasks/main.yml': task,
	});
	expect(tasksOf(project)[0]).toMatchObject({
		name: "Validating arguments against arg spec 'main' - Serve",
		tags: ['always'],
		implicit: true,
	});
});

test('include_role brings its role and handlers, privately unless asked', () => {
	const project = load({
		'site.yml': play('- include_role: {name: a}'),
		'roles/a/tasks/up.yml': task,
		'roles/a/handlers/main.yml': '- {name: h, debug: {}}',
	});
	const ask = more =>
		project.include(project.plays[0], tasksOf(project)[0], new Map([['name', 'a'], ...more]));
	expect(ask([['tasks_from', 'up']])).toMatchObject({
		roles: [{isPublic: false, allowDuplicates: true}],
		handlers: [{name: 'h'}],
	});
	expect(ask([['public', 'yes']]).roles[0].isPublic).toBe(true);
	expect(faultOf(() => ask([['tasks_from', 'upp']]))).toMatchObject({exitCode: 4});
});

test("roles are found by roles_path, in collections, and in a collection's own checkout", () => {
	const project = load({
		'ansible.cfg': '[defaults]\nroles_path = vendor',
		'galaxy.yml': 'namespace: my\nname: own',
		'site.yml': '- hosts: all\n  collections: [ns.c]\n  roles: [a, b, my.own.c]',
		'vendor/a/tasks/main.yml': task,
		'collections/ansible_collections/ns/c/roles/b/tasks/main.yml': task,
		'roles/c/tasks/main.yml': task,
	});
	expect(labels(project)).toEqual(['a', 'ns.c.b', 'my.own.c']);
});

test('a missing role and a circle of roles are errors', () => {
	expect(faultOf(() => withRoles('[ngnix]', {'roles/nginx/tasks/main.yml': task}))).toMatchObject({
		exitCode: 1,
		hint: 'Did you mean "nginx"?',
	});
	expect(
		faultOf(() => withRoles('[a]', {'roles/a/meta/main.yml': 'dependencies: [a]'})).message,
	).toBe('The role a depends on itself.');
});
