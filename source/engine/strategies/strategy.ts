import type {Host} from '../../project/project.js';
import type {Faults} from '../faults.js';
import type {Fault} from '../inputs.js';
import type {StepDecisions} from '../batch/step-decisions.js';
import type {BatchState} from '../batch/batch-state.js';
import type {Slot} from '../play/slot.js';
import type {Outcome, Step} from '../steps.js';

/** A step as it is being made. If Ansible dies part-way, what is there by then is shown. */
export type StepDraft = {
	slot?: Slot;
	kind: Step['kind'];
	name: string;
	hosts: readonly Host[];
	outcomes: readonly Outcome[];
	start: number;
	width: number;
	ranOnce: boolean;
	signal?: Fault;
};

/** The order in which a batch's hosts take their tasks. */
export type Scheduler = {
	/** Whether `fork` may be called now. */
	readonly canFork: boolean;
	/**
	 * Does all that comes before the next step, without a look at the faults. False once the batch is
	 * over.
	 */
	prepare(decisions: StepDecisions): boolean;
	/** Makes the next step, and moves the clock to its end. */
	perform(draft: StepDraft, faults: Faults, decisions: StepDecisions): void;
	fork(batch: BatchState): Scheduler;
};
