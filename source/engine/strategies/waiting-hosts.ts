import {cached} from '../../base/cached.js';
import type {BatchState} from '../batch/batch-state.js';
import {reportDeparture} from '../batch/failure.js';
import type {Runner} from '../batch/runner.js';
import type {StepDecisions} from '../batch/step-decisions.js';
import type {Slot} from '../play/slot.js';

/** The hosts of a batch by the task that each would take next. */
export class WaitingHosts {
	private readonly queues = new Map<Slot, Runner[]>();
	/** The queues that hosts have joined at different times, and so perhaps out of order. */
	private readonly mixed = new Set<Runner[]>();

	get isEmpty(): boolean {
		return this.queues.size === 0;
	}

	/** Puts each host in its queue, and reports those that have nothing left to run. */
	add(runners: readonly Runner[], batch: BatchState, decisions: StepDecisions): void {
		let last: {slot: Slot; queue: Runner[]} | undefined;
		for (const runner of runners) {
			const slot = batch.upcoming(runner);
			if (!slot) {
				reportDeparture(runner, batch, decisions);
				continue;
			}

			if (last?.slot !== slot) {
				last = {slot, queue: cached(this.queues, slot, (): Runner[] => [])};
				if (runner.batchIndex < (last.queue.at(-1)?.batchIndex ?? 0)) {
					this.mixed.add(last.queue);
				}
			}

			last.queue.push(runner);
		}
	}

	/** Takes out the hosts that wait for a task, in the batch's order. */
	take(slot: Slot): readonly Runner[] | undefined {
		const queue = this.queues.get(slot);
		this.queues.delete(slot);
		return queue && this.mixed.delete(queue)
			? queue.sort((first, second) => first.batchIndex - second.batchIndex)
			: queue;
	}
}
