import {rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {scratchFolder} from '../tools/conformance/folders.js';
import {byEffort} from './effort.js';
import {logForms, writeLog} from './logs.js';
import type {Row} from './row.js';
import {execute, rollscope, sideBySide, withPeakMemory} from './timing.js';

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
	const megabytes = byEffort({smoke: 1, usual: 100});
	for (const form of logForms) {
		writeLog(path.join(folder, 'large.log'), form, megabytes * 1e6);
		writeLog(path.join(folder, 'small.log'), form, megabytes * 1e5);
		let peak = 0;
		const {large, small, counting} = sideBySide(3, {
			large() {
				const result = withPeakMemory(['replay', 'large.log'], folder);
				peak = Math.max(peak, result.bytes);
				return result;
			},
			small: () => rollscope(['replay', 'small.log'], folder),
			counting: () => execute(process.execPath, ['count.cjs', 'large.log'], folder),
		});
		const subject = `\`replay\`, ${megabytes} MB of ${form.name}`;
		yield {measure: `${subject} / counting its lines`, seconds: [large, counting], target: 5};
		yield {measure: `${subject} / a tenth of it: time`, seconds: [large, small], target: 12};
		yield {
			measure: `${subject}: memory / 500 MB`,
			bytes: [peak, 500e6],
			target: 1,
		};
	}

	rmSync(folder, {recursive: true});
}
