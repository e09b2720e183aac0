import {spawnSync} from 'node:child_process';
import process from 'node:process';
import {fileURLToPath} from 'node:url';

export const binary = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
export const fleet = fileURLToPath(new URL('fleet', import.meta.url));

export const percentile = (values: readonly number[], share: number): number =>
	values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** `check` exits 1 when it has findings. */
const highestGoodStatus = 1;

/** Has Node tell, on a stream of its own, the most memory that it held. */
const tellPeak =
	'data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,String(process.resourceUsage().maxRSS)))';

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
	if (error ?? (status ?? Infinity) > highestGoodStatus) {
		throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? String(output[2])}`);
	}

	return {seconds, printed: output[1]!, aside: String(output[3])};
}

export const rollscope = (args: readonly string[], folder?: string) =>
	execute(process.execPath, [binary, ...args], folder);

/** The most bytes that a command holds. */
export const peakMemory = (args: readonly string[], folder?: string): number =>
	Number(execute(process.execPath, ['--import', tellPeak, binary, ...args], folder).aside) * 1024;

/** The median seconds of each job. They take turns, so that a busy moment on the machine hits them all alike. */
export function sideBySide<Name extends string>(
	rounds: number,
	jobs: Record<Name, () => {seconds: number}>,
): Record<Name, number> {
	const names = Object.keys(jobs) as Name[];
	const results = Array.from({length: rounds}, () => names.map(name => jobs[name]().seconds));
	return Object.fromEntries(
		names.map((name, index) => [name, median(results.map(round => round[index]!))]),
	) as Record<Name, number>;
}

export const onFleet = (hosts: number): string[] => ['site.yml', '-i', `hosts-${hosts}.ini`];
