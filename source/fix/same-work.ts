import {cached} from '../base/cached.js';
import type {Batch, Step} from '../engine/index.js';
import {quote} from '../explain/words.js';
import {isRunOnce, isRepeatable} from '../mends/run-once.js';
import {ownName} from '../project/tasks/as-written.js';
import type {Timeline} from '../timeline/timeline.js';

/** What a host does: its tasks in order, and its handlers, which a flush may run sooner. */
type HostWork = {readonly tasks: string[]; readonly handlers: string[]};

const works = new WeakMap<Timeline, Map<string, HostWork>>();

const nameInPlay = ({batch, name}: Step) => `${batch.play.name} ${name}`;

/** The steps in which a run_once task runs again, in a later batch of its play. */
function repeatsIn({steps}: Timeline): Step[] {
	const firstBatches = new Map<string, Batch>();
	return steps
		.filter(({task, batch}) => isRunOnce(task, batch.play))
		.filter(({outcomes}) => outcomes.some(({status}) => status !== 'skipped'))
		.filter(
			({name, batch}) => cached(firstBatches, `${batch.play.index} ${name}`, () => batch) !== batch,
		);
}

/** More batches may repeat a run_once task that only reads, or that is repeated already. */
function harmlessRepeats(run: Timeline, original: Timeline): Set<Step> {
	const repeated = new Set(repeatsIn(original).map(step => nameInPlay(step)));
	return new Set(
		repeatsIn(run).filter(step => isRepeatable(step.task) || repeated.has(nameInPlay(step))),
	);
}

function workIn(
	run: Timeline,
	original: Timeline,
	addedNames: ReadonlySet<string>,
): Map<string, HostWork> {
	const repeats = harmlessRepeats(run, original);
	const isWork = ({kind, task}: Step) =>
		kind !== 'meta' &&
		!addedNames.has(ownName(task)) &&
		!(task.implicit && task.module !== 'validate_argument_spec');
	const byHost = new Map<string, HostWork>();
	for (const step of run.steps.filter(step => isWork(step) && !repeats.has(step))) {
		for (const [index, {name}] of step.hosts.entries()) {
			const work = cached(byHost, name, (): HostWork => ({tasks: [], handlers: []}));
			if (step.outcomes[index]!.status !== 'skipped') {
				(step.kind === 'handler' ? work.handlers : work.tasks).push(step.name);
			}
		}
	}

	return byHost;
}

function firstDifference(before: readonly string[], after: readonly string[]): string | undefined {
	const longer = before.length >= after.length ? before : after;
	return longer.find((_, index) => before[index] !== after[index]);
}

/** How a mended playbook's healthy run differs from the original's, as a clause, if it does. */
export function changeInWork(
	original: Timeline,
	mended: Timeline,
	addedNames: ReadonlySet<string>,
): string | undefined {
	original.finish();
	mended.finish();
	if (mended.ending!.exitCode !== original.ending!.exitCode) {
		return `the run with no fault would exit with ${mended.ending!.exitCode}`;
	}

	// The playbook may have a task of the same name from an earlier mend, so both leave these out.
	const isFresh = original.steps.every(({task}) => !addedNames.has(ownName(task)));
	const before = isFresh
		? cached(works, original, () => workIn(original, original, new Set()))
		: workIn(original, original, addedNames);
	const after = workIn(mended, original, addedNames);
	const nothing: HostWork = {tasks: [], handlers: []};
	for (const host of new Set([...before.keys(), ...after.keys()])) {
		const [old, changed] = [before.get(host) ?? nothing, after.get(host) ?? nothing];
		const task =
			firstDifference(old.tasks, changed.tasks) ??
			firstDifference(old.handlers.toSorted(), changed.handlers.toSorted());
		if (task !== undefined) {
			return `it would change when or how often ${host} runs ${quote(task)}`;
		}
	}

	return undefined;
}
