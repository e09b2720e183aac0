import type {Decision, Effect, Step} from '../engine/index.js';
import type {Host, Project} from '../project/project.js';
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
import type {OpenPairs} from './open-pairs.js';
import type {Pairs} from '../pairs/pairs.js';
import type {RolloutPlan} from './rollout-plan.js';
import type {ReturnObstacle, ReturnPaths} from './return-paths.js';

/** What all the timelines of one setup share, whatever their faults. */
export type RolloutModel = {
	readonly project: Project;
	readonly pairs: Pairs;
	readonly plan: RolloutPlan;
	readonly returnPaths: ReturnPaths;
	readonly openPairs: OpenPairs;
};

/**
 * At `step`, a host that `out` took out of service had no return step left ahead of it. With
 * `until`, the run did return it after all, by that position.
 */
export type Stranding = {
	readonly host: Host;
	readonly out: Effect;
	readonly step: Step;
	readonly obstacle: ReturnObstacle;
	readonly until?: number;
};

/** The changes that the steps so far have made to each host's word, and what they add up to. */
export class StateLog {
	changes: number[] = [];
	/** By position: where the log stands, and how many hosts serve. */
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
	private head = new FleetState();
	private guardCount = 0;

	constructor(readonly model: RolloutModel) {}

	/** How many steps it holds. */
	get length(): number {
		return this.offsets.length - 1;
	}

	open(fleet: readonly Host[], decisions: readonly Decision[]): void {
		this.mark(fleet, flags.member);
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
		const fork = new StateLog(this.model);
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

	/** Ends the entry of a step. */
	close(): void {
		this.offsets.push(this.changes.length);
		this.serving.push(this.head.serving);
		this.guardCounts.push(this.guardCount);
	}

	wordOf(host: Host): number {
		return this.head.get(slotOf(host));
	}

	setWord(host: Host, word: number): void {
		this.head.set(this.changes, slotOf(host), word);
	}

	mark(hosts: readonly Host[], flag: number, isSet = true): void {
		for (const host of hosts) {
			this.setWord(host, withFlag(this.wordOf(host), flag, isSet));
		}
	}

	addEffect(step: Step, host: Host, effect: Effect): void {
		const {openPairs} = this.model;
		const slot = effect.affects === 'fleet-guard' ? fleetSlot : slotOf(host);
		const word = this.head.get(slot);
		const set = openPairs.after(openPairsOf(word), effect);
		const open = openPairs.get(set);
		this.head.set(
			this.changes,
			slot,
			withFlag(
				withOpenPairs(word, set),
				flags.out,
				open.some(({affects}) => affects === 'serving'),
			),
		);
		if (effect.affects !== 'serving') {
			this.guardCount++;
			return;
		}

		if (effect.direction === 'out') {
			this.checkForStranding([host], step, {kind: 'drained'});
		} else if (
			has(word, flags.stranded) &&
			!open.some(({pair}) => pair === this.strandings.get(host)?.out.pair)
		) {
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
				const out = openPairs
					.get(openPairsOf(word))
					.find(
						out =>
							out.affects === 'serving' &&
							(isFinal || !returnPaths.remains(host, out, step, obstacle)),
					);
				if (out) {
					this.strandings.set(host, {
						host,
						out,
						step,
						obstacle,
					});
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
}
