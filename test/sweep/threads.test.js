import {expect, test} from 'vitest';
import {Sweep} from '../../source/check/sweep/sweep.js';
import {setupFlags} from '../../source/commands/arguments/flags.js';
import {parseArguments} from '../../source/commands/arguments/parse-arguments.js';
import {readSetup} from '../../source/commands/arguments/read-setup.js';
import {openTimeline} from '../../source/timeline/timeline.js';
import {rollscope} from '../helpers/cli.js';
import {machine} from '../helpers/machine.js';
import {manyBatches} from './many-batches.js';

async function harmsOf(seed, partners) {
	const {files, healthyArgs} = manyBatches(seed);
	const args = parseArguments(healthyArgs, setupFlags);
	const setup = await readSetup(args, {machine, folder: '/project', files});
	const sweep = new Sweep(openTimeline(setup), {}, {partners});
	sweep.work();
	return sweep.trials.map(({harms}) => harms);
}

const isEven = share => share % 2 === 0;

test.each([1, 2, 3])('two halves of a sweep make the whole, seed %i', async seed => {
	const whole = await harmsOf(seed);
	const odd = await harmsOf(seed, {take: share => !isEven(share)});
	expect(odd).not.toEqual(whole);
	expect(await harmsOf(seed, {take: isEven, results: () => [odd]})).toEqual(whole);
});

test('the part of a helper that failed is done after all', async () => {
	expect(await harmsOf(1, {take: isEven, results: () => []})).toEqual(await harmsOf(1));
});

test('check reports the same with any number of threads', () => {
	const check = threads =>
		rollscope(['check', 'site.yml', '-i', 'hosts-100.ini', '--json', '--threads', threads], {
			folder: 'bench/fleet',
		});
	const alone = check('1');
	expect(JSON.parse(alone.stdout).findings).not.toEqual([]);
	expect(check('3')).toEqual(alone);
});
