import fc from 'fast-check';
import {expect, test} from 'vitest';
import {InputError} from '../../source/base/input-error.js';
import {parseKeyValues} from '../../source/project/playbook/key-value.js';
import {fuzzSettings, fuzzTimeout} from '../helpers/fuzz.js';
import {load, names, play} from './load.js';

const check = (...parts) => fc.assert(fc.property(...parts), fuzzSettings(300));
const textOf = (pieces, maxLength = 25) =>
	fc.array(fc.constantFrom(...pieces), {maxLength, size: 'max'}).map(parts => parts.join(''));

/** Whatever the input, the only way to fail is an InputError. */
function accepted(work) {
	try {
		return work();
	} catch (error) {
		expect(error).toBeInstanceOf(InputError);
	}
}

test('INI: any text gives distinct hosts or a message', fuzzTimeout, () => {
	const pieces = [
		...'\n\n\n  []:=#;"\'\\a01é(,{',
		'[a]\n',
		'[b:children]\n',
		'[a:vars]\n',
		'[all:children]\n',
		'all',
		'[0:2]',
		'{{',
		' x=',
		'ansible_group_priority=',
		'__proto__',
	];
	check(textOf(pieces), text => {
		const hosts = names(accepted(() => load({'hosts.ini': text}).inventory.match('all')) ?? []);
		expect(new Set(hosts).size).toBe(hosts.length);
	});
});

test('patterns: any text selects distinct hosts or gives a message', fuzzTimeout, () => {
	const {inventory} = load({'hosts.ini': '[web]\nw[1:4]\n[db]\nw2\nd.1'});
	check(
		textOf([...String.raw`,: !&~*?[]()-01.\^@`, 'web', 'db', 'w', 'all', '[1:2]'], 8),
		pattern => {
			const hosts = accepted(() => inventory.match(pattern)) ?? [];
			expect(new Set(hosts).size).toBe(hosts.length);
		},
	);
});

test('k=v: any text gives pairs or a message', fuzzTimeout, () => {
	check(
		textOf([...'  \n=\\"\'ab{}%#', '{{', '}}', String.raw`\U0010ffff`, String.raw`\x4`, 'chdir=']),
		fc.boolean(),
		(text, isFreeForm) => {
			expect(accepted(() => parseKeyValues(text, {isFreeForm}))?.has('')).not.toBe(true);
		},
	);
});

test('k=v: quoted values come back as they were', fuzzTimeout, () => {
	const value = textOf([..."ab ='é\n", '{{ x }}']);
	check(fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), value, {noNullPrototype: true}), pairs => {
		const text = Object.entries(pairs)
			.map(([name, value]) => `${name}="${value}"`)
			.join(' ');
		expect(Object.fromEntries(parseKeyValues(text))).toEqual(pairs);
	});
});

test('playbooks: any keywords with any values load or give a message', fuzzTimeout, () => {
	const keywords =
		'name block rescue debug action local_action args include_tasks import_tasks import_role include_role apply file when tags vars loop with_items loop_control module_defaults';
	const {value} = fc.letrec(tie => ({
		value: fc.oneof(
			{maxDepth: 4},
			fc.constantFrom(null, true, 1, '', 'x', 'a=b', '{{ x }}', '"'),
			fc.array(tie('value'), {maxLength: 2}),
			tie('mapping'),
		),
		mapping: fc.dictionary(fc.constantFrom(...keywords.split(' ')), tie('value'), {maxKeys: 3}),
	}));
	check(
		fc.constantFrom('tasks', 'handlers', 'roles', 'vars_files', 'vars_prompt'),
		value,
		(section, entry) => {
			const files = {
				'site.yml': JSON.stringify([{hosts: 'all', [section]: [entry]}]),
				x: '- debug:',
				'roles/x/tasks/main.yml': '- debug:',
			};
			expect(accepted(() => load(files).allTasks().length)).not.toBe(0);
		},
	);
});

test('YAML: any text loads or gives a message with a place', fuzzTimeout, () => {
	check(
		textOf([
			...'\n\n  \t[]{},"\'#|>?!a',
			': ',
			'- ',
			'&a ',
			'*a',
			'<<: ',
			'---',
			'!!int ',
			'0x',
			'1:1',
		]),
		text => {
			expect(
				accepted(
					() =>
						load({'site.yml': play(`- debug:\n  vars:\n${text.replaceAll(/^/gm, '    ')}`)})
							.plays[0].at.line,
				),
			).toBeOneOf([1, undefined]);
		},
	);
});
