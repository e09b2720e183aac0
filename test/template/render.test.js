import {expect, test} from 'vitest';
import {releaseOf} from '../../source/base/releases/release.js';
import {
	equal,
	fromJson,
	mergeDicts,
	textValue,
	toBoolean,
	toJson,
	toText,
} from '../../source/template/convert.js';
import {parseLiteral} from '../../source/template/literal.js';
import {hasTemplates, holds, lookUp, render, renderOptional} from '../../source/template/render.js';
import {Float, LazyDict, Template} from '../../source/template/values.js';
import {scopeOf, variablesFrom} from './scope.js';

const written = json => fromJson(json, {templates: true});

test('drops members that are omit, and says when the whole value is', () => {
	const scope = scopeOf({});
	expect(
		toJson(render(written({a: '{{ no | default(omit) }}', b: [1, '{{ omit }}']}), scope)),
	).toEqual({b: [1]});
	expect(renderOptional(textValue('{{ omit }}'), scope)).toBeUndefined();
});

test('an error points at the template that names the undefined variable', () => {
	const at = line => ({file: {name: 'site.yml', path: 'site.yml', text: ''}, line, column: 1});
	const scope = scopeOf({url: new Template('http://{{ host }}', at(3))});
	expect(() => render(new Template('{{ url | upper }}', at(9)), scope)).toThrow(
		expect.objectContaining({details: {at: at(3), undefinedName: 'host'}}),
	);
});

test('suggests the filter that was meant', () => {
	expect(() => holds('1 | lenght', scopeOf({}))).toThrow(
		'No filter named \'lenght\'. Did you mean "length"?',
	);
});

test('a container with no templates comes back as the same object', () => {
	const web = Array.from({length: 100}, (_, index) => `web${index}`);
	const scope = scopeOf({groups: new Map([['web', web]])});
	expect(hasTemplates(web)).toBe(false);
	expect(render(textValue('{{ groups.web }}'), scope)).toBe(web);
	for (const [name, index] of [
		['web7', 7],
		['web99', 99],
		['web0', 0],
	]) {
		expect(
			render(
				textValue(
					`{{ ['${name}' in groups.web, groups.web.index('${name}'), 'db' in groups.web] }}`,
				),
				scope,
			),
		).toEqual([true, index, false]);
	}
});

test('changing a list in a template leaves the variable as it was', () => {
	const variables = variablesFrom('config: {ports: [80]}');
	const template = textValue('{% set _ = config.ports.append(443) %}{{ config.ports }}');
	expect(render(template, scopeOf(variables))).toEqual([80, 443]);
	expect(render(template, scopeOf(variables))).toEqual([80, 443]);
	expect(toJson(variables)).toEqual({config: {ports: [80]}});
});

test('reads only the variables that the result needs', () => {
	const scope = scopeOf(variablesFrom('{config: {a: "{{ x }}", b: "{{ y }}"}, x: 1, y: 2}'));
	const read = [];
	const get = name => {
		read.push(name);
		return scope.get(name);
	};

	expect(holds('(config | default({})).a == 1 or y', {...scope, get})).toBe(true);
	expect(read).toEqual(['config', 'x']);
});

test('a lazy dict renders its templates in its own scope', () => {
	class HostVariables extends LazyDict {
		scope = scopeOf(variablesFrom('{name: db1, url: "http://{{ name }}"}'));
		get = key => this.scope.get(key);
		keys = () => this.scope.names();
	}

	const scope = scopeOf({name: 'web1', other: new HostVariables()});
	expect(
		render(
			textValue('{{ other.url }} {{ other | dict2items | map(attribute="value") | last }}'),
			scope,
		),
	).toBe('http://db1 http://db1');
});

test('a broken conditional counts by its truth only where that is allowed', () => {
	expect(() => holds('[1]', scopeOf({}))).toThrow('boolean');
	expect(
		['[1]', '0', ''].map(condition => holds(condition, scopeOf({}), {allowBroken: true})),
	).toEqual([true, false, true]);
});

test.each([
	['items', [[1, [2]], 'a'], [1, [2], 'a']],
	['flattened', [[1, [2]], 'a'], [1, 2, 'a']],
	[
		'cartesian',
		[[1, 2], ['a']],
		[
			[1, 'a'],
			[2, 'a'],
		],
	],
	['sequence', 'count={{ 1 + 1 }}', ['1', '2']],
])('with_%s', (name, terms, items) => {
	expect(lookUp(name, written(terms), scopeOf({}))).toEqual(items);
});

test('with_first_found passes over an undefined name', () => {
	expect(
		lookUp('first_found', written([{files: ['{{ no }}.txt', 'release.txt']}]), scopeOf({})),
	).toEqual([expect.stringMatching(/release\.txt$/)]);
});

test.each([
	['80', '80'],
	['-1.50', '-1.5'],
	['.5', '0.5'],
	['True', 'True'],
	['[1, "a", None]', "[1, 'a', None]"],
	['{"a": (1, 2)}', "{'a': [1, 2]}"],
	['1,2', '[1, 2]'],
	['"a b"', 'a b'],
])('reads the literal %s', (text, shown) => {
	expect(toText(parseLiteral(text))).toBe(shown);
});

test.each(['true', 'web', '10.0.0.1', '010', '1+1', '[a]', '[true]', '1}}', '2024-01-01', ''])(
	'"%s" is no literal',
	text => {
		expect(parseLiteral(text)).toBeUndefined();
	},
);

test('converts, merges and compares values', () => {
	expect(['Yes', 'off', 1, 'maybe', null].map(value => toBoolean(value))).toEqual([
		true,
		false,
		true,
		undefined,
		undefined,
	]);
	expect(toJson(mergeDicts(fromJson({a: {x: 1}, l: [1]}), fromJson({a: {y: 2}, l: [2]})))).toEqual({
		a: {x: 1, y: 2},
		l: [2],
	});
	expect(equal(fromJson({a: [1]}), new Map([['a', [new Float(1)]]]))).toBe(true);
	expect(fromJson('{{ a }}')).toBe('{{ a }}');
});

test('before 2.19, rendered text is read back and a conditional is rendered first', () => {
	const scope = {...scopeOf({port: 80}), release: releaseOf('2.18')};
	expect(
		toJson(
			render(
				textValue(
					'{ "port": {{ port }}, "tls": {% if port == 443 %}true{% else %}false{% endif %} }',
				),
				scope,
			),
		),
	).toEqual({port: 80, tls: false});
	expect(render(textValue('[{{ port }}] is open'), scope)).toBe('[80] is open');
	expect(holds(textValue('{{ port }} == 80'), scope)).toBe(true);
});
