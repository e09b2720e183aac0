import {scratchFolder, writeProject} from '../tools/conformance/folders.js';
import type {Row} from './row.js';
import {shapes, sweepShapes, type Shape} from './shapes.js';
import {fleet, onFleet, peakMemory, rollscope, sideBySide} from './timing.js';

type Job = {readonly args: readonly string[]; readonly folder: string};

const target = 11;
const gigabyte = 1e9;
const count = (value: number) => value.toLocaleString('en');

function* growth(label: string, small: Job, large: Job): Generator<Row> {
	const seconds = sideBySide(3, {
		small: () => rollscope(small.args, small.folder),
		large: () => rollscope(large.args, large.folder),
	});
	yield {measure: `${label}: time`, ratio: seconds.large / seconds.small, target};
	yield {
		measure: `${label}: memory`,
		ratio: peakMemory(large.args, large.folder) / peakMemory(small.args, small.folder),
		target,
	};
}

function jobOf(shape: Shape, size: number, command: string): Job {
	const folder = scratchFolder();
	writeProject(folder, shape.make(size));
	return {args: [command, 'site.yml', '-i', 'hosts.ini'], folder};
}

/** What ten times the job costs. */
export function* measureGrowth(): Generator<Row> {
	for (const command of [['run'], ['run', '--json']]) {
		const on = (hosts: number) => ({args: [...command, ...onFleet(hosts)], folder: fleet});
		const name = `\`${command.join(' ')}\` on the fleet`;
		yield* growth(`${name}, 10,000 hosts / 1,000`, on(1000), on(10_000));
		yield* growth(`${name}, 100,000 hosts / 10,000`, on(10_000), on(100_000));
		yield {
			measure: `${name}, 100,000 hosts: memory / 1 GB`,
			ratio: peakMemory(on(100_000).args, fleet) / gigabyte,
			target: 1,
		};
	}

	const jobs = [
		...shapes.map(shape => ({shape, command: 'run'})),
		...sweepShapes.map(shape => ({shape, command: 'check'})),
	];
	for (const {shape, command} of jobs) {
		const {name, size, unit} = shape;
		yield* growth(
			`\`${command}\`, ${name}, ${count(size)} ${unit} / ${count(size / 10)}`,
			jobOf(shape, size / 10, command),
			jobOf(shape, size, command),
		);
	}
}
