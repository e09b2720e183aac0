// Where in the playbook a mend goes, as the run with the harm shows it.
import type {Batch, PlayRun, Step} from '../../engine/index.js';
import {flushAfter} from '../../mends/flush.js';
import type {PairInPlay} from '../../mends/hold-failure-back.js';
import {letFailureCount, smallerBatches} from '../../mends/keywords.js';
import type {Mend, Remedy} from '../../mends/mend.js';
import {failInRescue} from '../../mends/rescues.js';
import {isRunOnce, isRepeatable} from '../../mends/run-once.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {outlinedTasks} from '../../project/tasks/outline.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import {testsConfiguration} from './health-checks.js';
import {changesHost} from './host-failures.js';

/** A play's first step that takes a host out of service, and its last that gives one back. */
export function pairIn({pairs, project}: Timeline, play: PlayRun): PairInPlay | undefined {
	const tasks = outlinedTasks(project, play.play).filter(
		task => pairs.of(task)?.affects === 'serving',
	);
	const out = tasks.find(task => pairs.of(task)!.direction === 'out');
	const back = tasks.findLast(task => pairs.of(task)!.direction === 'back');
	return out && back && {play, out, back};
}

/** Beyond this many times the batches, a larger change to the playbook is the better mend. */
const mostSlowdown = 3;

/** With one host to a batch there are no batch-mates to strand. */
export function oneAtATime(play: PlayRun): Mend {
	const isCostly = play.hosts.length > play.batches.length * mostSlowdown;
	return {...smallerBatches(play), size: isCostly ? 'costly' : 'keyword'};
}

/** In the run with no fault, the last task that must come before a host's handlers. */
function lastChange(run: Timeline, {play}: Batch, host: Host): Task | undefined {
	const healthy = run.withFaults(run.setup.faults.slice(0, -1));
	healthy.finish();
	const own = healthy.steps.find(
		step => step.batch.play.index === play.index && outcomeOf(step, host),
	);
	const steps = own ? healthy.stepsOf(own.batch) : [];
	const notifier = steps.findLastIndex(
		step => step.kind === 'task' && outcomeOf(step, host)?.notified?.length,
	);
	const after = notifier === -1 ? [] : steps.slice(notifier);
	const end = after.findIndex(
		({kind, task}) => kind === 'handler' || healthy.pairs.of(task)?.direction === 'back',
	);
	// A migration that one host runs for all must also come before each host's restart.
	const isChange = (step: Step) =>
		changesHost(step, host) || (isRunOnce(step.task, play) && !isRepeatable(step.task));
	const last =
		after
			.slice(0, Math.max(1, end))
			.findLast(step => isChange(step) || testsConfiguration(step.task)) ?? after[0];
	return last?.task;
}

export const flushAfterChanges = (run: Timeline, batch: Batch, host: Host): Mend =>
	flushAfter(() => lastChange(run, batch, host), batch.play.play);

/** The mends for a failure that a rescue caught, or that a task let pass. */
export function letFailureShow({steps, events}: Timeline, words: Remedy): Mend[] {
	const failed = steps.find(({outcomes}) => outcomes.some(({fault}) => fault));
	const rescues = events.decisions.flatMap(({step, decision}) =>
		decision.rule === 'diverted' && decision.to === 'rescue'
			? [failInRescue(words, decision.block, step.batch.play.play)]
			: [],
	);
	return rescues.length > 0 || !failed ? rescues.slice(-1) : [letFailureCount(failed.task, words)];
}
