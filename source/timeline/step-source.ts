import type {Notice} from '../base/input-error.js';
import type {Batch, Decision, Ending, PlayRun, Recap, Step} from '../engine/index.js';
import type {Host, Inventory} from '../project/project.js';
import type {Timeline} from './timeline.js';

/** Where a log and the simulation of its playbook part. */
export type Divergence = {
	/** The line of the log, and the task's FILE:LINE if the playbook has it. */
	readonly line: number;
	readonly at?: string;
	readonly host: string;
	readonly task?: string;
	readonly what: string;
	readonly why: string;
	/** Only results differ, and nothing comes of them, so the simulation still explains the run. */
	readonly isMinor: boolean;
};

/** The log that a real run's steps come from. */
export type LogOrigin = {
	readonly name: string;
	/** It is still being written. */
	readonly isLive: boolean;
	/** No simulation explains it: it has no playbook, or one that does otherwise. */
	readonly isAlone: boolean;
	/** What it cannot tell, and what else to know about it. */
	readonly notes: readonly string[];
	/** Given a playbook: the simulation that comes nearest to it, and where the two part. */
	readonly simulated?: Timeline;
	readonly divergence?: Divergence;
	/** The playbook shares no result with it, and so has nothing to say about it. */
	readonly isUnrelated?: boolean;
};

/** Whether these are the steps so far of a real run that goes on. */
export const isRunning = ({ending}: Pick<StepSource, 'ending'>): boolean =>
	ending?.stop?.rule === 'logged' && ending.stop.how === 'running';

/**
 * What feeds a timeline: the engine's simulation, or the log of a real run. Steps are made as they
 * are asked for. The lists only grow, and nothing in them changes once it is there.
 */
export type StepSource = {
	readonly steps: readonly Step[];
	readonly batches: readonly Batch[];
	readonly plays: readonly PlayRun[];
	/** What was decided before the first step. */
	readonly opening: readonly Decision[];
	/** Set once the last step is in `steps`. */
	readonly ending: Ending | undefined;
	/** The inventory as the steps so far have left it, after add_host and group_by. */
	readonly inventory: Inventory;
	readonly warnings: readonly Notice[];
	/** The FILE:LINE of each answer that the run had no use for. */
	readonly unusedAnswers: readonly string[];
	readonly log?: LogOrigin;
	/** Adds one step. Gives false when there is none to add. */
	advance(): boolean;
	recap(): Map<Host, Recap>;
};
