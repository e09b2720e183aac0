import {describe, expect, test} from 'vitest';
import {parse} from 'yaml';
import {readCases} from '../../tools/conformance/case.js';
import {differenceBetween} from '../../tools/conformance/compare.js';
import {splitCues} from '../../tools/conformance/cues.js';
import {generate} from '../../tools/conformance/generator/generate.js';
import {shrink} from '../../tools/conformance/shrink.js';
import {runRollscope} from '../../tools/conformance/run-rollscope.js';
import {twinOf} from '../../tools/conformance/twin.js';

const seeds = Array.from({length: 150}, (_, index) => index);

describe('the generator', () => {
	test('gives the same playbook for the same seed, and another for another', () => {
		expect(generate(7)).toEqual(generate(7));
		expect(generate(7).files).not.toEqual(generate(8).files);
	});

	test('mixes every feature within a few playbooks', () => {
		const text = JSON.stringify(seeds.map(seed => generate(seed)));
		const features = `
			serial max_fail_percentage any_errors_fatal rescue: always: listen force_handlers end_host end_batch end_play end_role
			clear_host_errors flush_handlers run_once delegate_to ignore_errors ignore_unreachable loop: until register set_fact
			dependencies import_role include_role import_tasks include_tasks import_playbook apply order add_host group_by include_vars
			roles_path ansible_collections vars_prompt pause throttle delegate_facts local_action with_dict --forks
			ansible_delegated_vars extended_allitems given_arguments attempts async
			group_vars host_pinned --fail --unreachable --reachable --meta --tags --skip-tags --start-at-task --limit --fact --result
		`
			.trim()
			.split(/\s+/);
		expect(features.filter(feature => !text.includes(feature))).toEqual([]);
	});

	test.each(seeds.slice(0, 40))('seed %i gives a playbook that rollscope runs', async seed => {
		const {report, message} = await runRollscope(generate(seed));
		expect(report, message).toBeDefined();
	});
});

describe('the comparison', () => {
	const fatal = readCases('documented.jsonl').find(
		each => each.name === 'documented-fatal-strands-batch-mate',
	);

	test.each([
		[
			'a result',
			report => Object.assign(report.batches[0].tasks[0].results, {h01: 'skipped'}),
			/^batch 1, task 1:/,
		],
		[
			'a missing task',
			report => report.batches[0].tasks.pop(),
			/^batch 1, task \d+: .* rollscope none$/,
		],
		[
			'an extra batch',
			report => report.batches.push(report.batches[0]),
			/^batch \d+: Ansible has none/,
		],
		['the recap', report => Object.assign(report.recap.h01, {ok: 99}), /^recap of h01/],
		[
			'a host that serves',
			report => Object.assign(report.hosts.h04, {serving: true}),
			/^not serving/,
		],
		[
			'a host that is not stranded',
			report => Object.assign(report.hosts.h04, {state: 'drained'}),
			/^stranded/,
		],
	])('notices %s', async (_, spoil, difference) => {
		const got = await runRollscope(fatal);
		spoil(got.report);
		expect(differenceBetween(fatal, fatal.expect, got)).toMatch(difference);
	});

	test('wants a message where Ansible died', () => {
		expect(
			differenceBetween(fatal, {exitCode: 4, error: true}, {exitCode: 4, message: ''}),
		).toMatch(/standard error/);
	});
});

test('a twin has the verb just before its task, with the same tags', () => {
	const files = {
		'site.yml': '- hosts: web\n  tasks:\n  - block:\n    - {name: Deploy, ping: {}, tags: [app]}\n',
	};
	const {faults} = splitCues(['site.yml', '--meta', 'end_host:h02@Deploy']);
	expect(parse(twinOf(files, faults)['site.yml'])[0].tasks[0].block).toMatchObject([
		{'ansible.builtin.meta': 'end_host', tags: ['app']},
		{name: 'Deploy'},
	]);
});

test('shrinking leaves only what matters', async () => {
	const hasRescue = ({files}) => files['site.yml'].includes('rescue:');
	const large = seeds.map(seed => generate(seed)).find(trial => hasRescue(trial));
	const small = await shrink(large, async trial => hasRescue(trial));
	expect(small.args).toEqual(['site.yml', '-i', 'hosts.ini']);
	expect(Object.keys(small.files).sort()).toEqual(['hosts.ini', 'site.yml']);
	expect(small.files['site.yml'].split('\n').length).toBeLessThan(10);
});
