import type {InputError} from '../base/input-error.js';
import type {Position} from '../base/position.js';
import type {Block, Play, Setting, Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import type {Unknown} from '../template/values.js';
import type {Fault, Json, MetaVerb} from './inputs.js';

export type Status = 'ok' | 'changed' | 'failed' | 'skipped' | 'unreachable';
export type Strategy = 'linear' | 'free' | 'host_pinned';

/** Half of a pair: something that a task takes away or gives back when it succeeds. */
export type Effect = {
	/** The same for both halves. */
	readonly pair: string;
	/** A restart opens and closes no pair. Where it also ends a stop, a `back` effect follows it. */
	readonly direction: 'out' | 'back' | 'restart';
	readonly affects: 'serving' | 'guard' | 'fleet-guard';
	/** The host that it acts on, where that is not the one that runs the task. */
	readonly target?: string;
};

/** A decision that was made on an unknown value. */
export type Assumption = {
	readonly kind:
		| 'when'
		| 'failed_when'
		| 'changed_when'
		| 'until'
		| 'assert'
		| 'loop'
		| 'include'
		| 'group'
		| 'keyword'
		| 'prompt'
		| 'stand-in'
		| 'env'
		| 'role'
		| 'fact';
	/** An answer names it by this position. */
	readonly at: Position;
	readonly expression: string;
	readonly unknown: Unknown;
	readonly assumed: Json;
	/** Earlier guesses or answers about the same unknown left no choice. */
	readonly isImplied?: boolean;
	/** It reads a failed result, and so went the unhealthy way. */
	readonly followsFailure?: boolean;
	/** The variable that is taken to be defined, if that is the assumption. */
	readonly variable?: string;
};

export type Failure =
	| {readonly cause: 'injected' | 'given' | 'fail' | 'timeout' | 'include' | 'logged'}
	| {
			readonly cause: 'assert' | 'failed_when' | 'until';
			readonly at: Position;
			readonly expression?: string;
	  }
	| {readonly cause: 'template'; readonly at?: Position; readonly undefinedName?: string};

/** What kept a module's failure from failing its task: a failed_when, or `poll: 0`. */
export type Absorption = {
	readonly by: 'failed_when' | 'poll';
	readonly at: Position;
	/** A `code` for the fault that this failed_when would not let pass. */
	readonly failingCode?: number;
};

/** What a task did on a host. Hosts that fared alike share one object. */
export type Outcome = {
	readonly status: Status;
	/**
	 * A failure or an unreachable that ignore_errors or ignore_unreachable let pass, or that a rescue
	 * caught.
	 */
	readonly handled?: 'ignored' | 'rescued';
	readonly failure?: Failure;
	/** It failed, but changed something too. */
	readonly changed?: true;
	/** The condition that skipped it. */
	readonly skippedBy?: Position;
	/** What debug, assert, fail or an error printed. Never under no_log. */
	readonly message?: string;
	/**
	 * Where it ran, if not on the host. With `unreachable`, the delegate that was down comes last.
	 */
	readonly delegates?: readonly Host[];
	readonly items?: ReadonlyArray<{readonly label: string; readonly status: Status}>;
	readonly effects?: readonly Effect[];
	/** The handlers that it notified. */
	readonly notified?: readonly Task[];
	readonly assumptions?: readonly Assumption[];
	/** The fault that caused it. */
	readonly fault?: Fault;
	/** The module failed as the fault asked, but the task did not. */
	readonly absorbed?: Absorption;
	readonly seconds: number;
};

type StopKeyword = 'any_errors_fatal' | 'max_fail_percentage' | 'run_once';

/** A rule that Ansible applied, with what it compared. `hosts` are always those it acted on. */
export type Decision =
	/** Their failure sends them to a block's rescue or always. */
	| {
			readonly rule: 'diverted';
			readonly hosts: readonly Host[];
			readonly to: 'rescue' | 'always';
			readonly block: Block;
	  }
	/**
	 * They failed with nothing left to run, or could not be reached, and are out of this play and
	 * later ones.
	 */
	| {readonly rule: 'host-failed' | 'host-unreachable'; readonly hosts: readonly Host[]}
	/**
	 * clear_host_errors readmitted them for one play only, since they had ended an earlier batch
	 * unreachable.
	 */
	| {readonly rule: 'unreachable-again'; readonly hosts: readonly Host[]}
	/** `culprits` failed a fatal task, so its healthy `hosts` are failed too. */
	| {
			readonly rule: 'fatal';
			readonly hosts: readonly Host[];
			readonly culprits: readonly Host[];
			readonly keyword: 'any_errors_fatal' | 'run_once';
			readonly at?: Position;
	  }
	/**
	 * They failed a fatal task, but this release lets that pass for a host with a rescue or an
	 * always.
	 */
	| {
			readonly rule: 'fatal-spared';
			readonly hosts: readonly Host[];
			readonly keyword: 'any_errors_fatal' | 'run_once';
			readonly version: string;
			readonly at?: Position;
	  }
	/**
	 * max_fail_percentage was tested with `failed` of `size`. `deferred` failed too, but have a
	 * rescue or an always left.
	 */
	| {
			readonly rule: 'budget';
			readonly hosts: readonly Host[];
			readonly deferred: readonly Host[];
			readonly failed: number;
			readonly size: number;
			readonly limit: number;
			readonly exceeded: boolean;
			readonly at?: Position;
	  }
	/** A meta verb acted. `asked` is the one host whose `when` decided for all. */
	| {
			readonly rule: 'meta';
			readonly hosts: readonly Host[];
			readonly verb: MetaVerb;
			readonly asked?: Host;
			readonly fault?: Fault;
			readonly at: Position;
	  }
	/** The verb's `when` was false on `asked`, and no other host was asked. */
	| {
			readonly rule: 'meta-declined';
			readonly hosts: readonly Host[];
			readonly verb: MetaVerb;
			readonly asked: Host;
			readonly at: Position;
	  }
	| {readonly rule: 'handler-lost'; readonly hosts: readonly Host[]; readonly handler: Task}
	/**
	 * The count after a batch with new failures: the playbook stops if `failed` and `unreachable` add
	 * up to exactly `size`.
	 */
	| {
			readonly rule: 'batch-tally';
			readonly hosts: readonly Host[];
			readonly failed: number;
			readonly unreachable: number;
			readonly size: number;
			readonly stops: boolean;
			/** The release, if its any_errors_fatal passed over a failure in this batch. */
			readonly sparedIn?: string;
	  }
	/** The strategy pays no heed to this keyword. */
	| {
			readonly rule: 'keyword-ignored';
			readonly hosts: readonly Host[];
			readonly keyword: StopKeyword;
			readonly strategy: Strategy;
			readonly at?: Position;
	  }
	| {
			readonly rule: 'no-hosts';
			readonly hosts: readonly Host[];
			readonly play: Play;
			readonly pattern: string;
			readonly isLimited: boolean;
	  }
	/** A host went down or came back. */
	| {
			readonly rule: 'connection';
			readonly hosts: readonly Host[];
			readonly isUp: boolean;
			readonly fault: Fault;
	  }
	/** No more of the playbook runs. `cause` is the decision that led to it. */
	| {readonly rule: 'stop'; readonly hosts: readonly Host[]; readonly cause: Stop};

export type Stop =
	| Extract<Decision, {rule: 'fatal' | 'budget' | 'batch-tally'}>
	/** One of several playbooks on the command line ended with a status other than 0. */
	| {readonly rule: 'playbook-failed'}
	| {readonly rule: 'signal'; readonly fault: Fault}
	/** A real run, whose log shows how it ended, or that it is still running, but not why. */
	| {
			readonly rule: 'logged';
			readonly how: 'out-of-hosts' | 'interrupted' | 'error' | 'cut' | 'running';
			readonly message?: string;
	  }
	| {readonly rule: 'error'; readonly error: InputError};

/**
 * A play as it started: its hosts cut into batches, and its keywords rendered, with `--set`
 * applied.
 */
export type PlayRun = {
	/** Its place in `project.plays`. */
	readonly index: number;
	readonly play: Play;
	readonly name: string;
	readonly pattern: string;
	readonly hosts: readonly Host[];
	/** All that are planned, whether or not they run. */
	readonly batches: ReadonlyArray<readonly Host[]>;
	readonly keywords: Play['keywords'];
	readonly strategy: Strategy;
	readonly serial?: Setting;
	readonly maxFailPercentage?: number;
	readonly anyErrorsFatal: boolean;
	readonly forceHandlers: boolean;
	/** What was assumed to render its keywords and to answer its prompts. */
	readonly assumptions: readonly Assumption[];
	/**
	 * The tasks that tags leave, as Ansible lays them out: fact gathering, the three sections and
	 * their flushes.
	 */
	readonly blocks: readonly Block[];
};

export type Batch = {
	/** Its place among the run's batches. */
	readonly index: number;
	/** Its place among its play's batches. */
	readonly number: number;
	readonly play: PlayRun;
	/** Its hosts, including those that failed before it started. */
	readonly hosts: readonly Host[];
	/** The index that its first step has, or would have had. */
	readonly firstStep: number;
};

/** Something that a template can read, and that changes when another host fails or is slow. */
export type Sense = 'play-hosts' | 'batch-hosts' | 'clock';

/**
 * One task on the hosts that ran it together: under linear the batch, otherwise those that finish
 * it at one moment. `outcomes[i]` belongs to `hosts[i]`. A step that a signal or an error cut off
 * has no hosts.
 */
export type Step = {
	readonly index: number;
	readonly batch: Batch;
	/** An injected verb is a `meta` step whose task is the one that it stands before. */
	readonly kind: 'task' | 'handler' | 'meta';
	readonly task: Task;
	/** As Ansible prints it. */
	readonly name: string;
	readonly hosts: readonly Host[];
	readonly outcomes: readonly Outcome[];
	/** All that was decided from its start to the next step's. */
	readonly decisions: readonly Decision[];
	/** The faults that acted in it. */
	readonly fired: readonly Fault[];
	/** One host ran it for the whole batch. */
	readonly ranOnce: boolean;
	/** What it read that another host's fate could change. */
	readonly sensed: readonly Sense[];
	/** Seconds on the virtual clock, and how many hosts could run at once. */
	readonly start: number;
	readonly end: number;
	readonly width: number;
};

export type Recap = {
	ok: number;
	changed: number;
	unreachable: number;
	failed: number;
	skipped: number;
	rescued: number;
	ignored: number;
};

export type Ending = {
	readonly exitCode: number;
	readonly stop?: Stop;
	/** No log holds an exit code, so that of a real run is only a guess, and is not shown. */
	readonly isExitCodeUnknown?: true;
};
