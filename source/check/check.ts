import {Sweep} from './sweep/sweep.js';
import type {ExtraFaults} from './sweep/trials.js';
import type {Timeline} from '../timeline/timeline.js';
import {caveatsOf, type Caveat} from './caveats.js';
import {findingsOf, type Finding} from './finding.js';
import {judgeSlices, listSlices, type Slice} from './slices/slices.js';
import {finishing, type Work} from './work.js';

export type CheckOptions = ExtraFaults & {readonly slices?: boolean};

export type CheckProgress = {
	readonly unit: 'faults' | 'slices';
	readonly done: number;
	readonly total: number;
};

/** All that `check` finds out about a run. It works only when asked to, a little at a time. */
export class Check {
	sweep?: Sweep;
	/** Worst first. Empty until the sweep is done. */
	findings: readonly Finding[] = [];
	caveats: readonly Caveat[] = [];
	readonly slices: Slice[] = [];
	isFinished = false;
	private sliceCount?: number;
	private readonly job = this.checkAll();

	constructor(
		readonly healthy: Timeline,
		readonly options: CheckOptions = {},
	) {}

	get progress(): CheckProgress {
		return this.sliceCount === undefined
			? {unit: 'faults', done: this.sweep?.done ?? 0, total: this.sweep?.total ?? 0}
			: {unit: 'slices', done: this.slices.length, total: this.sliceCount};
	}

	/** Works for about that long. True while more is left. */
	work(milliseconds = Infinity): boolean {
		const deadline = performance.now() + milliseconds;
		do {
			this.isFinished = this.job.next().done === true;
		} while (!this.isFinished && performance.now() < deadline);

		return !this.isFinished;
	}

	private *checkAll(): Work {
		const {healthy, options} = this;
		yield* finishing(healthy);
		this.sweep = new Sweep(healthy, options);
		yield* finishing(this.sweep);
		this.findings = yield* findingsOf(this.sweep);
		this.caveats = caveatsOf(this.sweep);
		if (options.slices) {
			const sliceFlags = listSlices(healthy);
			this.sliceCount = sliceFlags.length;
			for (const slice of judgeSlices(healthy, sliceFlags)) {
				this.slices.push(slice);
				yield;
			}
		}
	}
}
