// A long sweep is shared between threads. Each helper reads the project and runs it by itself, and
// the threads then go through the same trials, each taking the shares that it comes to first.
import {once} from 'node:events';
import {realpathSync} from 'node:fs';
import {availableParallelism, freemem} from 'node:os';
import process from 'node:process';
import {parentPort, Worker, workerData} from 'node:worker_threads';
import type {Partners, SweptHarms} from '../../check/sweep/partners.js';
import {Sweep} from '../../check/sweep/sweep.js';
import type {ExtraFaults} from '../../check/sweep/trials.js';
import type {Timeline} from '../../timeline/timeline.js';

type Assignment = {
	/** For each share, 0 or the mark of the thread that has taken it. */
	readonly takers: Int32Array;
	readonly mark: number;
	readonly signature: string;
};

/** A sweep that is done sooner would not gain from helpers. */
const millisecondsAlone = 500;
const mostThreads = 4;
/** V8 compiles and collects garbage beside each thread, so on two cores a helper only slows it. */
const coresPerThread = 2;
const bytesPerThread = 2 ** 31;
const millisecondsOfWaiting = 20;

const mainMark = 1;

const take = (takers: Int32Array, share: number, mark: number) =>
	[0, mark].includes(Atomics.compareExchange(takers, share, 0, mark));

/** Differs if a file was saved between the times that two threads read it. */
const signatureOf = ({project, steps}: Timeline) =>
	[steps.length, ...project.filesRead().map(({text}) => text)].join('\0');

function threadsThatFit(): number {
	const bytes = Math.min(freemem(), process.constrainedMemory() || Infinity);
	return Math.floor(
		Math.min(availableParallelism() / coresPerThread, bytes / bytesPerThread, mostThreads),
	);
}

/** The main thread's side. With no number of threads, it starts helpers once the sweep is long. */
export class SweepThreads implements Partners {
	private readonly signature: string;
	private readonly startsAt: number;
	private takers?: Int32Array;
	private helpers?: Worker[];
	/** By mark, what each helper that has ended has found. One that failed has nothing. */
	private readonly reports = new Map<number, SweptHarms | undefined>();

	constructor(
		healthy: Timeline,
		private readonly threads?: number,
	) {
		this.signature = signatureOf(healthy);
		this.startsAt = performance.now() + (threads ? 0 : millisecondsAlone);
	}

	take(share: number, shares: number): boolean {
		this.takers ??= new Int32Array(new SharedArrayBuffer(shares * Int32Array.BYTES_PER_ELEMENT));
		if (!this.helpers && performance.now() >= this.startsAt) {
			const length = (this.threads ?? threadsThatFit()) - 1;
			this.helpers = Array.from({length}, (_, index) => this.startHelper(mainMark + 1 + index));
		}

		return take(this.takers, share, mainMark);
	}

	results(): SweptHarms[] | undefined {
		const marks = [...new Set(this.takers)].filter(mark => mark > mainMark);
		if (marks.some(mark => !this.reports.has(mark))) {
			Atomics.wait(this.takers!, 0, this.takers![0]!, millisecondsOfWaiting);
			return undefined;
		}

		const reports = marks.map(mark => this.reports.get(mark));
		return reports.every(report => report !== undefined) ? reports : [];
	}

	stop(): void {
		for (const helper of this.helpers ?? []) {
			void helper.terminate();
		}
	}

	private startHelper(mark: number): Worker {
		const [, program, ...argv] = process.argv;
		const assignment: Assignment = {takers: this.takers!, mark, signature: this.signature};
		const helper = new Worker(realpathSync(program!), {
			argv,
			workerData: {assignment},
			stdout: true,
			stderr: true,
		});
		const report = (harms?: SweptHarms) => this.reports.set(mark, this.reports.get(mark) ?? harms);
		helper.on('message', report);
		// Whatever went wrong there, this thread will meet too if it matters, and can then explain.
		helper.on('error', () => report());
		helper.on('exit', () => report());
		return helper;
	}
}

const assignment = (workerData as {assignment?: Assignment} | undefined)?.assignment;

export const isSweepHelper = assignment !== undefined;

/** A helper's side. It never returns: the main thread ends it. */
export async function helpSweep(healthy: Timeline, options: ExtraFaults): Promise<void> {
	const {takers, mark, signature} = assignment!;
	if (signatureOf(healthy) === signature) {
		const sweep = new Sweep(healthy, options, {
			partners: {take: share => take(takers, share, mark)},
		});
		sweep.work();
		parentPort!.postMessage(sweep.trials.map(({harms}) => harms) satisfies SweptHarms);
	}

	await once(parentPort!, 'message');
}
