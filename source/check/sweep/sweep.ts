import {cached} from '../../base/cached.js';
import type {Host} from '../../project/project.js';
import {placeIn} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import {harmsIn, type Harm, type Standard} from './harms.js';
import {TrialRunner} from './trial-runner.js';
import {proxiesOfOutages} from './outages.js';
import {listTrials, type Trials, type Widening} from './trials.js';
import {harmless, type Verdict} from './verdict.js';

export type SweepOptions = Widening & {readonly minServing?: number};

type Follower = {readonly trials: Trials; readonly host: Host};

/** Tries every fault at every step of a healthy run. The verdicts are those of running each fault alone. */
export class Sweep {
	readonly trials: readonly Trials[];
	readonly total: number;
	/** What is wrong with no fault at all. */
	readonly known: readonly Harm[];
	readonly standard: Standard;
	done = 0;
	readonly #work: Generator<void>;
	readonly #followers = new Map<Trials, Follower[]>();

	constructor(
		readonly healthy: Timeline,
		readonly options: SweepOptions = {},
	) {
		const {minServing} = options;
		this.known = harmsIn(healthy, {known: [], minServing});
		this.standard = {known: this.known, minServing};
		this.trials = listTrials(healthy, options);
		this.total = this.trials.reduce((sum, {hosts}) => sum + hosts.length, 0);
		this.#work = this.#judgeAll();
	}

	/** Sweeps for about that long. True while more is left. */
	work(milliseconds = Infinity): boolean {
		const deadline = performance.now() + milliseconds;
		while (!this.#work.next().done) {
			if (performance.now() >= deadline) {
				return true;
			}
		}

		return false;
	}

	#record(trials: Trials, host: Host, verdict: Verdict): void {
		trials.verdicts[placeIn(trials.hosts, host)] = verdict;
		this.done++;
	}

	/** Takes the verdict of a proxy, now or as soon as it has one. */
	#follow(proxy: Trials | undefined, trials: Trials, host: Host): void {
		const verdict = proxy ? proxy.verdicts[placeIn(proxy.hosts, host)] : harmless;
		if (verdict) {
			this.#record(trials, host, verdict);
		} else {
			cached(this.#followers, proxy!, (): Follower[] => []).push({trials, host});
		}
	}

	*#judgeAll(): Generator<void> {
		const {healthy} = this;
		const judge = new TrialRunner(healthy, this.trials, this.standard);
		// The gauge sees an outage at once, and so may a fault that the run already has.
		const proxies =
			this.options.minServing === undefined && healthy.setup.faults.length === 0
				? proxiesOfOutages(healthy.steps, this.trials)
				: undefined;
		for (const trials of this.trials) {
			const own: Host[] = [];
			const answeredBy = proxies?.get(trials);
			for (const [index, host] of trials.hosts.entries()) {
				if (answeredBy && answeredBy[index] !== trials) {
					this.#follow(answeredBy[index], trials, host);
				} else {
					own.push(host);
				}
			}

			for (const judged of own.length > 0 ? judge.judge(trials, own) : []) {
				if (judged) {
					this.#record(trials, ...judged);
				} else {
					yield;
				}
			}

			for (const follower of this.#followers.get(trials) ?? []) {
				this.#follow(trials, follower.trials, follower.host);
			}

			this.#followers.delete(trials);
			yield;
		}
	}
}
