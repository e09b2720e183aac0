import {rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {scratchFolder} from '../tools/conformance/folders.js';
import {logForms, writeLog} from './logs.js';
import type {Row} from './row.js';
import {execute, peakMemory, rollscope, sideBySide} from './timing.js';

const countLines = `
let lines = 0;
require('node:readline')
	.createInterface(require('node:fs').createReadStream(process.argv[2]))
	.on('line', () => lines++)
	.on('close', () => console.log(lines));
`;

/** Logs of 100 MB in each form, beside Node's readline and beside logs of a tenth the size. */
export function* measureReplay(): Generator<Row> {
	const folder = scratchFolder();
	writeFileSync(path.join(folder, 'count.cjs'), countLines);
	for (const form of logForms) {
		writeLog(path.join(folder, 'large.log'), form, 100e6);
		writeLog(path.join(folder, 'small.log'), form, 10e6);
		const {large, small, counting} = sideBySide(3, {
			large: () => rollscope(['replay', 'large.log'], folder),
			small: () => rollscope(['replay', 'small.log'], folder),
			counting: () => execute(process.execPath, ['count.cjs', 'large.log'], folder),
		});
		const subject = `\`replay\`, 100 MB of ${form.name}`;
		yield {measure: `${subject} / counting its lines`, ratio: large / counting, target: 5};
		yield {measure: `${subject} / 10 MB: time`, ratio: large / small, target: 11};
		yield {
			measure: `${subject}: memory / 500 MB`,
			ratio: peakMemory(['replay', 'large.log'], folder) / 500e6,
			target: 1,
		};
	}

	rmSync(folder, {recursive: true});
}
