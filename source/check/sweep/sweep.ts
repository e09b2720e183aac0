import {cached} from '../../base/cached.js';
import type {Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {placeIn} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import {harmsIn, type Baseline} from '../harms.js';
import {type Work, workOn} from '../pausable-work.js';
import {harmless, type HarmCounts} from './harm-counts.js';
import {proxiesOfLostConnections} from './lost-connections.js';
import {Scopes} from './scopes.js';
import {TrialRunner} from './trial-runner.js';
import {listTrials, type ExtraFaults, type Trial, type Trials} from './trials.js';

/** Tries every fault at every step of a healthy run. The harms are those of running each alone. */
export class Sweep {
	readonly trials: readonly Trials[];
	readonly total: number;
	readonly baseline: Baseline;
	done = 0;
	private readonly job: Work;
	/** Faults that wait for the harms of a later one, which comes to the same. */
	private readonly waiting = new Map<Trials, Trial[]>();

	constructor(
		readonly healthy: Timeline,
		readonly options: ExtraFaults = {},
		isTried: (step: Step) => boolean = () => true,
	) {
		this.baseline = {known: harmsIn(healthy, {known: []})};
		this.trials = listTrials(healthy, options).filter(({step}) => isTried(step));
		this.total = this.trials.reduce((sum, {hosts}) => sum + hosts.length, 0);
		this.job = this.tryAll();
	}

	/** Sweeps for about that long. True while more is left. */
	work(milliseconds = Infinity): boolean {
		return workOn(this.job, milliseconds);
	}

	private record({trials, host}: Trial, harms: HarmCounts): void {
		trials.harms[placeIn(trials.hosts, host)] = harms;
		this.done++;
	}

	/** Gives a fault the harms of its proxy, now or as soon as they are known. */
	private follow(proxy: Trials | undefined, trial: Trial): void {
		const harms = proxy ? proxy.harms[placeIn(proxy.hosts, trial.host)] : harmless;
		if (harms) {
			this.record(trial, harms);
		} else {
			cached(this.waiting, proxy!, (): Trial[] => []).push(trial);
		}
	}

	private *tryAll(): Work {
		const {healthy, baseline} = this;
		const scopes = new Scopes(healthy, baseline);
		const runner = new TrialRunner(healthy, this.trials, baseline, scopes);
		// A fault that the run already has may notice a lost host sooner than a step would.
		const proxies =
			healthy.setup.faults.length === 0
				? proxiesOfLostConnections(healthy.steps, this.trials)
				: undefined;
		for (const trials of runner.order) {
			const own: Host[] = [];
			const answeredBy = proxies?.get(trials);
			for (const [index, host] of trials.hosts.entries()) {
				const hasProxy = answeredBy !== undefined && answeredBy[index] !== trials;
				if (hasProxy && scopes.canDelayLoss(host, trials.step)) {
					this.follow(answeredBy[index], {trials, host});
				} else {
					own.push(host);
				}
			}

			for (const result of own.length > 0 ? runner.run(trials, own) : []) {
				if (result) {
					this.record({trials, host: result.host}, result.harms);
				} else {
					yield;
				}
			}

			for (const trial of this.waiting.get(trials) ?? []) {
				this.follow(trials, trial);
			}

			this.waiting.delete(trials);
			yield;
		}
	}
}
