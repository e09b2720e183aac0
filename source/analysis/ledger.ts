import type {Decision, Effect, Step} from '../engine/steps.js';
import type {Host, Project} from '../project/project.js';
import {isMishap} from './chronicle.js';
import {
	flags, FleetState, fleetSlot, has, isBroken, openPairsOf, slotOf, withFlag, withOpenPairs,
} from './fleet-state.js';
import type {OpenPairs} from './pairs/open-pairs.js';
import type {Pairs} from './pairs/pairs.js';
import type {Plan} from './plan.js';
import type {Setback, WayBack} from './way-back.js';

/** What all the timelines of one setup share, whatever their faults. */
export type Basis = {readonly project: Project; readonly pairs: Pairs; readonly plan: Plan; readonly wayBack: WayBack; readonly openPairs: OpenPairs};

/** A host lost its way back from `out` at `step`. With `until`, it turned out to have one after all, by that position. */
export type Loss = {readonly host: Host; readonly out: Effect; readonly step: Step; readonly setback: Setback; readonly until?: number};

const impliedDrain: Effect = {pair: 'named', direction: 'out', affects: 'serving'};

/** The decision's hosts that its step did not send to one of these sections. */
function undiverted({hosts}: Decision, {decisions}: Step, sections: readonly string[]): Host[] {
	const diverted = new Set(decisions.flatMap(other => other.rule === 'diverted' && sections.includes(other.to) ? other.hosts : []));
	return hosts.filter(host => !diverted.has(host));
}

/** Turns steps into a log of changes to the hosts' words. */
export class Ledger {
	log: number[] = [];
	/** By position: where the log stands, and how many hosts serve. */
	offsets: number[] = [];
	serving: number[] = [];
	losses = new Map<Host, Loss>();
	/** The losses that the run made good later. */
	reprieves: Loss[] = [];
	private head = new FleetState();

	constructor(private readonly basis: Basis) {}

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

	/** A ledger of the first `length` steps, to go on differently. */
	fork(length: number): Ledger {
		const fork = new Ledger(this.basis);
		fork.log = this.log.slice(0, this.offsets[length]);
		fork.offsets = this.offsets.slice(0, length + 1);
		fork.serving = this.serving.slice(0, length + 1);
		fork.reprieves = this.reprieves.filter(({until}) => until! <= length);
		const open = [...this.losses.values(), ...this.reprieves].filter(({step, until}) => step.index < length && (until ?? Infinity) > length);
		fork.losses = new Map(open.map(loss => [loss.host, {...loss, until: undefined}]));
		fork.head = this.head.clone();
		fork.head.seek(this.log, fork.log.length);
		return fork;
	}

	/** Without `next`, the run ends with this step. */
	add(step: Step, next?: Step): void {
		if (step.kind !== 'meta') {
			this.addOutcomes(step);
		}

		for (const decision of step.decisions) {
			this.addDecision(step, decision);
		}

		if (next?.batch.index !== step.batch.index) {
			this.endBatch(step);
		}

		if (!next) {
			this.setBack(this.basis.project.inventory.known, step, {kind: 'ended'}, true);
		}

		this.close();
	}

	private close(): void {
		this.offsets.push(this.log.length);
		this.serving.push(this.head.serving);
	}

	private addOutcomes(step: Step): void {
		const {head, log, basis: {pairs}} = this;
		const {play} = step.batch.play;
		const isRollout = pairs.isRollout(play);
		const isReturn = pairs.halvesOf(step.task).some(half => half.direction === 'back');
		const drainsAtStart = pairs.drainsAtStart(play);
		for (let index = 0; index < step.hosts.length; index++) {
			const host = step.hosts[index]!;
			const outcome = step.outcomes[index]!;
			const before = head.get(slotOf(host));
			let word = isRollout ? withFlag(before, flags.touched) : before;
			if (isMishap(outcome)) {
				word = withFlag(withFlag(word, outcome.status === 'failed' ? flags.failed : flags.unreachable), flags.cutShort);
			}

			head.set(log, slotOf(host), word);
			if (drainsAtStart && (!has(before, flags.touched) || has(before, flags.finished))) {
				this.mark([host], flags.finished, false);
				this.addEffect(step, host, impliedDrain);
			}

			if (outcome.effects) {
				for (const effect of outcome.effects) {
					this.addEffect(step, effect.target === undefined ? host : this.basis.project.inventory.host(effect.target), effect);
				}
			}

			if (isReturn && has(head.get(slotOf(host)), flags.out)) {
				this.setBack([host], step, {kind: 'attempt', outcome});
			}
		}
	}

