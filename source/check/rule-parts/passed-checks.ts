// Finds the health checks and the updates whose failure the playbook lets pass, before it returns
// the host.
import {controllerActions, type Outcome, type Step} from '../../engine/index.js';
import {parsePair} from '../../pairs/half.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {withIncludes, writtenText} from '../../project/tasks/as-written.js';
import type {Moment} from '../../timeline/moment.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import {isHealthCheck, probesService} from './health-checks.js';
import {changesHost, hasDroppedOut} from './host-failures.js';
import {bringsRelease} from './updates.js';

export type PassedCheck = {
	readonly reason: 'ignored' | 'rescued';
	readonly step: Step;
	readonly host: Host;
};

function howPassed({status, handled, absorbed, fault}: Outcome): PassedCheck['reason'] | undefined {
	// A failed_when that lets only some codes pass has judged the result.
	const neverFails = absorbed?.by === 'failed_when' && absorbed.failingCode === undefined;
	if (neverFails) {
		return 'ignored';
	}

	return fault && status === 'failed' ? handled : undefined;
}

const movesInPool = (step: Step, host: Host, way: 'out' | 'back') =>
	outcomeOf(step, host)?.effects?.some(
		({affects, direction, pair}) =>
			affects === 'serving' && direction === way && parsePair(pair).family !== 'service',
	) ?? false;

const readsResult = (later: Step, {task: {register}}: Step) =>
	withIncludes(later.task)
		.flatMap(({when}) => when)
		.some(({value}) =>
			writtenText(value)
				.split(/\W+/)
				.includes(register ?? ' '),
		);

/** Whether a step checks the host again, or may repair it. */
function checksOrRepairs(step: Step, host: Host): boolean {
	const restarts = outcomeOf(step, host)!.effects?.some(({direction}) => direction === 'restart');
	return restarts === true || isHealthCheck(step.task) || changesHost(step, host);
}

/** The host's steps from its drain up to its return, if the given one stands between those. */
export function stepsWhileOut(steps: readonly Step[], inner: Step, host: Host): Step[] | undefined {
	const out = steps.findIndex(step => step.index < inner.index && movesInPool(step, host, 'out'));
	const back = steps.findIndex(step => step.index > inner.index && movesInPool(step, host, 'back'));
	return out === -1 || back === -1
		? undefined
		: steps.slice(out, back + 1).filter(step => outcomeOf(step, host));
}

/**
 * The failures of such tasks that were let pass on a drained host, which was then put back.
 * `settles` says whether a step on the way deals with the failure, beside reading its result.
 */
function passedFailures(
	end: Moment,
	isWanted: (task: Task) => boolean,
	settles: (later: Step, host: Host) => boolean,
): PassedCheck[] {
	const {timeline: run} = end;
	const first = run.events.firstPassedFailure?.index ?? run.steps.length;
	const wanted = run.steps.slice(first).filter(({task}) => isWanted(task));
	return wanted.flatMap(step => {
		let steps: readonly Step[] | undefined;
		return step.hosts.flatMap((host, index) => {
			const reason = howPassed(step.outcomes[index]!);
			if (!reason || hasDroppedOut(end, host) || !end.isServing(host)) {
				return [];
			}

			steps ??= run.stepsOf(step.batch);
			const isUnheeded = stepsWhileOut(steps, step, host)
				?.filter(later => later.index > step.index)
				.every(later => !readsResult(later, step) && !settles(later, host));
			return isUnheeded ? [{reason, step, host}] : [];
		});
	});
}

/** The hosts that failed their last check while drained, and were put back with nothing done. */
export const passedChecks = (end: Moment): PassedCheck[] =>
	passedFailures(end, probesService, checksOrRepairs);

const isUpdate = (task: Task) =>
	bringsRelease(task) && !isHealthCheck(task) && !controllerActions.has(task.module);

/** The hosts that were put back although their update failed. A rescue is taken to deal with it. */
export const ignoredUpdates = (end: Moment): PassedCheck[] =>
	passedFailures(end, isUpdate, () => false).filter(
		({reason, step, host}) => reason === 'ignored' && !outcomeOf(step, host)!.delegates,
	);
