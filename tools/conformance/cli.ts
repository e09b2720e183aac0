import {randomInt} from 'node:crypto';
import process from 'node:process';
import meow from 'meow';
import {InputError} from '../../source/base/input-error.js';
import {runCampaign} from './campaign.js';
import {readProject} from './folders.js';
import {record} from './record.js';

const help = `
	Usage
	  $ npm run conformance -- [--seed N] [--count N]
	  $ npm run conformance -- record FOLDER ARGS...

	Options
	  --seed N     The first playbook's seed. By default, a random one
	  --count N    How many playbooks to generate, record and compare (100)
	  --release X  The release to hold it against, such as 2.16. By default, the latest
	  --jobs N     How many to record at once (1)
	  --replay     Replay what Ansible prints, and hold that against its run
	  --no-shrink  Only list the differences
	  --keep NAME  Add the shrunk difference of one seed to test/conformance/cases/found.jsonl

	record prints what Ansible does with the project in FOLDER, given the ARGS of rollscope run.
`;

async function main([command, folder = '.', ...args]: string[]): Promise<number> {
	if (command === 'record') {
		console.log(JSON.stringify(await record({files: readProject(folder), args}), undefined, '\t'));
		return 0;
	}

	const {flags} = meow(help, {
		importMeta: import.meta,
		description: 'Holds rollscope against real ansible-playbook.',
		allowUnknownFlags: false,
		flags: {
			seed: {type: 'number', default: randomInt(1e9)},
			count: {type: 'number', default: 100},
			jobs: {type: 'number', default: 1},
			shrink: {type: 'boolean', default: true},
			replay: {type: 'boolean'},
			release: {type: 'string'},
			keep: {type: 'string'},
		},
	});
	const differences = await runCampaign(flags.keep ? {...flags, count: 1} : flags);
	return differences > 0 ? 1 : 0;
}

try {
	process.exitCode = await main(process.argv.slice(2));
} catch (error) {
	if (!(error instanceof InputError)) {
		throw error;
	}

	console.error(error.message, error.hint ?? '');
	process.exitCode = error.exitCode;
}
