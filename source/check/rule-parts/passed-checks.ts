// Finds the health checks whose failure the playbook lets pass, just before it returns the host.
import type {Outcome, Step} from '../../engine/index.js';
import {parsePair} from '../../pairs/half.js';
import type {Host} from '../../project/project.js';
import {withIncludes, writtenText} from '../../project/tasks/as-written.js';
import type {Moment} from '../../timeline/moment.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import {isHealthCheck, probesService} from './health-checks.js';
import {changesHost, hasDroppedOut} from './host-failures.js';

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

/** Whether a later step checks again, repairs the host, or decides on the check's result. */
function actsOn(later: Step, {task: {register}}: Step, host: Host): boolean {
	const outcome = outcomeOf(later, host);
	if (!outcome) {
		return false;
	}

	const readsResult = withIncludes(later.task)
		.flatMap(({when}) => when)
		.some(({value}) =>
			writtenText(value)
				.split(/\W+/)
				.includes(register ?? ' '),
		);
	const restarts = outcome.effects?.some(({direction}) => direction === 'restart') ?? false;
	return readsResult || restarts || isHealthCheck(later.task) || changesHost(later, host);
}

/** `steps` are those of the check's batch. */
function isReturnedUnchecked(steps: readonly Step[], check: Step, host: Host): boolean {
	const before = steps.filter(({index}) => index < check.index);
	const after = steps.filter(({index}) => index > check.index);
	const back = after.findIndex(step => movesInPool(step, host, 'back'));
	return (
		back !== -1 &&
		before.some(step => movesInPool(step, host, 'out')) &&
		!after.slice(0, back + 1).some(step => actsOn(step, check, host))
	);
}

/** The hosts that failed their last check while drained, and were put back with nothing done. */
export function passedChecks(end: Moment): PassedCheck[] {
	const {timeline: run} = end;
	const first = run.events.firstPassedFailure?.index ?? run.steps.length;
	const checks = run.steps.slice(first).filter(({task}) => probesService(task));
	return checks.flatMap(step => {
		let steps: readonly Step[] | undefined;
		return step.hosts.flatMap((host, index) => {
			const reason = howPassed(step.outcomes[index]!);
			if (!reason || hasDroppedOut(end, host) || !end.isServing(host)) {
				return [];
			}

			steps ??= run.stepsOf(step.batch);
			return isReturnedUnchecked(steps, step, host) ? [{reason, step, host}] : [];
		});
	});
}
