import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {LimitError} from '../../source/base/limits.js';
import {textValue, toJson} from '../../source/template/convert.js';
import {parseLiteral} from '../../source/template/literal.js';
import {Timed} from '../../source/template/python/time.js';
import {holds, render} from '../../source/template/render.js';
import {Float, OpenDict, TemplateError, Unknown} from '../../source/template/values.js';
import {fuzzSettings, fuzzTimeout} from '../helpers/fuzz.js';
import {scopeOf, tableVariables, tables} from './scope.js';

const scope = scopeOf(
	new Map([
		...tableVariables,
		['secret', new Unknown('vault', 'secret')],
		['result', new OpenDict(new Unknown('result', 'result'))],
	]),
);
const sources = fs
	.readdirSync(tables)
	.filter(name => name.endsWith('.txt'))
	.flatMap(name => fs.readFileSync(path.join(tables, name), 'utf8').split('\n'))
	.map(line => line.split('  ==>  ')[0]);
const namesAfter = pattern =>
	fc.constantFrom(
		...new Set(sources.flatMap(source => [...source.matchAll(pattern)].map(match => match[1]))),
	);
const tokensOf = source => source.match(/\w+|'[^']*'|{[{%#]|[}%#]}|./g) ?? [];

const atom = fc.constantFrom(
	...tableVariables.keys(),
	...'secret result nosuch omit none true 0 -1 2 1.5 1e308 10**20 "" "a" "%s" "(" "{}" [] {} (1,2) range(3) range [[1,2]] [secret]'.split(
		' ',
	),
);
const {expression} = fc.letrec(tie => {
	const operand = tie('expression');
	const list = fc.array(operand, {maxLength: 3}).map(items => items.join(', '));
	const form = (write, ...parts) => fc.tuple(...parts).map(values => `(${write(...values)})`);
	return {
		expression: fc.oneof(
			{maxDepth: 2},
			{arbitrary: atom, weight: 6},
			{
				arbitrary: form(
					(a, name, args) => `${a} | ${name}(${args})`,
					operand,
					namesAfter(/\| (\w+)/g),
					list,
				),
				weight: 6,
			},
			form((a, name, args) => `${a} is ${name}(${args})`, operand, namesAfter(/ is (\w+)/g), list),
			form((a, name, args) => `${a}.${name}(${args})`, operand, namesAfter(/\.(\w+)\(/g), list),
			form((name, args) => `q('${name}', ${args})`, namesAfter(/(?:q|lookup)\('(\w+)/g), list),
			form(
				(a, operator, b) => `${a} ${operator} ${b}`,
				operand,
				fc.constantFrom(...'+ - * / // % ** ~ == < in and or if'.split(' ')),
				operand,
			),
			form((a, b, colon) => `${a}[${b}${colon}]`, operand, operand, fc.constantFrom('', ':')),
			form((a, b) => `{${a}: [${b}]}`, operand, list),
		),
	};
});

const mutated = fc
	.tuple(
		fc.constantFrom(...sources),
		fc.nat(),
		fc.nat(2),
		fc.oneof(atom, fc.constantFrom(...new Set(sources.flatMap(source => tokensOf(source))))),
	)
	.map(([source, place, removed, added]) =>
		tokensOf(source)
			.toSpliced(place % (tokensOf(source).length + 1), removed, added)
			.join(''),
	);

function isValue(value) {
	if (Array.isArray(value) || value instanceof Map) {
		return [...value].every(member => isValue(member));
	}

	return (
		value === null ||
		['string', 'boolean', 'bigint'].includes(typeof value) ||
		Number.isSafeInteger(value) ||
		[Float, Timed, Unknown].some(type => value instanceof type)
	);
}

function givesValueOrTemplateError(run) {
	let value = null;
	try {
		value = run();
	} catch (error) {
		if (!(error instanceof TemplateError || error instanceof LimitError)) {
			throw error;
		}
	}

	expect(isValue(value), JSON.stringify(toJson(value ?? null))).toBe(true);
}

test.each([
	['generated expressions', expression.map(source => `{{ ${source} }}`)],
	['damaged templates', mutated],
])('%s give a value or a TemplateError', fuzzTimeout, (_, arbitrary) => {
	fc.assert(
		fc.property(arbitrary, source => {
			givesValueOrTemplateError(() => render(textValue(source), scope));
			givesValueOrTemplateError(() => holds(textValue(source.slice(2, -2)), scope));
			givesValueOrTemplateError(() => parseLiteral(source.slice(2, -2)) ?? null);
		}),
		fuzzSettings(2000),
	);
});
