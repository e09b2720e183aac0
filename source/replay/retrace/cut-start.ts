// A log that lacks its start must first be placed in the simulation.
import type {Recap} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import type {LoggedResult} from '../log/logged-run.js';
import {isLoss} from '../log/results.js';
import {unnamedTask} from '../log/run-builder.js';
import type {ReconciledRun} from '../reconcile-with-recap.js';
import type {TaskMatcher} from './task-matcher.js';
import type {Logged, Simulated, Trails} from './host-results.js';

/** This many results tell which use of a task the log starts in. */
const mostCompared = 20;

const message = 'the log lacks this result, and its place follows from the counts of the recap';

const isNamed = ({task}: Logged) => task.name !== unnamedTask;

/** How many of a host's results ended without a loss, or had theirs ignored. */
export const resultsBeforeLoss = ({ok, skipped}: Recap): number => ok + skipped;

/** Cuts each host's trails to where a log starts that has lost its first part. */
export class LostStart {
	/** The first step that the log names. */
	readonly step: number;
	/** For the hosts of the first batch with a banner: the place of that task in their trails. */
	private readonly places = new Map<Host, number>();

	constructor(
		private readonly run: ReconciledRun,
		private readonly simulated: Trails<Simulated>,
		private readonly logged: Trails<Logged>,
		private readonly matcher: TaskMatcher,
	) {
		const firsts = [...logged.hosts].map(host => ({host, results: this.firstResultsOf(host)}));
		const opened = new Set(firsts.map(({results}) => results[0]?.batch));
		const opening = run.batches.find(batch => opened.has(batch));
		let step = Infinity;
		for (const {host, results} of firsts.filter(({results}) => results[0]?.batch === opening)) {
			const trail = simulated.of(host);
			const place = this.bestPlace(trail, results);
			if (place !== undefined) {
				this.places.set(host, place);
				step = Math.min(step, trail[place]!.step.index);
			}
		}

		this.step = step === Infinity ? 0 : step;
	}

	/** Of the results before the first banner, only a loss is worth the guess at its task. */
	trailsOf(host: Host): [Simulated[], Logged[]] {
		const [trail, all] = [this.simulated.of(host), this.logged.of(host)];
		const named = all.findIndex(each => isNamed(each));
		const unnamed = all.slice(0, named === -1 ? all.length : named);
		const losses = unnamed.filter(({result}) => isLoss(result));
		const place = this.places.get(host) ?? trail.filter(({step}) => step.index < this.step).length;
		return [
			trail.slice(Math.max(0, place - losses.length)),
			[...losses, ...all.slice(unnamed.length)],
		];
	}

	/** A loss that only the recap shows, and the result of the simulation that it must be. */
	lossOf(host: Host, recap: Recap | undefined): [Simulated, Logged] | undefined {
		const isLost = recap !== undefined && recap.failed + recap.unreachable > 0;
		const isShown = () =>
			this.logged.of(host).some(({result}) => isLoss(result) && !result.handled);
		if (!isLost || this.run.hasShortRecap || isShown()) {
			return undefined;
		}

		const simulated = this.simulated.of(host)[resultsBeforeLoss(recap)];
		const batch = this.run.batches[0]!;
		const result: LoggedResult = {status: recap.failed > 0 ? 'failed' : 'unreachable', message};
		const task = {name: unnamedTask, isHandler: false, line: batch.line, hosts: [], results: []};
		return simulated && [simulated, {batch, task, index: 0, result}];
	}

	/** The first results that name a task which the simulation has a result of. */
	private firstResultsOf(host: Host): Logged[] {
		const isMeta = (each: Logged) => !each.result.included && this.matcher.mayBeUnsimulated(each);
		const named = this.logged.of(host).filter(each => isNamed(each) && !isMeta(each));
		return named.slice(0, mostCompared);
	}

	/** Where in a trail the most of these results follow one another. */
	private bestPlace(trail: readonly Simulated[], results: readonly Logged[]): number | undefined {
		const {matcher} = this;
		const lengthFrom = (place: number) => {
			let length = 0;
			for (let at = place; at < trail.length && length < results.length; at++) {
				if (matcher.isSameTask(trail[at]!, results[length]!)) {
					length++;
				} else if (length === 0 || !matcher.mayBeUnlogged(trail[at]!)) {
					break;
				}
			}

			return length;
		};

		let best = {place: 0, length: 0};
		for (const place of trail.keys()) {
			const length = lengthFrom(place);
			best = length > best.length ? {place, length} : best;
		}

		return best.length > 0 ? best.place : undefined;
	}
}
