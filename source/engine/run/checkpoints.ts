import type {Fault} from '../inputs.js';
import type {Journal, Run} from './run.js';

/** A run frozen between two steps, with the length that its journal had. */
export type Checkpoint = {
	readonly run: Run;
	readonly steps: number;
	readonly batches: number;
	readonly plays: number;
};

/** A run that can go on, and what it has produced so far. */
export type OpenRun = {readonly run: Run; readonly journal: Journal};

export const checkpointOf = (run: Run, {steps, batches, plays}: Journal): Checkpoint => ({
	run,
	steps: steps.length,
	batches: batches.length,
	plays: plays.length,
});

/** Goes on from a checkpoint of the run that wrote `journal`. */
export const resume = (
	checkpoint: Checkpoint,
	{opening, plays, batches, steps}: Journal,
	faults?: readonly Fault[],
): OpenRun => ({
	run: checkpoint.run.fork(faults),
	journal: {
		opening,
		plays: plays.slice(0, checkpoint.plays),
		batches: batches.slice(0, checkpoint.batches),
		steps: steps.slice(0, checkpoint.steps),
	},
});
