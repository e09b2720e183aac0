import type {Decision, Step} from '../engine/index.js';
import type {Host, Project} from '../project/project.js';
import type {Pairs} from '../pairs/pairs.js';
import {
	flags,
	FleetState,
	fleetSlot,
	has,
	openPairsOf,
	slotOf,
	withFlag,
	withOpenPairs,
} from './fleet-state.js';
import type {OpenPair, OpenPairs} from './open-pairs.js';
import type {RolloutPlan} from './rollout-plan.js';
import type {ReturnObstacle, ReturnPaths} from './return-paths.js';
import type {Restart} from './services/downtime.js';
import type {ServiceLog} from './services/service-log.js';
import type {Inherited} from './starting-state.js';

/** What all the timelines of one setup share, whatever their faults. */
export type RolloutModel = {
	readonly project: Project;
	readonly pairs: Pairs;
	readonly plan: RolloutPlan;
	readonly returnPaths: ReturnPaths;
	readonly openPairs: OpenPairs;
	/** Under --check no module acts, so a restart that fails has stopped nothing. */
	readonly isCheckMode: boolean;
};

/**
 * At `step`, a host that `out` took out of service had no return step left ahead of it. With
 * `until`, the run did return it after all, by that position.
 */
export type Stranding = {
	readonly host: Host;
	readonly out: OpenPair;
	/** It was out of service from the start, and this run never took it out. */
	readonly isInherited: boolean;
	readonly step: Step;
	readonly obstacle: ReturnObstacle;
	readonly until?: number;
};

/** The changes that the steps so far have made to each host's word, and what they add up to. */
export class StateLog {
	changes: number[] = [];
	/** By position: where the log stands, and the fewest of the fleet that served in that step. */
	offsets: number[] = [];
	serving: number[] = [];
	/**
	 * By position: how many guard steps have acted, so that equal counts mean the same guards are
	 * off.
	 */
	guardCounts: number[] = [];
	strandings = new Map<Host, Stranding>();
	/** The strandings that the run went on to undo. */
	falseStrandings: Stranding[] = [];
	/** The hosts that restart in a step, by the position after it. */
	restarted = new Map<number, readonly Host[]>();
	private head = new FleetState();
	private guardCount = 0;

	constructor(
		readonly model: RolloutModel,
		readonly services: ServiceLog,
	) {}

	/** How many steps it holds. */
	get length(): number {
		return this.offsets.length - 1;
	}

	open(
		fleet: readonly Host[],
		decisions: readonly Decision[],
		inherited: readonly Inherited[],
	): void {
		this.mark(fleet, flags.member);
		for (const {host, out} of inherited) {
			this.changePairs(host, out);
		}

		for (const decision of decisions) {
			if (decision.rule === 'connection') {
				this.mark(decision.hosts, flags.down, !decision.isUp);
			}
		}

		this.close();
	}

	/**
	 * A log of the first `length` steps, which can go on differently. `state` is where those steps
	 * leave the fleet.
	 */
	fork(length: number, state: FleetState): StateLog {
		const fork = new StateLog(this.model, this.services.fork(length));
		fork.restarted = new Map([...this.restarted].filter(([position]) => position <= length));
		fork.changes = this.changes.slice(0, this.offsets[length]);
		fork.offsets = this.offsets.slice(0, length + 1);
		fork.serving = this.serving.slice(0, length + 1);
		fork.guardCounts = this.guardCounts.slice(0, length + 1);
		fork.guardCount = this.guardCounts[length]!;
		fork.falseStrandings = this.falseStrandings.filter(({until}) => until! <= length);
		const open = [...this.strandings.values(), ...this.falseStrandings].filter(
			({step, until}) => step.index < length && (until ?? Infinity) > length,
		);
		fork.strandings = new Map(
			open.map(stranding => [stranding.host, {...stranding, until: undefined}]),
		);
		fork.head = state;
		return fork;
	}

