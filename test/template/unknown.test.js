import {describe, expect, test} from 'vitest';
import {findUnknown, textValue, toJson} from '../../source/template/convert.js';
import {evaluate, holds, lookUp, render, renderPartly} from '../../source/template/render.js';
import {OpenDict, TemplateError, Unknown} from '../../source/template/values.js';
import {scopeOf} from './scope.js';

const scope = scopeOf({
	health: new OpenDict(
		new Unknown('result', 'health'),
		[
			['rc', 0],
			['changed', true],
			['failed', false],
		],
		new Set(['skipped']),
	),
	secret: new Unknown('vault', 'secret'),
	command: textValue('drain {{ health.node }} --force'),
	name: 'web',
});

describe('an unknown decides the result', () => {
	test.each([
		['health.status == 200', 'health.status'],
		['health.json.nodes[0].state', 'health.json.nodes[0].state'],
		["'up' in health.stdout", 'health.stdout'],
		["'status' in health", 'health.status'],
		["health.get('status', 1)", 'health.status'],
		['health.status is defined', 'health.status'],
		['health.status | default(200)', 'health.status'],
		['(health.stdout | from_json).ok is defined', 'health.stdout.ok'],
		['not health.ok', 'health.ok'],
		['true and health.ok', 'health.ok'],
		['health.ok or false', 'health.ok'],
		['health.ok and nosuch', 'health.ok'],
		['1 if health.ok else 2', 'health.ok'],
		['health.ok | ternary(1, 2)', 'health.ok'],
		['[health.a, 1] | max', 'health.a'],
		['[health.a] | select | list', 'health.a'],
		['[health.a] == [1]', 'health.a'],
		["{'a': secret} | to_json", 'secret'],
		['health | length', 'health'],
		['({} | combine(health)).status', 'health.status'],
		["'%s' % secret", 'secret'],
		["lookup('env', 'HOME')", "lookup('env', 'HOME')"],
		["lookup('pipe', 'date')", "lookup('pipe')"],
		["lookup('file', '/etc/hostname')", '/etc/hostname'],
		["lookup('community.general.dig', name)", 'the community.general.dig lookup'],
		["name | json_query('a')", 'the json_query filter'],
		['name | own_filter', 'the own_filter filter'],
		['60 | random', 'a random choice'],
	])('%s', (expression, subject) => {
		expect(evaluate(expression, scope)).toBeInstanceOf(Unknown);
		expect(evaluate(expression, scope).subject).toBe(subject);
	});
});

describe('what is known settles it', () => {
	test.each([
		['false and health.ok', false],
		['health.ok and false', false],
		['health.ok or true', true],
		['health.rc == 0', true],
		[
			'health is changed and health is succeeded and health is not skipped and health is reachable',
			true,
		],
		['health.skipped is defined', false],
		['secret is defined', true],
		['command is defined', true],
		['[secret, 1] | length == 2', true],
		['1 in [secret, 1]', true],
		["({'a': secret} | combine({'b': true})).b", true],
		['true | ternary(true, secret)', true],
	])('%s', (expression, expected) => {
		expect(holds(expression, scope)).toBe(expected);
	});
});

test('undefined stays an error beside an unknown', () => {
	expect(() => render(textValue('{{ secret }} {{ nosuch }}'), scope)).toThrow(TemplateError);
	expect(() => holds('secret == nosuch', scope)).toThrow("'nosuch' is undefined");
});

test('a string with an unknown part is unknown, and keeps its known parts for showing', () => {
	const value = new Map([
		['cmd', textValue('kubectl {{ command }} {{ name }}')],
		['size', textValue('{{ command | length }}')],
	]);
	expect(findUnknown(render(value, scope)).subject).toBe('health.node');
	expect(toJson(renderPartly(value, scope))).toEqual({
		cmd: 'kubectl drain <unknown> --force web',
		size: '<unknown>',
	});
	expect(renderPartly(textValue('a {% if secret %}b{% endif %} c'), scope)).toBe('a <unknown> c');
});

test('what an unknown branch might set is not taken for undefined', () => {
	expect(
		render(textValue('{% if secret %}{% set a = 1 %}{% endif %}{{ a }}'), scope),
	).toBeInstanceOf(Unknown);
});

test('a loop over an unknown is unknown, but one over a list with an unknown item is not', () => {
	expect(lookUp('items', textValue('{{ health.stdout_lines }}'), scope)).toBeInstanceOf(Unknown);
	expect(lookUp('dict', textValue('{{ health }}'), scope)).toBeInstanceOf(Unknown);
	expect(lookUp('items', ['a', textValue('x{{ secret }}')], scope)).toHaveLength(2);
});
