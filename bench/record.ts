import {execFileSync} from 'node:child_process';
import {
	mkdtempSync, readdirSync, readFileSync, rmSync, statSync,
} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {bundledFolder} from '../source/bundled.js';
import type {Row} from './screen.js';

/** Has the process tell the most memory that it held. */
const tellPeak = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;

/** Times are ratios of the whole process to how long its screencast plays. */
export function measureRecord(cli = 'dist/cli.js'): Row[] {
	const folder = mkdtempSync(path.join(tmpdir(), 'rollscope-'));
	const record = (args: readonly string[], output: string) => {
		const file = path.join(folder, output);
		const start = performance.now();
		const printed = execFileSync(process.execPath, ['--import', tellPeak, cli, 'record', ...args, '-o', file], {encoding: 'utf8'});
		return {seconds: (performance.now() - start) / 1000, bytes: statSync(file).size, peak: Number(printed.trimEnd().split('\n').at(-1))};
	};

	try {
		const timeOf = (format: string) => median(Array.from({length: 5}, () => record(['any-errors-fatal'], `lesson.${format}`).seconds));
		const times = {gif: timeOf('gif'), svg: timeOf('svg'), cast: timeOf('cast')};
		const {duration} = JSON.parse(readFileSync(path.join(folder, 'lesson.cast'), 'utf8').split('\n')[0]!) as {duration: number};
		const lessons = readdirSync(bundledFolder).filter(name => name.endsWith('.yml') && /^beats:/m.test(readFileSync(path.join(bundledFolder, name), 'utf8')));
		const largest = Math.max(...lessons.map(name => record([path.parse(name).name], 'lesson.gif').bytes));
		// One run, stepped through to its end and back, so that only the screencast gets longer.
		const peakOf = (rounds: number, format: string) => record(['demo', '--keys', `${'n'.repeat(25)}${'p'.repeat(25)}`.repeat(rounds)], `long.${format}`).peak;
		return [
			...Object.entries(times).map(([format, seconds]) => ({measure: `record: a lesson as .${format} / its playing time`, ratio: seconds / duration, target: format === 'gif' ? 1 / 10 : 1 / 30})),
			{measure: 'record: the largest lesson as .gif / 500 KB', ratio: largest / 500_000, target: 1},
			...['gif', 'svg'].map(format => ({measure: `record: memory for a .${format} of 2,000 frames / of 500`, ratio: peakOf(40, format) / peakOf(10, format), target: 1.15})),
		];
	} finally {
		rmSync(folder, {recursive: true, force: true});
	}
}
