import fc from 'fast-check';
import {expect, test} from 'vitest';
import {faultForms} from '../../source/setup/fault-flags.js';
import {capture} from '../../source/commands/capture.js';
import {fuzzSettings, fuzzTimeout} from '../helpers/fuzz.js';

// The parsers have fuzz tests of their own. These take what they accept on through a whole command.

const odd = [
	...'  \t\n\\"\'=:;,.#@!&~*?-_/[](){}01aé\0\u001B\uD800😀',
	'__proto__',
	'constructor',
	'1e999',
	'-1',
	'99999999999999999999',
	'{{',
	'}}',
	'{%',
	'%}',
	'{{ x }}',
];

/** One of the samples, with a few of its words dropped, doubled or replaced. */
function damaged(...samples) {
	const wordsOf = text => text.match(/\w+|{{|}}|[^]/g) ?? [];
	const slip = fc.tuple(
		fc.nat(),
		fc.nat(2),
		fc.constantFrom('', ...odd, ...samples.flatMap(sample => wordsOf(sample))),
	);
	return fc
		.tuple(fc.constantFrom(...samples), fc.array(slip, {maxLength: 3}))
		.map(([sample, slips]) => {
			const words = wordsOf(sample);
			for (const [place, removed, added] of slips) {
				words.splice(place % (words.length + 1), removed, added);
			}

			return words.join('');
		});
}

const inventory =
	'[web]\nweb[1:3]:22 x=1 y="[1, {\'a\': 2}]"\n[::1]:22 ansible_host=a\n[lb]\nlb1\n[site:children]\nweb\nlb\n[site:vars]\nx=2 # two\nansible_group_priority=3\n';

const projectOf = ({
	hosts = 'web',
	task = {command: 'step {{ x }}'},
	keywords,
	ini = inventory,
}) => ({
	'hosts.ini': ini,
	'site.yml': JSON.stringify(
		[
			{
				hosts,
				serial: 2,
				...keywords,
				tasks: [
					{name: 'Drain from the load balancer', command: 'step', delegate_to: 'lb1'},
					{name: 'Deploy', register: 'r', ...task},
					{name: 'Return to service', command: 'step'},
				],
				handlers: [{name: 'a', ping: null}],
			},
		],
		undefined,
		1,
	),
});

const pattern = damaged(
	'web:!web1',
	'all,&site',
	'web[0:1]',
	String.raw`~w.b\d+`,
	'w*[-1]',
	'[::1]',
	'@hosts.ini',
);
const pairs = damaged(
	'a=1 b="two words" c={{ x | default(\'y z\') }}',
	'name=web9 groups=web,lb',
	'msg=hello chdir=/a',
	'key=a parents=b',
	'name=shop state=stopped',
	'file=site.yml',
	'seconds=3',
);
const template = damaged(
	'{{ x }}',
	'{{ groups.web | map("extract", hostvars, "x") | list }}',
	'{{ (x | int * 50) ~ "%" }}',
	'{% for a in y %}{{ a }}{% endfor %}',
	'{{ lookup("env", "A") | default([1, 2], true) }}',
	'{{ {"a": [none, 1.5]} }}',
	'x == 1 and r is not defined',
);
const modules = fc.constantFrom(
	...'command debug set_fact add_host group_by service include_vars include_tasks include_role pause assert fail meta action'.split(
		' ',
	),
);
const taskKeywords = fc.constantFrom(
	...'name when loop with_items with_dict delegate_to until retries delay throttle notify tags run_once failed_when no_log async args timeout'.split(
		' ',
	),
);
const playKeywords = fc.constantFrom(
	...'name serial max_fail_percentage strategy order any_errors_fatal vars_files gather_facts'.split(
		' ',
	),
);

const flagValues = new Map([
	...Object.keys(faultForms).map(kind => [
		kind,
		['web1@Deploy', 'web*@Deploy#2', 'lb1@site.yml:12', 'web1'],
	]),
	[
		'meta',
		[
			'end_host:web1@Deploy',
			'end_play:all@Deploy',
			'flush_handlers:web2@Return to service',
			'end_role:web1@Deploy',
		],
	],
	['slow', ['web1@Deploy=30', 'all@Deploy=1.5s']],
	[
		'set',
		['serial=1,25%', 'max_fail_percentage=30', 'strategy=free', 'throttle=2', 'order=shuffle'],
	],
	['assume', ['web1@site.yml:12=false']],
	['result', ['web1@Deploy={"rc": 1, "failed": true}']],
	['fact', ['web1@memtotal_mb=512', 'date_time={"a": 1}']],
	['clock', ['2026-03-01T22:30+01:00']],
	['ansible-version', ['2.18.6']],
	['start-at-task', ['Dep*']],
	['drain', ['Deploy', 'site.yml:12']],
]);
const flag = fc.oneof(
	...[...flagValues].map(([name, samples]) =>
		damaged(...samples).map(value => `--${name}=${value}`),
	),
);

test.each([
	['an INI inventory', damaged(inventory).map(ini => ({ini}))],
	[
		'a host pattern',
		fc.oneof(
			pattern.map(hosts => ({hosts})),
			pattern.map(limit => ({flags: [`--limit=${limit}`]})),
		),
	],
	[
		'k=v',
		fc.oneof(
			fc.tuple(modules, pairs).map(([name, text]) => ({task: {[name]: text}})),
			pairs.map(text => ({flags: [`--extra-vars=${text}`]})),
		),
	],
	[
		'a template',
		fc.oneof(
			fc
				.tuple(taskKeywords, template)
				.map(([name, text]) => ({task: {command: 'step', [name]: text}})),
			fc.tuple(playKeywords, template).map(([name, text]) => ({keywords: {[name]: text}})),
			fc.tuple(modules, template).map(([name, text]) => ({task: {[name]: text}})),
		),
	],
	['flags', fc.array(flag, {minLength: 1, maxLength: 2}).map(flags => ({flags}))],
])(
	'any damage to %s gives a result or a message, in printable text',
	fuzzTimeout,
	async (_, input) => {
		await fc.assert(
			fc.asyncProperty(
				input,
				fc.constantFrom(['run'], ['run', '--json'], ['check']),
				async ({flags = [], ...parts}, command) => {
					const {exitCode, stdout, stderr} = await capture(
						[...command, 'site.yml', '-i', 'hosts.ini', ...flags],
						{folder: '/project', files: projectOf(parts)},
					);
					expect(stdout === '' ? [exitCode > 0, /^error: /m.test(stderr)] : [true, true]).toEqual([
						true,
						true,
					]);
					expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\[object |NaN|too large, or nested/u);
				},
			),
			fuzzSettings(100),
		);
	},
);
