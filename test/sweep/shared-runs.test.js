import process from 'node:process';
import {describe, expect, test} from 'vitest';
import {DecidingTasks} from '../../source/check/guesses/deciding-tasks.js';
import {listTurns} from '../../source/check/guesses/turns.js';
import {faultOf, listTrials} from '../../source/check/sweep/trials.js';
import {setupFlags} from '../../source/commands/arguments/flags.js';
import {parseArguments} from '../../source/commands/arguments/parse-arguments.js';
import {readSetup} from '../../source/commands/arguments/read-setup.js';
import {openTimeline} from '../../source/timeline/timeline.js';
import {Dice} from '../../tools/conformance/generator/dice.js';
import {generate} from '../../tools/conformance/generator/generate.js';
import {machine} from '../helpers/machine.js';
import {entangled} from './entangled.js';

// SWEEP_SEEDS=1000 makes a long run of it.
const seeds = Array.from({length: Number(process.env.SWEEP_SEEDS ?? 12)}, (_, index) => index + 1);
const names = hosts => hosts.map(({name}) => name).join(',');

function storyOf(run) {
	run.finish();
	const steps = run.steps.map(({index, batch, name, hosts, outcomes, decisions, start, end}) => [
		`${index} ${batch.index} ${name} on ${names(hosts)}, from ${start} to ${end}`,
		...outcomes.map(({status, message, assumptions = []}) =>
			[status, message, ...assumptions.map(({assumed}) => assumed)].join(' '),
		),
		...decisions.map(({rule, hosts}) => `${rule} ${names(hosts)}`),
	]);
	return {steps, exitCode: run.ending.exitCode};
}

async function healthyRunOf({files, healthyArgs}) {
	const args = parseArguments(healthyArgs, setupFlags);
	const healthy = openTimeline(await readSetup(args, {machine, folder: '/project', files}));
	healthy.finish();
	healthy.source.expectRepeats();
	return healthy;
}

describe.each([
	['any playbook', seed => generate(seed, undefined, seed % 2 === 0)],
	['hosts that depend on each other', entangled],
])('on %s', (_, make) => {
	test.each(seeds)('runs that share their work go as they would alone, seed %i', async seed => {
		const healthy = await healthyRunOf(make(seed));
		const {setup, project} = healthy;
		const dice = new Dice(seed);
		const trials = listTrials(healthy, {meta: true});
		for (let count = 0; count < Math.min(25, trials.length); count++) {
			const picked = dice.pick(trials);
			const faults = [faultOf(picked, dice.pick(picked.hosts).name)];
			expect(storyOf(healthy.withFaults(faults)), JSON.stringify(faults)).toEqual(
				storyOf(openTimeline({...setup, faults}, project)),
			);
		}

		const turned = listTurns(healthy, new DecidingTasks(healthy)).map(({answers}) => answers);
		const withAnswers = healthy.expectAnswers(turned.flat());
		for (const added of [...turned, []]) {
			expect(storyOf(withAnswers(added)), JSON.stringify(added)).toEqual(
				storyOf(openTimeline({...setup, answers: [...setup.answers, ...added]}, project)),
			);
		}
	});
});
