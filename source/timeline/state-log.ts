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

/** A host lost its way back from `out` at `step`. With `until`, it turned out to have one after all, by that position. */
export type Stranding = {
	readonly host: Host;
	readonly out: Effect;
	readonly step: Step;
	readonly obstacle: ReturnObstacle;
	readonly until?: number;
};

/** The log of changes to the hosts' words, as far as steps have been posted to it. */
export class StateLog {
	changes: number[] = [];
	/** By position: where the log stands, and how many hosts serve. */
	offsets: number[] = [];
	serving: number[] = [];
	/** By position: how many guard steps have acted, so that equal counts mean the same guards are off. */
	guardCounts: number[] = [];
	strandings = new Map<Host, Stranding>();
	/** The losses that the run made good later. */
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

	/** A stateLog of the first `length` steps, to go on differently from `state`, which is where they leave the fleet. */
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
		fork.strandings = new Map(open.map(loss => [loss.host, {...loss, until: undefined}]));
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
			has(word, flags.lost) &&
			!open.some(({pair}) => pair === this.strandings.get(host)?.out.pair)
		) {
			this.withdrawStranding(host, step);
		}
	}

	/** Notes a loss for each host that is out and has no way back after this. `isFinal` says that none has. */
	checkForStranding(
		hosts: readonly Host[],
		step: Step,
		obstacle: ReturnObstacle,
		isFinal = false,
	): void {
		const {openPairs, returnPaths} = this.model;
		for (const host of hosts) {
			const word = this.wordOf(host);
			if (has(word, flags.out) && !has(word, flags.lost)) {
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
					this.mark([host], flags.lost);
				}
			}
		}
	}

	withdrawStranding(host: Host, step: Step): void {
		const loss = this.strandings.get(host);
		if (loss) {
			this.strandings.delete(host);
			this.falseStrandings.push({...loss, until: step.index + 1});
			this.mark([host], flags.lost, false);
		}
	}
}
