import {cached} from '../../base/cached.js';
import {InputError} from '../../base/input-error.js';
import {Template} from '../../template/values.js';
import type {Arrival, Due} from '../faults.js';
import type {Ledger} from '../ledger.js';
import {renderName} from '../names.js';
import type {BatchState} from '../play/batch-state.js';
import type {Runner} from '../play/runner.js';
import type {Slot} from '../play/slot.js';
import {ownName} from '../task-reference.js';
import {evaluate, evaluationOf} from '../task/evaluate.js';
import {quietFlag} from '../task/execute.js';
import type {Execution} from '../task/execution.js';
import {inherited, settingOf, toNumber} from '../task/keywords.js';
import {failureOf} from '../task/result.js';

/** A templated name is rendered for the first host to start it, and keeps that text from then on (variables-templated-names). */
function nameOf(slot: Slot, first: Runner, batch: BatchState): string {
	const {name} = slot.task;
	return name instanceof Template ? cached(batch.world.taskNames, slot, () => renderName(name, evaluationOf(slot, batch, first.host).scope)) : ownName(slot.task);
}

export const arrivalAt = (slot: Slot, runners: readonly Runner[], batch: BatchState): Arrival => ({task: slot.task, name: nameOf(slot, runners[0]!, batch), runners});

export const isRunOnce = (slot: Slot, first: Runner, batch: BatchState): boolean =>
	settingOf('run_once', slot.task, batch.play.run) !== undefined && quietFlag('run_once', evaluationOf(slot, batch, first.host));

/** These run once a batch by their nature. */
export const bypassesHosts = ({task: {module}}: Slot): boolean => module === 'add_host' || module === 'pause';

/** How many hosts may run the task at once. */
export function widthOf(slot: Slot, first: Runner, batch: BatchState): number {
	const {forks} = batch.world.program;
	if (!settingOf('throttle', slot.task, batch.play.run)) {
		return forks;
	}

	try {
		const evaluation = evaluationOf(slot, batch, first.host);
		const throttle = Math.trunc(toNumber('throttle', inherited('throttle', evaluation), evaluation) ?? 0);
		return throttle > 0 ? Math.min(throttle, forks) : forks;
	} catch (error) {
		throw new InputError(failureOf(error).message!, {at: slot.task.at});
	}
}

/** Works the task out on each host. All of them see the world as it was before any ran it. */
export function executeOn(slot: Slot, runners: readonly Runner[], {onHosts}: Due, {batch, ledger}: {batch: BatchState; ledger: Ledger}): Execution[] {
	if (slot.memo.size >= batch.world.program.memoSize) {
		slot.memo.clear();
	}

	if (onHosts.length === 0) {
		return runners.map(({host}) => evaluate(slot, batch, host, undefined));
	}

	return runners.map(({host}) => {
		const faults = onHosts.filter(({hosts}) => hosts.has(host)).map(({fault}) => fault);
		const execution = evaluate(slot, batch, host, faults.find(fault => fault.kind === 'fail'));
		const slow = faults.findLast(fault => fault.kind === 'slow');
		if (!slow || execution.outcome.status === 'skipped') {
			return execution;
		}

		ledger.fire(slow);
		return {...execution, outcome: {...execution.outcome, seconds: slow.seconds}};
	});
}