	/** Ends the entry of a step, or with none that of the start. */
	close(step?: Step, restarts: readonly Restart[] = []): void {
		const position = this.offsets.length;
		if (step && restarts.length > 0) {
			this.services.countRestarts(step, restarts, host => this.wordOf(host));
			this.restarted.set(
				position,
				restarts.map(({host}) => host),
			);
		}

		this.services.close(position, step);
		const level =
			restarts.length > 0 ? this.services.levelAt(this.services.fleet, position) : undefined;
		const dip = level ? level.serving - level.least : 0;
		this.offsets.push(this.changes.length);
		this.serving.push(Math.max(0, this.head.serving - dip));
		this.guardCounts.push(this.guardCount);
	}

	wordOf(host: Host): number {
		return this.head.get(slotOf(host));
	}

	setWord(host: Host, word: number): void {
		const before = this.wordOf(host);
		if (word !== before) {
			this.services.count(host, before, word);
			this.head.set(this.changes, slotOf(host), word);
		}
	}

	mark(hosts: readonly Host[], flag: number, isSet = true): void {
		for (const host of hosts) {
			this.setWord(host, withFlag(this.wordOf(host), flag, isSet));
		}
	}

	addEffect(step: Step, host: Host, effect: OpenPair): void {
		const open = this.changePairs(host, effect);
		if (effect.affects !== 'serving') {
			return;
		}

		const stranding = this.strandings.get(host);
		if (effect.direction === 'out') {
			// A host that came in stranded is now this run's to return.
			if (stranding?.isInherited) {
				this.withdrawStranding(host, step);
			}

			this.checkForStranding([host], step, {kind: 'drained'});
		} else if (stranding && !open.some(({pair}) => pair === stranding.out.pair)) {
			this.withdrawStranding(host, step);
		}
	}

	/**
	 * Marks as stranded each of the hosts that is out and has no return step left after this
	 * obstacle. `isFinal` says that the run is over, so none has.
	 */
	checkForStranding(
		hosts: readonly Host[],
		step: Step,
		obstacle: ReturnObstacle,
		isFinal = false,
	): void {
		const {openPairs, returnPaths} = this.model;
		for (const host of hosts) {
			const word = this.wordOf(host);
			if (has(word, flags.out) && !has(word, flags.stranded)) {
				const open = openPairs.get(openPairsOf(word)).filter(({affects}) => affects === 'serving');
				const own = open.filter(({cause}) => cause !== 'inherited');
				const out = [...own, ...open].find(
					out => isFinal || !returnPaths.remains(host, out, step, obstacle),
				);
				if (out) {
					this.strandings.set(host, {host, out, step, obstacle, isInherited: own.length === 0});
					this.mark([host], flags.stranded);
				}
			}
		}
	}

	withdrawStranding(host: Host, step: Step): void {
		const stranding = this.strandings.get(host);
		if (stranding) {
			this.strandings.delete(host);
			this.falseStrandings.push({...stranding, until: step.index + 1});
			this.mark([host], flags.stranded, false);
		}
	}

	/** Opens or closes pairs on a host, or on the fleet, and gives those that are then open. */
	private changePairs(host: Host | undefined, effect: OpenPair): readonly OpenPair[] {
		const {openPairs} = this.model;
		const owner = effect.affects === 'fleet-guard' ? undefined : host;
		const word = this.head.get(owner ? slotOf(owner) : fleetSlot);
		const set = openPairs.after(openPairsOf(word), effect);
		const open = openPairs.get(set);
		const isOut = open.some(({affects}) => affects === 'serving');
		const changed = withFlag(withOpenPairs(word, set), flags.out, isOut);
		if (owner) {
			this.setWord(owner, changed);
		} else {
			this.head.set(this.changes, fleetSlot, changed);
		}

		this.guardCount += effect.affects === 'serving' ? 0 : 1;
		return open;
	}
}