	private addEffect(step: Step, host: Host, effect: Effect): void {
		const {openPairs} = this.basis;
		const slot = effect.affects === 'fleet-guard' ? fleetSlot : slotOf(host);
		const word = this.head.get(slot);
		const set = openPairs.after(openPairsOf(word), effect);
		const open = openPairs.get(set);
		this.head.set(this.log, slot, withFlag(withOpenPairs(word, set), flags.out, open.some(({affects}) => affects === 'serving')));
		if (effect.affects !== 'serving') {
			return;
		}

		if (effect.direction === 'out') {
			this.setBack([host], step, {kind: 'drained'});
		} else if (has(word, flags.lost) && !open.some(({pair}) => pair === this.losses.get(host)?.out.pair)) {
			this.reprieve(host, step);
		}
	}

	private addDecision(step: Step, decision: Decision): void {
		const setback = {kind: 'decision', decision} as const;
		switch (decision.rule) {
			case 'connection': {
				this.mark(decision.hosts, flags.down, !decision.isUp);
				break;
			}

			case 'meta': {
				this.addVerb(step, decision);
				break;
			}

			case 'handler-lost': {
				this.mark(decision.hosts, flags.cutShort);
				if (this.basis.pairs.halvesOf(decision.handler).length > 0) {
					this.setBack(decision.hosts, step, setback);
				}

				break;
			}

			case 'fatal':
			case 'budget': {
				if (decision.rule === 'fatal' || decision.exceeded) {
					this.cutShort(undiverted(decision, step, ['rescue']), step);
					this.setBack(undiverted(decision, step, ['rescue', 'always']), step, setback);
				}

				break;
			}

			case 'diverted':
			case 'unreachable-again':
			case 'host-failed':
			case 'host-unreachable': {
				this.setBack(decision.hosts, step, setback);
				break;
			}

			case 'stop': {
				if (decision.cause.rule === 'signal' || decision.cause.rule === 'error') {
					this.mark(this.basis.pairs.isRollout(step.batch.play.play) ? decision.hosts : [], flags.cutShort);
				}

				this.setBack(this.basis.project.inventory.known, step, setback, true);
				break;
			}

			default:
		}
	}

	private addVerb(step: Step, decision: Extract<Decision, {rule: 'meta'}>): void {
		const {verb, hosts} = decision;
		if (verb === 'clear_host_errors') {
			// A host that was only unreachable resumes this play.
			for (const host of hosts.filter(host => has(this.head.get(slotOf(host)), flags.unreachable))) {
				this.reprieve(host, step);
			}

			this.mark(hosts, flags.failed, false);
			this.mark(hosts, flags.unreachable, false);
		} else if (verb.startsWith('end_')) {
			if (verb !== 'end_role') {
				this.cutShort(hosts, step);
			}

			this.setBack(hosts, step, {kind: 'decision', decision});
		}
	}

	private endBatch(step: Step): void {
		const {pairs, plan} = this.basis;
		const {hosts, play} = step.batch;
		if (pairs.isRollout(play.play)) {
			this.mark(hosts.filter(host => !isBroken(this.head.get(slotOf(host))) && !plan.hasRolloutAfter(play.index, host)), flags.finished);
		}

		this.setBack(hosts, step, {kind: 'ended'});
	}

	private cutShort(hosts: readonly Host[], step: Step): void {
		if (this.basis.pairs.isRollout(step.batch.play.play) && !this.basis.wayBack.isLast(step)) {
			this.mark(hosts, flags.cutShort);
		}
	}

	private setBack(hosts: readonly Host[], step: Step, setback: Setback, isFinal = false): void {
		const {openPairs, wayBack} = this.basis;
		for (const host of hosts) {
			const word = this.head.get(slotOf(host));
			if (has(word, flags.out) && !has(word, flags.lost)) {
				const out = openPairs.get(openPairsOf(word)).find(out => out.affects === 'serving' && (isFinal || !wayBack.remains(host, out, step, setback)));
				if (out) {
					this.losses.set(host, {
						host, out, step, setback,
					});
					this.mark([host], flags.lost);
				}
			}
		}
	}

	private reprieve(host: Host, step: Step): void {
		const loss = this.losses.get(host);
		if (loss) {
			this.losses.delete(host);
			this.reprieves.push({...loss, until: step.index + 1});
			this.mark([host], flags.lost, false);
		}
	}

	private mark(hosts: readonly Host[], flag: number, isSet = true): void {
		for (const host of hosts) {
			this.head.set(this.log, slotOf(host), withFlag(this.head.get(slotOf(host)), flag, isSet));
		}
	}
}
