import {cached} from '../../base/cached.js';
import {controllerActions} from '../../engine/actions/actions.js';
import {isInclude} from '../../engine/actions/include.js';
import {membersOf} from '../../engine/members.js';
import type {Step} from '../../engine/steps.js';
import type {Host} from '../../project/project.js';
import {outcomeOf, placeIn} from '../tallies.js';
import type {Timeline} from '../timeline.js';
import {harmsIn, type Harm, type Standard} from './harms.js';
import {Judge} from './judge.js';
import {listTrials, type Trials, type Widening} from './trials.js';
import {harmless, type Verdict} from './verdict.js';

export type SweepOptions = Widening & {readonly minServing?: number};

/** Whether a step could connect to the host. Until one does, nobody can tell that it is down. */
function mayNotice(step: Step, host: Host): boolean {
	const {module, loop} = step.task;
	if (controllerActions.has(module) || isInclude(module)) {
		return false;
	}

	const own = outcomeOf(step, host);
	return own !== undefined && own.status !== 'skipped' && (own.delegates === undefined || loop !== undefined);
}

/** Tries every fault at every step of a healthy run. The verdicts are those of running each fault alone. */
export class Sweep {
	readonly trials: readonly Trials[];
	readonly total: number;
	/** What is wrong with no fault at all. */
	readonly known: readonly Harm[];
	readonly standard: Standard;
	done = 0;
	readonly #work: Generator<void>;
	/** Outages that nothing has noticed yet, by host. They share the verdict of the first one that is noticed. */
	readonly #unnoticed = new Map<Host, Trials[]>();
	/** The steps at which each host serves as a delegate. */
	readonly #delegations = new Map<Host, Step[]>();
	/** Hosts with an outage that acts before its own step, and so could be mistaken for the next one. */
	readonly #hitEarly: ReadonlySet<Host>;

	constructor(readonly healthy: Timeline, readonly options: SweepOptions = {}) {
		const {minServing} = options;
		this.known = harmsIn(healthy, {known: [], minServing});
		this.standard = {known: this.known, minServing};
		this.trials = listTrials(healthy, options);
		this.total = this.trials.reduce((sum, {hosts}) => sum + hosts.length, 0);
		this.#hitEarly = new Set(this.trials.flatMap(({step, actsAt, hosts}) => actsAt === step ? [] : hosts));
		this.#work = this.#judgeAll();
		for (const step of healthy.steps) {
			for (const delegate of new Set([...new Set(step.outcomes)].flatMap(({delegates = []}) => delegates))) {
				cached(this.#delegations, delegate, (): Step[] => []).push(step);
			}
		}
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

	/** An outage can wait for a later trial if nothing connects to the host before it. The gauge, though, sees it at once. */
	#canWait({kind, step}: Trials, host: Host): boolean {
		if (kind !== 'unreachable' || this.#hitEarly.has(host) || this.options.minServing !== undefined || this.healthy.setup.faults.length > 0 || step.batch.play.strategy !== 'linear') {
			return false;
		}

		const nextUse = this.#delegations.get(host)?.find(({index}) => index >= step.index);
		const isTriedThere = ({batch: {play}}: Step) => play.strategy === 'linear' && !membersOf(play.hosts).has(host);
		return !mayNotice(step, host) && (!nextUse || (nextUse !== step && isTriedThere(nextUse)));
	}

	* #judgeAll(): Generator<void> {
		const judge = new Judge(this.healthy, this.trials, this.standard);
		for (const trials of this.trials) {
			const now: Host[] = [];
			for (const host of trials.hosts) {
				if (this.#canWait(trials, host)) {
					cached(this.#unnoticed, host, (): Trials[] => []).push(trials);
				} else {
					now.push(host);
				}
			}

			for (const judged of now.length > 0 ? judge.judge(trials, now) : []) {
				if (judged) {
					this.#settle(trials, ...judged);
				} else {
					yield;
				}
			}

			yield;
		}

		for (const [host, waiting] of this.#unnoticed) {
			for (const trials of waiting) {
				this.#record(trials, host, harmless);
			}
		}
	}

	#settle(trials: Trials, host: Host, verdict: Verdict): void {
		this.#record(trials, host, verdict);
		if (trials.kind === 'unreachable') {
			for (const earlier of this.#unnoticed.get(host) ?? []) {
				this.#record(earlier, host, verdict);
			}

			this.#unnoticed.delete(host);
		}
	}
}
