import {cached} from '../../base/cached.js';
import type {Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {flags, has, isHalfChanged, isServingWord, openPairsOf} from '../fleet-state.js';
import {cordonsForGood, isLastingCordon} from '../lasting-cordon.js';
import type {RolloutModel} from '../state-log.js';
import {deepestDip, isDownAt, swingsOf, type Restart, type Swing} from './downtime.js';
import {countedOf, type Service, type ServiceLevel} from './service.js';
import {concerns} from './shared-hosts.js';

/** A level, with what later steps need of it where hosts do not go in step. */
type Entry = ServiceLevel & {readonly seconds: number; readonly swings: readonly Swing[]};

/** What the step under way has done to one service so far. */
type Tally = {serving: number; failed: number; isTakenOut: boolean; swings: readonly Swing[]};

const none: readonly never[] = [];

/** For each host id, the services that it belongs to. Hosts in the same ones share an array. */
function membershipsOf(services: readonly Service[]): Array<readonly Service[] | undefined> {
	const memberships: Array<readonly Service[] | undefined> = [];
	for (const service of services) {
		const extended = new Map<readonly Service[], readonly Service[]>();
		for (const {id} of service.hosts) {
			while (memberships.length < id) {
				memberships.push(undefined);
			}

			const before = memberships[id] ?? none;
			memberships[id] = cached(extended, before, () => [...before, service]);
		}
	}

	return memberships;
}

/** The index of the last entry at or before a position. */
function indexAt(entries: readonly Entry[], position: number): number {
	let [low, high] = [0, entries.length];
	while (high - low > 1) {
		const middle = Math.floor((low + high) / 2);
		[low, high] = entries[middle]!.position <= position ? [middle, high] : [low, middle];
	}

	return low;
}

/** How the steps that ended while this one ran moved the count, relative to where they left it. */
function changesDuring({start}: Step, entries: readonly Entry[]) {
	const changes = [];
	for (let index = entries.length - 1; index > 0 && entries[index]!.seconds > start; index--) {
		const {seconds, serving, swings} = entries[index]!;
		changes.push(swings, [{start, end: seconds, change: entries[index - 1]!.serving - serving}]);
	}

	return changes.flat();
}

/**
 * How many hosts of each service serve, as the run goes on. A service has an entry only where a
 * step touches it, so the cost follows the changes, not the number of services or hosts.
 */
export class ServiceLog {
	private readonly entries: Map<Service, Entry[]>;
	/** Whether every drain and restart of a host counts against all its services, as is usual. */
	private readonly countsEveryPair: boolean;
	private readonly tallies = new Map<Service, Tally>();

	/** The fleet is counted as one more service, for the dips in its own gauge. */
	constructor(
		private readonly services: readonly Service[],
		readonly fleet: Service,
		private readonly model: Pick<RolloutModel, 'openPairs' | 'pairs'>,
		private readonly memberships = membershipsOf([...services, fleet]),
	) {
		this.countsEveryPair =
			services.every(({product}) => !product) &&
			!cordonsForGood(model.pairs) &&
			!model.pairs.hasSideDaemon;
		this.entries = new Map([...services, fleet].map(service => [service, []]));
	}

	/** The levels at the start, and at each position where a step touched the service. */
	levelsOf(service: Service): readonly ServiceLevel[] {
		return this.entries.get(service)!;
	}

	levelAt(service: Service, position: number): ServiceLevel {
		const entries = this.entries.get(service)!;
		const entry = entries[indexAt(entries, position)]!;
		const {serving, failed} = entry;
		return entry.position === position
			? entry
			: {
					service,
					position,
					serving,
					failed,
					least: serving,
					counted: countedOf(service, serving, failed),
					restarting: none,
					isTakenOut: false,
				};
	}

	/** Whether a host with this word serves the service. */
	serves(service: Service, host: Host, word: number): boolean {
		if (this.countsEveryPair || isServingWord(word) || has(word, flags.down)) {
			return isServingWord(word);
		}

		return !this.model.openPairs
			.get(openPairsOf(word))
			.some(({pair, affects}) => affects === 'serving' && this.takesOut(pair, service, host));
	}

	/** Counts a change to a host's word. */
	count(host: Host, before: number, after: number): void {
		if (
			isServingWord(before) &&
			isServingWord(after) &&
			isHalfChanged(before) === isHalfChanged(after)
		) {
			return;
		}

		for (const service of this.memberships[host.id] ?? none) {
			const [served, serves] = [
				this.serves(service, host, before),
				this.serves(service, host, after),
			];
			const failed =
				Number(serves && isHalfChanged(after)) - Number(served && isHalfChanged(before));
			if (served !== serves || failed !== 0) {
				const tally = this.tallyOf(service);
				tally.serving += Number(serves) - Number(served);
				tally.failed += failed;
				tally.isTakenOut ||= served && !serves && !has(after, flags.down);
			}
		}
	}

	/** Counts a step's restarts, once all its changes to the hosts' words are in. */
	countRestarts(step: Step, restarts: readonly Restart[], wordOf: (host: Host) => number): void {
		const byService = new Map<Service, Restart[]>();
		for (const restart of restarts) {
			for (const service of this.memberships[restart.host.id] ?? none) {
				if (restart.pairs.some(pair => this.takesOut(pair, service, restart.host))) {
					cached(byService, service, (): Restart[] => []).push(restart);
				}
			}
		}

		for (const [service, own] of byService) {
			const standingOf = ({host, before}: Restart) => ({
				wasServing: this.serves(service, host, before),
				isServing: this.serves(service, host, wordOf(host)),
			});
			const swings = swingsOf(own, standingOf, step.end);
			if (swings.length > 0) {
				const tally = this.tallyOf(service);
				tally.swings = swings;
				tally.isTakenOut ||= swings.some(({change}) => change < 0);
			}
		}
	}

	/** Ends the entry at a position. Position 0 has no step. */
	close(position: number, step?: Step): void {
		for (const service of step ? none : this.entries.keys()) {
			this.tallyOf(service).isTakenOut = false;
		}

		if (this.tallies.size > 0) {
			for (const [service, tally] of this.tallies) {
				this.entries.get(service)!.push(this.entryOf(service, tally, position, step));
			}

			this.tallies.clear();
		}
	}

	/** A log of the positions up to this one, which can go on differently. */
	fork(position: number): ServiceLog {
		const fork = new ServiceLog(this.services, this.fleet, this.model, this.memberships);
		for (const [service, entries] of this.entries) {
			fork.entries.set(service, entries.slice(0, indexAt(entries, position) + 1));
		}

		return fork;
	}

	private takesOut(pair: string, service: Service, host: Host): boolean {
		const servicesOfHost = this.memberships[host.id]!;
		return (
			this.countsEveryPair ||
			(concerns(pair, service, servicesOfHost) && !isLastingCordon(this.model.pairs, pair))
		);
	}

	private tallyOf(service: Service): Tally {
		return cached(this.tallies, service, () => {
			const {serving = service.hosts.length, failed = 0} = this.entries.get(service)!.at(-1) ?? {};
			return {serving, failed, isTakenOut: false, swings: none};
		});
	}

	private entryOf(service: Service, tally: Tally, position: number, step?: Step): Entry {
		const {serving, failed, isTakenOut, swings} = tally;
		let least = serving;
		let restarting: readonly Host[] = none;
		if (step && swings.length > 0) {
			const earlier = changesDuring(step, this.entries.get(service)!);
			const lasting = swings.reduce((sum, {change, lasts}) => sum + (lasts ? change : 0), 0);
			const dip = deepestDip([...swings, ...earlier], step);
			least = Math.min(serving, serving - lasting + dip.change);
			const time = least < serving ? dip.time : step.end;
			const overlapping = earlier.filter(change => 'host' in change).filter(({lasts}) => !lasts);
			restarting = [...swings, ...overlapping]
				.filter(swing => isDownAt(swing, time))
				.map(({host}) => host);
		}

		const seconds = step?.end ?? 0;
		return {
			service,
			position,
			serving,
			failed,
			least,
			counted: countedOf(service, least, failed),
			restarting,
			isTakenOut,
			seconds,
			swings,
		};
	}
}
