import type {PlayKeyword, Play, Task} from '../project/playbook.js';
import type {Dict, Value} from '../template/values.js';
import type {Effect} from './steps.js';

export const metaVerbs = [
	'end_host',
	'end_batch',
	'end_play',
	'end_role',
	'clear_host_errors',
	'flush_handlers',
	'noop',
] as const;
export type MetaVerb = (typeof metaVerbs)[number];

/**
 * `host` is a host or a pattern. `task` is a name, with or without its role, or FILE:LINE; `#2`
 * after either means from its second start, counting those at which the fault would otherwise act.
 */
export type Fault =
	/** `code` is the `rc` that the module fails with, or the HTTP status if it makes a request. */
	| {readonly kind: 'fail'; readonly host: string; readonly task: string; readonly code?: number}
	| {
			readonly kind: 'reachable' | 'interrupt' | 'kill';
			readonly host: string;
			readonly task: string;
	  }
	| {readonly kind: 'unreachable'; readonly host: string; readonly task?: string}
	| {readonly kind: 'meta'; readonly verb: MetaVerb; readonly host: string; readonly task: string}
	| {readonly kind: 'slow'; readonly seconds: number; readonly host: string; readonly task: string};

export type Json =
	null | boolean | number | string | readonly Json[] | {readonly [key: string]: Json};

/**
 * What the user tells the simulation that it cannot know. Without `host` it holds for every host.
 */
export type Answer =
	/** Decides the assumption at FILE:LINE: a truth value, a loop's items, or a value. */
	| {readonly kind: 'assumption'; readonly at: string; readonly value: Json; readonly host?: string}
	| {
			readonly kind: 'result';
			readonly task: string;
			readonly fields: Readonly<Record<string, Json>>;
			readonly host?: string;
	  }
	/** `name` is with or without `ansible_`. */
	| {readonly kind: 'fact'; readonly name: string; readonly value: Json; readonly host?: string};

export const mainProfiles = ['ubuntu', 'debian', 'redhat', 'windows'] as const;
export const factProfiles = [
	...mainProfiles,
	'ubuntu-22.04',
	'ubuntu-20.04',
	'ubuntu-18.04',
	'debian-11',
	'redhat-8',
	'rocky-9',
	'centos-7',
	'amazon-2023',
] as const;
export type FactProfile = (typeof factProfiles)[number];

export const settableKeywords = [
	'serial',
	'max_fail_percentage',
	'any_errors_fatal',
	'force_handlers',
	'strategy',
	'order',
	'throttle',
	'ignore_errors',
	'ignore_unreachable',
	'gather_facts',
] as const satisfies readonly PlayKeyword[];
export type SettableKeyword = (typeof settableKeywords)[number];

export type RunOptions = {
	readonly limit?: string;
	readonly tags?: readonly string[];
	readonly skipTags?: readonly string[];
	readonly startAtTask?: string;
	/** `-c`, which a playbook sees as `ansible_connection`. */
	readonly connection?: string;
	readonly forks?: number;
	readonly forceHandlers?: boolean;
	readonly check?: boolean;
	/** `--set`: overrides in the rollout plays. Null removes the keyword. */
	readonly set?: Readonly<Partial<Record<SettableKeyword, Json>>>;
	readonly facts?: FactProfile;
	/** The release to follow. The project is loaded for it, and the engine asks the project. */
	readonly ansibleVersion?: string;
	/** When the run starts, as ISO 8601 in UTC. */
	readonly clock?: string;
};

/** One run of a task: for a host, or for one item of its loop. */
export type TaskUse = {
	/** The host's name. Effects that do not ask for it can be shared between hosts. */
	readonly host: () => string;
	readonly item?: Value;
	readonly delegate?: string;
};

/** Equal effects are the same array, so that hosts can share an outcome. */
export type EffectReader = ((args: Dict, use: TaskUse) => readonly Effect[] | undefined) & {
	readonly ignoresArguments?: boolean;
};

/** What the engine asks about paired steps and restarts, which are no concern of Ansible's. */
export type Pairing = {
	isRollout(play: Play): boolean;
	/** Gives a reader for the rendered arguments of a task that could have effects. */
	readerFor(task: Task): EffectReader | undefined;
};

export type RunInputs = {
	readonly options: RunOptions;
	readonly faults: readonly Fault[];
	readonly answers: readonly Answer[];
	readonly pairing: Pairing;
};

/** Whether tags or --start-at-task leave tasks out. */
export const isPartialRun = ({tags, skipTags, startAtTask}: RunOptions): boolean =>
	[tags, skipTags, startAtTask].some(given => given !== undefined && given.length > 0);
