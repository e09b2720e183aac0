import {spawnSync} from 'node:child_process';
import process from 'node:process';
import {fileURLToPath} from 'node:url';
import {byEffort} from './effort.js';

export const binary = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
export const fleet = fileURLToPath(new URL('fleet', import.meta.url));

export const percentile = (values: readonly number[], share: number): number =>
	values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** `check` exits 1 when it has findings, and `run` 2 when a host fails. Both print a report. */
const highestGoodStatus = 2;

const tellPeak = fileURLToPath(new URL('tell-peak.cjs', import.meta.url));

/** Such as NODE_EXTRA_CA_CERTS, which doubles the time that Node takes to start. */
const env = Object.fromEntries(
	Object.entries(process.env).filter(([name]) => !name.startsWith('NODE_')),
);

/** Runs a program to its end, and reads all that it prints. */
export function execute(program: string, args: readonly string[], folder?: string) {
	const start = performance.now();
	const {status, output, error} = spawnSync(program, args, {
		cwd: folder,
		env,
		stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
		maxBuffer: Infinity,
	});
	const seconds = (performance.now() - start) / 1000;
	const hasFailed = (status ?? Infinity) > highestGoodStatus || /^error:/m.test(String(output[2]));
	if (error ?? hasFailed) {
		throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? String(output[2])}`);
	}

	return {seconds, printed: output[1]!, aside: String(output[3])};
}

export const rollscope = (args: readonly string[], folder?: string) =>
	execute(process.execPath, [binary, ...args], folder);

/** Runs a command, and gives its time and the most bytes that it held. */
export function withPeakMemory(args: readonly string[], folder?: string) {
	const {seconds, aside} = execute(
		process.execPath,
		['--require', tellPeak, binary, ...args],
		folder,
	);
	return {seconds, bytes: Number(aside) * 1024};
}

/** No further round starts after this many seconds. Long jobs vary little, and need few rounds. */
const patience = byEffort({smoke: 0, usual: 4, full: Infinity});

/**
 * The median seconds of each job. They take turns, so that a busy moment on the machine hits them
 * all alike.
 */
export function sideBySide<Name extends string>(
	mostRounds: number,
	jobs: Record<Name, () => {seconds: number}>,
): Record<Name, number> {
	const names = Object.keys(jobs) as Name[];
	const deadline = performance.now() + patience * 1000;
	const results: number[][] = [];
	do {
		results.push(names.map(name => jobs[name]().seconds));
	} while (results.length < mostRounds && performance.now() < deadline);

	return Object.fromEntries(
		names.map((name, index) => [name, median(results.map(round => round[index]!))]),
	) as Record<Name, number>;
}

export const onFleet = (hosts: number): string[] => ['site.yml', '-i', `hosts-${hosts}.ini`];
