import {expect, test} from 'vitest';
import {toJson} from '../../source/template/convert.js';
import {Float, Template, Unknown} from '../../source/template/values.js';
import {parseYamlText} from '../../source/template/yaml-values.js';
import {faultOf, load, play, tasksOf, variablesOf} from './load.js';

const read = text => load({'v.yml': text}).readVariables('/no/such/project/v.yml');

test.each([
	['y', 'y'],
	['089', '089'],
	['0:30', '0:30'],
	['1e3', '1e3'],
	['.', '.'],
	['yes', true],
	['Off', false],
	['~', null],
	['0644', 420],
	['-0x1F', -31],
	['1_000', 1000],
	['1:30', 90],
	['1.10', new Float(1.1)],
	['1.0e+3', new Float(1000)],
	['9007199254740993', 9_007_199_254_740_993n],
	['"5"', '5'],
	['!!str 5', '5'],
	['"{{ x }}"', '{{ x }}'],
])('%s reads as PyYAML reads it', (text, value) => {
	expect(parseYamlText(text)).toStrictEqual(value);
});

test('markers make a template, except in keys and under !unsafe', () => {
	const variables = read(
		'a: "{{ x }}"\nb: !unsafe "{{ x }}"\nc: !unsafe ["{{ x }}"]\n"{{ k }}": 1',
	);
	expect(variables.get('a')).toBeInstanceOf(Template);
	expect(variables.get('a').at).toMatchObject({line: 1, column: 4});
	expect([variables.get('b'), variables.get('c'), variables.get('{{ k }}')]).toEqual([
		'{{ x }}',
		['{{ x }}'],
		1,
	]);
});

test('a vaulted value is unknown and keeps nothing of its text', () => {
	const secret = read('a: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  6162\n').get('a');
	expect(secret).toBeInstanceOf(Unknown);
	expect(secret).toMatchObject({cause: 'vault', subject: 'a vaulted value'});
	expect(JSON.stringify(secret)).not.toMatch(/AES256|6162/);
});

test('a vaulted file is a warning', () => {
	const project = load({
		'group_vars/all/vault.yml': '$ANSIBLE_VAULT;1.1;AES256\n6162\n',
		'group_vars/all/vars.yml': 'a: 1',
	});
	expect(variablesOf(project, 'h1')).toEqual({a: 1});
	expect(project.vaultedFiles).toEqual(['group_vars/all/vault.yml']);
	expect(project.warnings).toHaveLength(1);
});

test('own keys beat merged ones, the first merged mapping wins, and so does the last duplicate', () => {
	expect(
		toJson(read('a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 0, <<: [*a, *b], x: 3}').get('c')),
	).toEqual({x: 3, y: 1, z: 2});
});

test('quotes and brackets may go on at any indentation, and later lines keep their numbers', () => {
	const [first, second] = tasksOf(
		load({'site.yml': play('- debug:\n    msg: "a\nb"#c\n    l: [1,\n2\n]\n- debug:')}),
	);
	expect(toJson(first.args)).toEqual({msg: 'a b', l: [1, 2]});
	expect(second.at.line).toBe(10);
});

test('JSON keeps its own numbers', () => {
	expect(read('{"a": 1e3, "b": 2.0, "c": 2}')).toStrictEqual(
		new Map([
			['a', new Float(1000)],
			['b', new Float(2)],
			['c', 2],
		]),
	);
});

test.each(['\u0085', '\u2028', '\u2029'])('%j ends a line, except in JSON', end => {
	expect(toJson(read(`serial: 3${end}\n# a note${end}b: "x"${end}`))).toEqual({serial: 3, b: 'x'});
	expect(toJson(read(`{"a": "x${end}y"}`))).toEqual({a: `x${end}y`});
});

test('tags give pairs, sets and decoded text', () => {
	const text = 'a: !!omap [x: 1, y: 2]\nb: !!pairs [x: 1, x: 2]\nc: !!set {x, y}\nd: !!binary aGk=';
	expect(toJson(read(text))).toEqual({
		a: [
			['x', 1],
			['y', 2],
		],
		b: [
			['x', 1],
			['x', 2],
		],
		c: ['x', 'y'],
		d: 'hi',
	});
});

test('a BOM and CRLF change nothing', () => {
	expect(toJson(read('\uFEFFa: |\r\n  é\r\nb: 1\r\n'))).toEqual({a: 'é\n', b: 1});
});

test.each([
	['a: 1\nb: {{ x }}\n', 'v.yml:2:4', /quoted as a whole/],
	['a: {{ x }} y\n', 'v.yml:1:12', /quoted as a whole/],
	['a:\n\tb: 1\n', 'v.yml:2:1', /not tabs/],
	['a: b: c\n', 'v.yml:1:5', /holds ": "/],
	['a: "x" y\n', 'v.yml:1:8', /must end with it/],
	['a: [1\nb: 2\nc: 3\n', 'v.yml:2:1', /brackets/],
	['a: 1\n---\nb: 2\n', 'v.yml:2:1', /Remove/],
	['a: *.yml\n', 'v.yml:1:4', /Quote/],
	['a: !!omap [x]\n', 'v.yml:1:11', /- key: value/],
	['a\0:\0', undefined, /UTF-16/],
])('%j is refused with its place and a hint', (text, at, hint) => {
	expect(faultOf(() => read(text))).toMatchObject({
		exitCode: 4,
		at,
		hint: expect.stringMatching(hint),
	});
});

const chain = (count, body) =>
	Array.from(
		{length: count},
		(_, index) => `a${index + 1}: &a${index + 1} ${body(`*a${index}`)}`,
	).join('\n');

test.each([
	[
		'aliases that multiply',
		`a0: &a0 x\n${chain(30, alias => `[${alias}, ${alias}]`)}`,
		/Aliases expand/,
	],
	['nesting', `a: ${'['.repeat(5000)}${']'.repeat(5000)}`, /nested more than/],
	[
		'nesting through aliases',
		`a0: &a0 x\n${chain(300, alias => `[${alias}]`)}`,
		/nested more than/,
	],
	['entries', `a: [${'1,'.repeat(1_100_000)}]`, /entries/],
])('%s past the limit is refused', (_, text, message) => {
	expect(faultOf(() => read(text))).toMatchObject({
		exitCode: 1,
		message: expect.stringMatching(message),
	});
});
