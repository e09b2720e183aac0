import {keepCase, type Trial} from './case.js';
import {differenceBetween, type Simulated} from './compare.js';
import {generate} from './generator/generate.js';
import {record} from './record.js';
import {shrink} from './shrink.js';
import {simulate} from './simulate.js';

export type Campaign = {
	readonly seed: number;
	readonly count: number;
	/** How many recordings run at once. */
	readonly jobs: number;
	readonly shrink: boolean;
	/** The name under which the first difference is kept. */
	readonly keep?: string;
};

const progressInterval = 50;

async function differenceIn(trial: Trial): Promise<string | undefined> {
	return differenceBetween(trial, await record(trial), await simulate(trial));
}

const guesses = ({report}: Simulated) => report?.assumptions.length ?? 0;

/** A cut that breaks the playbook, or takes a given fact away, would trade the difference for another. */
async function shrinkDifference(trial: Trial): Promise<Trial> {
	const original = {want: await record(trial), got: await simulate(trial)};
	const drains =
		differenceBetween({...trial, drains: false}, original.want, original.got) === undefined;
	return shrink({...trial, drains}, async candidate => {
		const got = await simulate(candidate);
		if (
			Boolean(got.report) !== Boolean(original.got.report) ||
			guesses(got) > guesses(original.got)
		) {
			return false;
		}

		const want = await record(candidate);
		return (
			'error' in want === 'error' in original.want &&
			differenceBetween(candidate, want, got) !== undefined
		);
	});
}

async function describe(trial: Trial): Promise<string> {
	const files = Object.entries(trial.files).map(([name, text]) => `--- ${name}\n${text}`);
	const words = trial.args.map(word => (/^[\w./-]+$/.test(word) ? word : `'${word}'`));
	return [...files, `$ rollscope run ${words.join(' ')}`, await differenceIn(trial), ''].join('\n');
}

/** Whether Ansible and rollscope agree on the playbook of one seed. */
async function trySeed(seed: number, campaign: Campaign): Promise<boolean> {
	const trial = generate(seed);
	const difference = await differenceIn(trial);
	if (difference === undefined) {
		return true;
	}

	console.log(`Seed ${seed} differs. ${difference}`);
	if (campaign.shrink) {
		const small = await shrinkDifference(trial);
		console.log(await describe(small));
		if (campaign.keep) {
			const {files, args, lockstep, drains} = small;
			keepCase({
				name: `found-${campaign.keep}`,
				about: `Shrunk from seed ${seed}.`,
				files,
				args,
				lockstep,
				drains,
				expect: await record(small),
			});
		}
	}

	return false;
}

/** Tries each seed, and gives the number that differ. */
export async function runCampaign(campaign: Campaign): Promise<number> {
	let tried = 0;
	let agreed = 0;
	const seeds = Array.from({length: campaign.count}, (_, index) => campaign.seed + index).values();
	await Promise.all(
		Array.from({length: campaign.jobs}, async () => {
			for (const seed of seeds) {
				// eslint-disable-next-line no-await-in-loop -- a job takes one seed at a time
				const agrees = await trySeed(seed, campaign);
				agreed += Number(agrees);
				if (++tried % progressInterval === 0 && tried < campaign.count) {
					console.log(`${agreed} of ${tried} so far.`);
				}
			}
		}),
	);

	console.log(
		`${agreed} of ${campaign.count} playbooks from seed ${campaign.seed} agree with ansible-core.`,
	);
	return campaign.count - agreed;
}
