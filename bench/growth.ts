import {scratchFolder, writeProject} from '../tools/conformance/folders.js';
import {byEffort} from './effort.js';
import type {Row} from './row.js';
import {shapes, sweepShapes, type Shape} from './shapes.js';
import {fleet, onFleet, sideBySide, withPeakMemory} from './timing.js';

type Job = {readonly args: readonly string[]; readonly folder: string};

/** What ten times the job may cost. */
const target = 12;
const gigabyte = 1e9;
const count = (value: number) => value.toLocaleString('en');

/** Gives the memory of the larger job when it is done. */
function* growth(label: string, jobs: Record<'large' | 'small', Job>): Generator<Row, number> {
	const peaks = {large: 0, small: 0};
	const run = (size: keyof typeof jobs) => () => {
		const result = withPeakMemory(jobs[size].args, jobs[size].folder);
		peaks[size] = Math.max(peaks[size], result.bytes);
		return result;
	};

	const {large, small} = sideBySide(3, {small: run('small'), large: run('large')});
	yield {measure: `${label}: time`, seconds: [large, small], target};
	yield {measure: `${label}: memory`, bytes: [peaks.large, peaks.small], target};
	return peaks.large;
}

function jobOf(shape: Shape, size: number, command: string): Job {
	const folder = scratchFolder();
	writeProject(folder, shape.make(size));
	return {args: [command, 'site.yml', '-i', 'hosts.ini'], folder};
}

function* growthOfShapes(command: string, kinds: readonly Shape[]): Generator<Row> {
	for (const shape of kinds) {
		const size = byEffort({smoke: 20, usual: shape.size});
		yield* growth(
			`\`${command}\`, ${shape.name}, ${count(size)} ${shape.unit} / ${count(size / 10)}`,
			{large: jobOf(shape, size, command), small: jobOf(shape, size / 10, command)},
		);
	}
}

/** What ten times the job costs `run`. */
export function* measureGrowth(): Generator<Row> {
	for (const command of [['run'], ['run', '--json']]) {
		const on = (hosts: number) => ({args: [...command, ...onFleet(hosts)], folder: fleet});
		for (const hosts of byEffort({smoke: [1000], usual: [10_000, 100_000]})) {
			const name = `\`${command.join(' ')}\` on the fleet, ${count(hosts)} hosts`;
			const jobs = {large: on(hosts), small: on(hosts / 10)};
			const peak = yield* growth(`${name} / ${count(hosts / 10)}`, jobs);
			if (hosts === 100_000) {
				yield {measure: `${name}: memory / 1 GB`, bytes: [peak, gigabyte], target: 1};
			}
		}
	}

	yield* growthOfShapes('run', shapes);
}

/** What ten times the job costs `check`. */
export const measureSweepGrowth = (): Generator<Row> => growthOfShapes('check', sweepShapes);
