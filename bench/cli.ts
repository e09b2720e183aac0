// `npm run bench [-- GROUP... [--full|--smoke]]` prints the table of docs/performance.md.
import process from 'node:process';
import {InputError} from '../source/base/input-error.js';
import {measureAgainstAnsible} from './ansible.js';
import {measureCheck} from './check.js';
import {chosenGroups} from './effort.js';
import {measureGrowth, measureSweepGrowth} from './growth.js';
import {measureRecord} from './record.js';
import {measureReplay} from './replay.js';
import {tableHead, tableRow, type Row} from './row.js';
import {measureScreen} from './screen.js';

const groups = new Map<string, () => Iterable<Row> | AsyncIterable<Row>>([
	['ansible', measureAgainstAnsible],
	['growth', measureGrowth],
	['screen', measureScreen],
	['check', measureCheck],
	['sweep', measureSweepGrowth],
	['record', measureRecord],
	['replay', measureReplay],
]);

async function report(name: string): Promise<void> {
	try {
		const measure = groups.get(name);
		if (!measure) {
			throw new InputError('There is no such group.', {
				hint: `The groups are ${[...groups.keys()].join(', ')}.`,
			});
		}

		for await (const row of measure()) {
			console.log(tableRow(row));
		}
	} catch (error) {
		if (!(error instanceof InputError)) {
			throw error;
		}

		console.error(`Left out "${name}". ${error.message} ${error.hint ?? ''}`);
		process.exitCode = 1;
	}
}

console.log(tableHead);
for (const name of chosenGroups.length > 0 ? chosenGroups : groups.keys()) {
	// eslint-disable-next-line no-await-in-loop -- Timings must not overlap.
	await report(name);
}
