import {readdirSync, readFileSync, statSync} from 'node:fs';
import path from 'node:path';
import {bundledFolder} from '../source/bundled.js';
import {scratchFolder} from '../tools/conformance/folders.js';
import type {Row} from './row.js';
import {peakMemory, rollscope, sideBySide} from './timing.js';

const isLesson = (name: string) =>
	name.endsWith('.yml') && /^beats:/m.test(readFileSync(path.join(bundledFolder, name), 'utf8'));

/** Times are ratios of the whole process to how long its screencast plays. */
export function* measureRecord(): Generator<Row> {
	const folder = scratchFolder();
	const record = (lesson: string, format: string) =>
		rollscope(['record', lesson, '-o', `lesson.${format}`], folder);
	const as = (format: string) => () => record('any-errors-fatal', format);
	const times = sideBySide(5, {gif: as('gif'), svg: as('svg'), cast: as('cast')});
	const [header] = readFileSync(path.join(folder, 'lesson.cast'), 'utf8').split('\n');
	const {duration} = JSON.parse(header!) as {duration: number};
	for (const [format, seconds] of Object.entries(times)) {
		yield {
			measure: `\`record\`: a lesson as .${format} / its playing time`,
			ratio: seconds / duration,
			target: format === 'gif' ? 1 / 10 : 1 / 30,
		};
	}

	const sizes = readdirSync(bundledFolder)
		.filter(name => isLesson(name))
		.map(name => {
			record(path.parse(name).name, 'gif');
			return statSync(path.join(folder, 'lesson.gif')).size;
		});
	yield {
		measure: '`record`: the largest lesson as .gif / 500 KB',
		ratio: Math.max(...sizes) / 500_000,
		target: 1,
	};

	// One run, stepped through to its end and back, so that only the screencast gets longer.
	const thereAndBack = 'n'.repeat(25) + 'p'.repeat(25);
	for (const format of ['gif', 'svg']) {
		const peakOf = (rounds: number) =>
			peakMemory(
				['record', 'demo', '--keys', thereAndBack.repeat(rounds), '-o', `long.${format}`],
				folder,
			);
		yield {
			measure: `\`record\`: memory for a .${format} of 2,000 frames / of 500`,
			ratio: peakOf(40) / peakOf(10),
			target: 1.15,
		};
	}
}
