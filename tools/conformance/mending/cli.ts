/* eslint-disable no-await-in-loop -- One playbook at a time keeps the output in order. */
import {randomInt} from 'node:crypto';
import process from 'node:process';
import meow from 'meow';
import type {Invocation} from '../case.js';
import {differenceBetween} from '../compare.js';
import {record} from '../record.js';
import {runRollscope} from '../run-rollscope.js';
import {failing, mend} from './mend.js';
import {generateRollout} from './rollouts.js';

const help = `
	Usage
	  $ npm run mending -- [--seed N] [--count N] [--recorded N]

	Options
	  --seed N      The first rollout's seed. By default, a random one
	  --count N     How many rollouts with a finding that fails the build to mend (100)
	  --recorded N  For how many of them real Ansible 2.20 and 2.16 run the mended playbook (0)
`;

const {flags} = meow(help, {
	importMeta: import.meta,
	description: 'Holds rollscope fix against generated rollouts, and against real Ansible.',
	allowUnknownFlags: false,
	flags: {
		seed: {type: 'number', default: randomInt(1e9)},
		count: {type: 'number', default: 100},
		recorded: {type: 'number', default: 0},
	},
});

/** The mended playbook with no fault, and with the one that harmed it before. */
async function differenceFromAnsible({files, args}: Invocation, fault: readonly string[]) {
	for (const release of ['2.20', '2.16']) {
		for (const added of fault.length > 0 ? [[], fault] : [[]]) {
			const run = {files, args: [...args, '--ansible-version', release, ...added]};
			const difference = differenceBetween(run, await record(run), await runRollscope(run));
			if (difference) {
				return `${run.args.join(' ')}: ${difference}`;
			}
		}
	}

	return undefined;
}

const totals = {tried: 0, clean: 0, unsettled: 0, recorded: 0, agreed: 0};
for (let {seed} = flags; totals.tried < flags.count; seed++) {
	const {files, args} = generateRollout(seed);
	const mended = await mend({files, args});
	const [before, after] = [failing(mended.before), failing(mended.after)];
	totals.tried += Number(before.length > 0);
	totals.clean += Number(before.length > 0 && after.length === 0);
	for (const [index, {kind, title}] of after.entries()) {
		console.log(
			`Seed ${seed} keeps ${kind}: ${title}. ${mended.notMended[index]!.why.split(' By hand')[0]}`,
		);
	}

	// With no finding left, a second run has nothing to mend.
	const again =
		after.length > 0 && mended.patch ? await mend({files: mended.files, args}) : undefined;
	if (again?.patch) {
		totals.unsettled++;
		console.log(`Seed ${seed} is changed again by a second run.`);
	}

	if (mended.patch && totals.recorded < flags.recorded) {
		const fault = before.find(({reproduce}) => reproduce.length > 0)?.reproduce ?? [];
		const difference = await differenceFromAnsible({files: mended.files, args}, fault);
		totals.recorded++;
		totals.agreed += Number(!difference);
		if (difference) {
			console.log(`Seed ${seed} differs from Ansible with ${difference}`);
		}
	}
}

console.log(
	`From seed ${flags.seed}, ${totals.clean} of ${totals.tried} rollouts are left with no finding ` +
		`that fails the build. Real Ansible agrees on ${totals.agreed} of ${totals.recorded}.`,
);
process.exitCode = totals.unsettled > 0 || totals.agreed < totals.recorded ? 1 : 0;
