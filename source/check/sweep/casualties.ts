import {isCommandModule} from '../../project/playbook/module-names.js';
import {cached} from '../../base/cached.js';
import {
	controllerActions,
	type Batch,
	type Effect,
	type Outcome,
	type Step,
} from '../../engine/index.js';
import {isController} from '../../project/inventory/roster.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import type {HostFailure} from '../../timeline/event-index.js';
import type {Moment} from '../../timeline/moment.js';
import {closes, parsePair} from '../../pairs/half.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {Injury, Origin} from './injuries.js';

/** The last mishap of each host that ends failed or unreachable. */
const finalMishaps = (end: Moment): HostFailure[] =>
	[...end.timeline.events.hostFailures].flatMap(([host, mishaps]) =>
		['failed', 'unreachable'].includes(end.stateOf(host)) ? mishaps.slice(-1) : [],
	);

/** A delegated check may fail because the host is broken, so only a delegate that is down, or that fails to return the host, is to blame. */
function isDelegatesFault({pairs}: Timeline, {host, step, outcome}: HostFailure): boolean {
	const hasDelegate =
		outcome.delegates?.some(delegate => delegate !== host && !isController(delegate)) ?? false;
	return (
		hasDelegate && (outcome.status === 'unreachable' || pairs.of(step.task)?.direction === 'back')
	);
}

export const leftOut = (end: Moment): Injury[] =>
	finalMishaps(end)
		.filter(
			mishap =>
				!end.isServing(mishap.host) &&
				!end.isDown(mishap.host) &&
				isDelegatesFault(end.timeline, mishap),
		)
		.map(({host, step}) => ({
			kind: 'left-out',
			reason: 'delegate',
			at: step.batch.play.play.at,
			step,
			host,
		}));

const isElsewhere = ({delegates}: Outcome, host: Host) =>
	delegates !== undefined && !delegates.includes(host);

/** Whether the step changed the host itself, rather than a delegate or the host's place in a pool. */
export function changes(step: Step, host: Host): boolean {
	const outcome = outcomeOf(step, host);
	return (
		outcome !== undefined &&
		(outcome.status === 'changed' || outcome.changed === true) &&
		!outcome.effects &&
		!isElsewhere(outcome, host)
	);
}

const servingEffects = (step: Step, host: Host) =>
	outcomeOf(step, host)?.effects?.filter(({affects}) => affects === 'serving') ?? [];

/** The last step that put a host back. A restart of a service that was not stopped is none. */
export function returnAmong(steps: readonly Step[], host: Host): Step | undefined {
	let open: Effect[] = [];
	let returned: Step | undefined;
	for (const step of steps) {
		for (const effect of servingEffects(step, host)) {
			const isBack = effect.direction === 'back';
			const left = isBack ? open.filter(out => !closes(effect, out)) : [...open, effect];
			returned =
				isBack && (left.length < open.length || parsePair(effect.pair).family !== 'service')
					? step
					: returned;
			open = left;
		}
	}

	return returned;
}

function afterReturn(
	{pairs}: Timeline,
	{step: {task}, outcome}: HostFailure,
	returned: Task,
): Origin | undefined {
	// It has its update by now, and a failure in the bookkeeping does it no harm.
	if (
		pairs.of(task) !== undefined ||
		outcome.delegates !== undefined ||
		controllerActions.has(task.module)
	) {
		return undefined;
	}

	// A service cannot be checked before it is started.
	return {
		reason: pairs.halvesOf(returned).some(({family}) => family === 'service')
			? 'after-start'
			: 'after-return',
		at: returned.at,
	};
}

/** Ansible reports every command as a change. One that is registered ahead of the drain is there to read something. */
const onlyReads = ({module, register, changedWhen}: Task) =>
	isCommandModule(module) && register !== undefined && changedWhen.length === 0;

function halfChanged(
	timeline: Timeline,
	mishap: HostFailure,
	steps: readonly Step[],
): Origin | undefined {
	const {pairs} = timeline;
	const {host, step: failed} = mishap;
	const {play} = failed.batch.play;
	const changed = steps.filter(step => step.index <= failed.index && changes(step, host));
	const hasPool = pairs.hasPoolIn(play);
	const returned = returnAmong(steps, host);
	if (returned && returned.index > failed.index) {
		// If it was the drain that failed, the host is as it was.
		const wasOut =
			!hasPool ||
			steps.some(step => step.index < failed.index && servingEffects(step, host).length > 0);
		return wasOut || changed.length > 0 ? {reason: 'returned', at: returned.task.at} : undefined;
	}

	if (returned) {
		return changed.length > 0 ? afterReturn(timeline, mishap, returned.task) : undefined;
	}

	return changed.some(({task}) => !hasPool || !onlyReads(task))
		? {reason: hasPool ? 'before-drain' : 'not-drained', at: play.at}
		: undefined;
}

export function failedServing(end: Moment): Injury[] {
	const {timeline} = end;
	const stepsByBatch = new Map<Batch, readonly Step[]>();
	return finalMishaps(end).flatMap((mishap): Injury[] => {
		const {host, step, outcome} = mishap;
		const isServing =
			outcome.status === 'failed' &&
			end.isServing(host) &&
			end.isInFleet(host) &&
			timeline.pairs.isRollout(step.batch.play.play);
		const origin =
			isServing &&
			halfChanged(
				timeline,
				mishap,
				cached(stepsByBatch, step.batch, () => timeline.stepsOf(step.batch)),
			);
		return origin
			? [
					{
						kind: 'failed-serving',
						reason: origin.reason,
						at: origin.at,
						step,
						host,
					},
				]
			: [];
	});
}
