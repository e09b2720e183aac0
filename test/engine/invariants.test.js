import {describe, expect, test} from 'vitest';
import {openTimeline} from '../../source/timeline/timeline.js';
import {generate} from '../../tools/conformance/generator/generate.js';
import {setupOf} from '../helpers/fixtures.js';

const trials = Array.from({length: 100}, (_, seed) => [seed, generate(seed)]);

function essenceOf(simulation) {
	const {exitCode} = simulation.finish();
	const steps = simulation.steps.map(({name, hosts, outcomes, decisions, end}) =>
		[
			name,
			end,
			...hosts.map(
				(host, index) => `${host.name} ${outcomes[index].status} ${outcomes[index].handled}`,
			),
			...decisions.map(({rule, hosts}) => `${rule} ${hosts.length}`),
		].join(', '),
	);
	return {exitCode, steps};
}

describe('resuming gives the run that simulating afresh does', () => {
	// Checkpoints are taken only in a run of some size.
	const withMoreHosts = files => ({
		...files,
		'hosts.ini': files['hosts.ini'].replace('[web]\n', '[web]\nx[01:90]\n'),
	});

	test.each(trials.slice(0, trials.length / 4))(
		'when the faults of seed %i come and go',
		async (_, {files, args}) => {
			const setup = await setupOf(args, withMoreHosts(files));
			const {project, source: faulty} = openTimeline(setup);
			const healthy = openTimeline({...setup, faults: []}, project).source;
			const expected = {faulty: essenceOf(faulty), healthy: essenceOf(healthy)};
			expect(essenceOf(healthy.withFaults(setup.faults))).toEqual(expected.faulty);
			expect(essenceOf(faulty.withFaults([]))).toEqual(expected.healthy);
		},
	);

	test('and shares the steps before the change', async () => {
		const files = {
			'site.yml': '- {hosts: web, serial: 100, tasks: [{name: Deploy, command: step}]}',
		};
		const {source: simulation} = openTimeline(
			await setupOf(['site.yml', '--hosts', '1000'], files),
		);
		simulation.finish();
		const resumed = simulation.withFaults([{kind: 'fail', host: 'h1000', task: 'Deploy'}]);
		expect(resumed.finish().exitCode).toBe(2);
		expect(resumed.steps[0]).toBe(simulation.steps[0]);
	});
});

describe("out of lockstep, what a host does depends on no other's pace", () => {
	async function historiesOf(files, args) {
		const {source: simulation} = openTimeline(await setupOf(args, files));
		simulation.finish();
		const results = simulation.steps.flatMap(({task, hosts, outcomes}) =>
			hosts.map(({name}, index) => [
				name,
				`${task.at.file.name}:${task.at.line} ${outcomes[index].status}`,
			]),
		);
		return results.sort(([first], [second]) => first.localeCompare(second));
	}

	test.each(trials.filter(([, {lockstep}]) => !lockstep))(
		'in seed %i',
		async (_, {files, args}) => {
			const expected = await historiesOf(files, [...args, '--forks', '10']);
			expect(await historiesOf(files, [...args, '--forks', '1'])).toEqual(expected);
			expect(
				await historiesOf(files, [
					...args,
					'--forks',
					'2',
					'--slow',
					'h01@Drain from the load balancer=9',
				]),
			).toEqual(expected);
		},
	);
});
