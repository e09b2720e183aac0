import type {Notice} from '../base/input-error.js';
import type {Batch, Decision, Ending, PlayRun, Recap, Step} from '../engine/index.js';
import type {Host, Inventory} from '../project/project.js';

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
	/** Adds one step. Gives false when there is none to add. */
	advance(): boolean;
	recap(): Map<Host, Recap>;
};
