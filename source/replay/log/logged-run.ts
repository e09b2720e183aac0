import type {Outcome, Recap, Status} from '../../engine/index.js';
import type {Host} from '../../project/project.js';

/** What a log says that a task did on a host. Hosts that fared alike share one object. */
export type LoggedResult = {
	readonly status: Status;
	/** It failed, but changed something too. */
	readonly changed?: boolean;
	readonly handled?: Outcome['handled'];
	/** Why it failed, and with which return code. */
	readonly message?: string;
	readonly rc?: number;
	/** With a failure, the one that it happened on comes last. */
	readonly delegates?: readonly string[];
	/** The first items of its loop. */
	readonly items?: ReadonlyArray<{readonly label: string; readonly status: Status}>;
	/** The file or role that it included, and how many times it included one. */
	readonly included?: {readonly name: string; readonly count: number};
};

/** What starts a task in a log. Times are in seconds, on the log's own clock. */
export type Banner = {
	readonly name: string;
	readonly isHandler: boolean;
	readonly line: number;
	readonly start?: number;
};

/** `results[i]` and `ends[i]` belong to `hosts[i]`. Tasks on the same hosts share one array. */
export type LoggedTask = Banner & {
	readonly hosts: readonly Host[];
	readonly results: LoggedResult[];
	readonly ends?: readonly number[];
};

/** All that follows one PLAY banner, which Ansible prints for each batch. */
export type LoggedBatch = {
	/** Absent where the log starts in the middle of a batch. */
	readonly play?: string;
	readonly line: number;
	readonly tasks: LoggedTask[];
	matchedNoHosts?: boolean;
	/** Ansible printed NO MORE HOSTS LEFT. */
	ranOutOfHosts?: boolean;
};

export type LogEnding =
	| {readonly kind: 'recap' | 'interrupted' | 'cut'}
	| {readonly kind: 'error'; readonly message: string};

/** One run of ansible-playbook, as far as a log shows it. */
export type LoggedRun = {
	/** By id, in the order in which the log first names them. */
	readonly hosts: readonly Host[];
	readonly batches: readonly LoggedBatch[];
	readonly ending: LogEnding;
	readonly recap?: ReadonlyMap<Host, Recap>;
	/** The recap is from before 2.8, and counts nothing as skipped, rescued or ignored. */
	readonly hasShortRecap: boolean;
	readonly release?: string;
	readonly isCheck: boolean;
	readonly endedAt?: number;
	/** Where the first part ends that should be JSON and is not. */
	readonly unreadLine?: number;
};
