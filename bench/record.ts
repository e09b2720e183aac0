import {readdirSync, readFileSync, statSync} from 'node:fs';
import path from 'node:path';
import {bundledFolder} from '../source/bundled.js';
import {scratchFolder} from '../tools/conformance/folders.js';
import {byEffort} from './effort.js';
import type {Row} from './row.js';
import {fleet, onFleet, rollscope, sideBySide, withPeakMemory} from './timing.js';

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
			seconds: [seconds, duration],
			target: format === 'gif' ? 1 / 10 : 1 / 30,
		};
	}

	const lessons = readdirSync(bundledFolder)
		.filter(name => isLesson(name))
		.filter((_, index) => index % byEffort({smoke: 100, usual: 4, full: 1}) === 0);
	const sizes = lessons.map(name => {
		record(path.parse(name).name, 'gif');
		return statSync(path.join(folder, 'lesson.gif')).size;
	});
	yield {
		measure: `\`record\`: the largest of ${lessons.length} lessons as .gif / 500 KB`,
		bytes: [Math.max(...sizes), 500_000],
		target: 1,
	};

	const longRun = path.join(folder, 'fleet.svg');
	const part = byEffort({smoke: ['--batches', '1'], usual: []});
	rollscope(['record', ...onFleet(1000), ...part, '-o', longRun], fleet);
	yield {
		measure: '`record`: the fleet at 1,000 hosts as .svg / 2 MB',
		bytes: [statSync(longRun).size, 2e6],
		target: 1,
	};

	// One run, stepped through to its end and back, so that only the screencast gets longer.
	const frames = byEffort({smoke: 2, usual: 250, full: 500});
	const lap = byEffort({smoke: 'np', usual: 'n'.repeat(25) + 'p'.repeat(25)});
	for (const format of ['gif', 'svg']) {
		const peakOf = (length: number) =>
			withPeakMemory(
				['record', 'demo', '--keys', lap.repeat(length / lap.length), '-o', `long.${format}`],
				folder,
			).bytes;
		const longer = (4 * frames).toLocaleString('en');
		yield {
			measure: `\`record\`: memory for a .${format} of ${longer} frames / of ${frames}`,
			bytes: [peakOf(4 * frames), peakOf(frames)],
			target: 1.15,
		};
	}
}
