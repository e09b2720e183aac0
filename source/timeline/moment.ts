import {recapOf, type Batch, type PlayRun, type Recap, type Step} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {membersOf} from '../project/inventory/host-lists.js';
import {
	flags,
	has,
	isBroken,
	openPairsOf,
	progressOfWord,
	slotOf,
	stateOfWord,
} from './fleet-state.js';
import {guardsOffAt} from './guards.js';
import {cordonsForGood, isLastingCordon} from './lasting-cordon.js';
import type {Stranding} from './state-log.js';
import {
	hostStates,
	type Gauge,
	type GuardOff,
	type HostState,
	type HostProgress,
	type StateCounts,
} from './host-states.js';
import {isRunning} from './step-source.js';
import type {Timeline} from './timeline.js';
import type {OpenPair} from './open-pairs.js';
import {worstFirst, type Service, type ServiceLevel} from './services/service.js';

/** The strandings that the run undoes later, and the cordons that are meant to stay. */
function notStrandedAt({stateLog, pairs}: Timeline, position: number): Stranding[] {
	const cordons = cordonsForGood(pairs)
		? [...stateLog.strandings.values()].filter(({out}) => isLastingCordon(pairs, out.pair))
		: [];
	return [...stateLog.falseStrandings, ...cordons].filter(
		({step, until = Infinity}) => step.index < position && position < until,
	);
}

/** The fleet at one position of a timeline. */
export class Moment {
	readonly counts: StateCounts;
	readonly gauge: Gauge;
	/** Hosts with no return step in sight that are only drained: see `notStrandedAt`. */
	private readonly notStranded: ReadonlySet<Host>;
	private recaps?: Map<Host, Recap>;

	constructor(
		readonly timeline: Timeline,
		readonly position: number,
	) {
		const state = timeline.stateAt(position);
		const mistaken = notStrandedAt(timeline, position).filter(
			({host}) => !isBroken(state.get(slotOf(host))),
		);
		const counts = Object.fromEntries(
			hostStates.map((name, index) => [name, state.counts[index]!]),
		) as Record<HostState, number>;
		const inFleet = mistaken.filter(({host}) => has(state.get(slotOf(host)), flags.member)).length;
		this.notStranded = new Set(mistaken.map(({host}) => host));
		this.counts = {
			...counts,
			stranded: counts.stranded - inFleet,
			drained: counts.drained + inFleet,
		};
		this.gauge = {
			total: timeline.fleet.length,
			serving: state.serving,
			failedServing: state.failedServing,
			least: timeline.capacity()[position]!,
		};
	}

	/** The step just done. */
	get step(): Step | undefined {
		return this.timeline.steps[this.position - 1];
	}

	get next(): Step | undefined {
		return this.timeline.steps[this.position];
	}

	get batch(): Batch | undefined {
		return (this.step ?? this.next)?.batch;
	}

	/** The rollout play to group the fleet by. */
	get rollout(): PlayRun | undefined {
		return this.timeline.rolloutNear(this.batch?.play.index ?? 0);
	}

	get seconds(): number {
		return this.step?.end ?? 0;
	}

	get isEnd(): boolean {
		return this.next === undefined && !isRunning(this.timeline);
	}

	stateOf(host: Host): HostState {
		const state = stateOfWord(this.wordOf(host));
		return state === 'stranded' && this.notStranded.has(host) ? 'drained' : state;
	}

	isInFleet(host: Host): boolean {
		return has(this.wordOf(host), flags.member);
	}

	isServing(host: Host): boolean {
		return !has(this.wordOf(host), flags.out);
	}

	/** Whether a task has changed something on it. */
	isChanged(host: Host): boolean {
		return has(this.wordOf(host), flags.changed);
	}

	isDown(host: Host): boolean {
		return has(this.wordOf(host), flags.down);
	}

	/** Whether the host restarted or rebooted in the step just done, or tried to. */
	isRestarting(host: Host): boolean {
		const restarted = this.timeline.stateLog.restarted.get(this.position);
		return restarted !== undefined && membersOf(restarted).has(host);
	}

	levelOf(service: Service): ServiceLevel {
		return this.timeline.stateLog.services.levelAt(service, this.position);
	}

	/** The level of each service, worst first. */
	levels(): ServiceLevel[] {
		return this.timeline.services.map(service => this.levelOf(service)).sort(worstFirst);
	}

	/** The hosts that the service lacked when it was at its least, during the step just done. */
	missingFrom(service: Service): Host[] {
		const {restarting, least, serving} = this.levelOf(service);
		const servesAt = (host: Host, position: number) =>
			this.timeline.stateLog.services.serves(
				service,
				host,
				this.timeline.stateAt(position).get(slotOf(host)),
			);
		const isOut = (host: Host) => !servesAt(host, this.position);
		// A restart that fails later in the step had not yet begun at the bottom of the dip.
		const out = service.hosts.filter(host => isOut(host));
		const later = out.filter(
			host => least < serving && this.isRestarting(host) && servesAt(host, this.position - 1),
		);
		const missing = new Set([...restarting, ...out.filter(host => !membersOf(later).has(host))]);
		return service.hosts.filter(host => missing.has(host));
	}

	progressOf(host: Host): HostProgress {
		return progressOfWord(this.wordOf(host));
	}

	hostsIn(state: HostState): Host[] {
		return this.counts[state] === 0
			? []
			: this.timeline.fleet.filter(host => this.stateOf(host) === state);
	}

	/** The out steps that are still in force on a host. */
	openPairsOf(host: Host): readonly OpenPair[] {
		return this.timeline.model.openPairs.get(openPairsOf(this.wordOf(host)));
	}

	/** How a host came to be out of service for good. */
	strandingOf(host: Host): Stranding | undefined {
		const stranding = this.timeline.stateLog.strandings.get(host);
		return stranding && stranding.step.index < this.position ? stranding : undefined;
	}

	/** The hosts that are drained by a cordon which no step was ever meant to undo. */
	cordonedForGood(): Host[] {
		const {pairs} = this.timeline;
		return (cordonsForGood(pairs) ? this.hostsIn('drained') : []).filter(host => {
			const out = this.strandingOf(host)?.out;
			return out !== undefined && isLastingCordon(pairs, out.pair);
		});
	}

	/** The hosts that the step just done has stranded. */
	newlyStranded(): Host[] {
		const hosts = [];
		for (const {host, step} of this.timeline.stateLog.strandings.values()) {
			if (step === this.step && this.stateOf(host) === 'stranded') {
				hosts.push(host);
			}
		}

		return hosts;
	}

	guardsOff(): readonly GuardOff[] {
		return guardsOffAt(this.timeline, this.position);
	}

	recap(): Map<Host, Recap> {
		const {source, steps, project} = this.timeline;
		// A log's own recap counts results that the log does not show.
		this.recaps ??= this.isEnd
			? source.recap()
			: recapOf(steps.slice(0, this.position), project.release);
		return this.recaps;
	}

	private wordOf(host: Host): number {
		return this.timeline.stateAt(this.position).get(slotOf(host));
	}
}
