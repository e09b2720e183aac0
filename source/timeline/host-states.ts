import type {Host} from '../project/project.js';

/** Worst first: a host is in the first state that applies. */
export const hostStates = [
	'unreachable',
	'failed',
	'stranded',
	'drained',
	'in-service',
	'pending',
] as const;
export type HostState = (typeof hostStates)[number];
export type StateCounts = Readonly<Record<HostState, number>>;

/** How much of the rollout a host got. */
export type HostProgress = 'untouched' | 'partial' | 'complete';

/** `serving` leaves out the hosts that are down, and those that failed but still take traffic. */
export type Gauge = {
	readonly total: number;
	readonly serving: number;
	readonly failedServing: number;
	/** The fewest that served at once during the step just done, given its restarts. */
	readonly least: number;
};

/**
 * A safeguard that a task turned off and none has turned on again. A fleet-wide one has no hosts.
 */
export type GuardOff = {
	readonly pair: string;
	readonly name: string;
	readonly isFleetWide: boolean;
	readonly hosts: readonly Host[];
};
