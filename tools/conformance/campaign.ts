import {releaseOf} from '../../source/base/releases/release.js';
import {keepCase, type Invocation} from './case.js';
import {differenceBetween, type Simulated} from './compare.js';
import {generate} from './generator/generate.js';
import {withRealValues} from './real-values.js';
import {record} from './record.js';
import {replayDifference} from './replay/replay-case.js';
import {shrink} from './shrink.js';
import {runRollscope} from './run-rollscope.js';

export type Campaign = {
	readonly seed: number;
	readonly count: number;
	/** How many recordings run at once. */
	readonly jobs: number;
	/** The version of ansible-core, if not the default. */
	readonly release?: string;
	readonly shrink: boolean;
	/** Hold `rollscope replay` of Ansible's output against the run, and not `rollscope run`. */
	readonly replay?: boolean;
	/** The name under which the first difference is kept. */
	readonly keep?: string;
};

const progressInterval = 50;

const recordWithValues = async (invocation: Invocation) => record(await withRealValues(invocation));

async function differenceIn(invocation: Invocation): Promise<string | undefined> {
	return differenceBetween(
		invocation,
		await recordWithValues(invocation),
		await runRollscope(invocation),
	);
}

const guesses = ({report}: Simulated) => report?.assumptions.length ?? 0;

/**
 * A cut that breaks the playbook, or takes a given fact away, would trade the difference for
 * another.
 */
async function shrinkDifference(invocation: Invocation): Promise<Invocation> {
	const original = {want: await recordWithValues(invocation), got: await runRollscope(invocation)};
	const drains =
		differenceBetween({...invocation, drains: false}, original.want, original.got) === undefined;
	return shrink({...invocation, drains}, async candidate => {
		const got = await runRollscope(candidate);
		if (
			Boolean(got.report) !== Boolean(original.got.report) ||
			guesses(got) > guesses(original.got)
		) {
			return false;
		}

		const want = await recordWithValues(candidate);
		return (
			'error' in want === 'error' in original.want &&
			differenceBetween(candidate, want, got) !== undefined
		);
	});
}

async function describe(invocation: Invocation): Promise<string> {
	const files = Object.entries(invocation.files).map(([name, text]) => `--- ${name}\n${text}`);
	const words = invocation.args.map(word => (/^[\w./-]+$/.test(word) ? word : `'${word}'`));
	return [...files, `$ rollscope run ${words.join(' ')}`, await differenceIn(invocation), ''].join(
		'\n',
	);
}

/** Whether Ansible and rollscope agree on the playbook of one seed. Every third has unknowns. */
async function trySeed(seed: number, campaign: Campaign): Promise<boolean> {
	const invocation = generate(seed, campaign.release, seed % 3 === 0 && !campaign.replay);
	const difference = await (campaign.replay
		? replayDifference(invocation, seed)
		: differenceIn(invocation));
	if (difference === undefined) {
		return true;
	}

	console.log(`Seed ${seed} differs. ${difference}`);
	if (campaign.shrink && !campaign.replay) {
		const small = await shrinkDifference(invocation);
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
				expect: await recordWithValues(small),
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

	const {version} = releaseOf(campaign.release);
	console.log(
		`${agreed} of ${campaign.count} playbooks from seed ${campaign.seed} agree with ${version}.`,
	);
	return campaign.count - agreed;
}
