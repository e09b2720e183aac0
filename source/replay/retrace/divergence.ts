import {formatPosition} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import type {Recap, Status} from '../../engine/index.js';
import {failureReason} from '../../explain/task-results.js';
import {stopClause} from '../../explain/stops.js';
import {quote, withPlace} from '../../explain/words.js';
import {membersOf} from '../../project/inventory/host-lists.js';
import {isInclude, taskName} from '../../project/tasks/as-written.js';
import {couldRenderAs} from '../../project/tasks/references.js';
import {secretsOf} from '../../secrets/secrets.js';
import {isTrouble} from '../../timeline/event-index.js';
import type {Divergence} from '../../timeline/step-source.js';
import type {Timeline} from '../../timeline/timeline.js';
import {isLoss} from '../log/results.js';
import type {ReconciledRun} from '../reconcile-with-recap.js';
import type {Mismatch} from './compare.js';
import {resultsBeforeLoss} from './cut-start.js';
import type {Simulated} from './host-results.js';
import type {Attempt} from './retrace.js';

const deeds: Record<Status, string> = {
	ok: 'is ok at',
	changed: 'is changed by',
	skipped: 'skips',
	failed: 'fails',
	unreachable: 'cannot be reached for',
};

const lostStart = 'The host may have failed in the part that the log lacks.';
const edited = 'The playbook or its variables may have been edited since the run';
const otherRelease = 'the run may have used another release (--ansible-version)';

const isFactGathering = ({step: {task}}: Simulated) =>
	task.implicit === true && task.module === 'gather_facts';

/** Whether the log's result can stand in for the simulation's, with nothing else coming of it. */
export function isHarmless({kind, simulated, logged}: Mismatch, {pairs}: Timeline): boolean {
	if (kind !== 'result') {
		return kind === 'extra' && isFactGathering(simulated);
	}

	const {outcome, step} = simulated;
	const {result} = logged;
	const goesOn =
		(!isTrouble(outcome) || outcome.handled === 'ignored') &&
		(!isLoss(result) || result.handled === 'ignored');
	const succeeds = [outcome.status, result.status].every(
		status => status === 'ok' || status === 'changed',
	);
	const steersRun =
		outcome.effects !== undefined ||
		pairs.of(step.task) !== undefined ||
		isInclude(step.task.module);
	return succeeds || (goesOn && !steersRun);
}

function describe({kind, host, simulated, logged}: Mismatch): string {
	const inLog =
		logged && `In the log, ${host.name} ${deeds[logged.result.status]} ${quote(logged.task.name)}`;
	switch (kind) {
		case 'result': {
			return `${inLog!}. In the simulation it ${deeds[simulated.outcome.status]} it.`;
		}

		case 'batch': {
			const {size} = new Set(logged.batch.tasks.flatMap(({hosts}) => hosts));
			const own = simulated.step.batch.hosts.length;
			return (
				`${host.name} is in a batch of ${size} in the log, ` +
				`and in another, of ${own}, in the simulation.`
			);
		}

		case 'missing': {
			return `${inLog!}. In the simulation it does not come to that task.`;
		}

		case 'extra': {
			return (
				`In the simulation, ${host.name} comes to ${quote(simulated.step.name)}. ` +
				'In the log it does not.'
			);
		}
	}
}

function whyMissing({host, simulated, logged}: Mismatch, timeline: Timeline): string {
	const {project, source, ending} = timeline;
	const {name} = logged!.task;
	if (!source.inventory.has(host) && host.name !== 'localhost') {
		return `The inventory has no ${host.name}. Give the one that the run used, with -i.`;
	}

	const isKnown =
		name === 'Gathering Facts' ||
		project.allTasks().some(task => taskName(task) === name || couldRenderAs(name, task));
	if (!isKnown) {
		return 'The playbook has no task of that name. It may have been edited, or be another one.';
	}

	if (!source.plays.some(({hosts}) => membersOf(hosts).has(host))) {
		return `No play matches ${host.name}. The inventory or --limit may not be that of the run.`;
	}

	const hasStopped = ending?.stop && simulated?.step.batch === timeline.steps.at(-1)?.batch;
	return hasStopped
		? `In the simulation, ${stopClause(ending.stop)}. ${edited}, or ${otherRelease}.`
		: `${edited}, or ${otherRelease}.`;
}

function whyOtherResult({simulated, logged}: Mismatch): string {
	const {outcome, step} = simulated!;
	const {failure, skippedBy} = outcome;
	const delegate = outcome.delegates?.at(-1);
	const isDelegateDown = [outcome, logged!.result].some(({status}) => status === 'unreachable');
	if (delegate && isDelegateDown) {
		return `${delegate.name} went down or came back outside its own batch, which no flag can say.`;
	}

	if (failure?.cause === 'template' && failure.undefinedName) {
		return `${failure.undefinedName} is undefined here. The run may have had it from -e.`;
	}

	if (outcome.fault ?? failure?.cause === 'given') {
		return 'The task ran again on the host and failed only at times, which no flag can say.';
	}

	if (failure) {
		return (
			`In the simulation, ${failureReason(outcome) ?? 'it fails'}. ` +
			'The run may have had other -e flags.'
		);
	}

	const condition = skippedBy ?? step.task.when[0]?.at;
	return condition
		? `${withPlace('Its condition', condition)} is ${skippedBy ? 'false' : 'true'} here. ` +
				'The run may have had other -e flags or facts (--fact).'
		: 'The task ran more than once on the host with different results, which no flag can say.';
}

function reasonFor(mismatch: Mismatch, timeline: Timeline): string {
	switch (mismatch.kind) {
		case 'missing': {
			return whyMissing(mismatch, timeline);
		}

		case 'result': {
			return whyOtherResult(mismatch);
		}

		case 'batch': {
			return 'The run may have had another serial, order, inventory or --limit.';
		}

		case 'extra': {
			if (isFactGathering(mismatch.simulated)) {
				return 'The run may have had its facts from a cache.';
			}

			return mismatch.logged
				? `${edited}, or the run had --tags or --skip-tags, or ${otherRelease}.`
				: 'The run may have had a --limit, --tags, --start-at-task or another inventory.';
		}
	}
}

function earliest(
	mismatches: readonly Mismatch[],
	rank: (each: Mismatch) => number,
): Mismatch | undefined {
	let [first] = mismatches;
	for (const mismatch of mismatches) {
		first = rank(mismatch) < rank(first!) ? mismatch : first;
	}

	return first;
}

/** The mismatch that the others may follow from. Some have only a line, and some only a step. */
function firstOf(mismatches: readonly Mismatch[]): Mismatch | undefined {
	const inLog = earliest(
		mismatches.filter(({kind}) => kind !== 'extra'),
		({logged}) => logged!.task.line,
	);
	const extra = earliest(
		mismatches.filter(({kind}) => kind === 'extra'),
		({simulated}) => simulated!.step.index,
	);
	if (!inLog || !extra) {
		return inLog ?? extra;
	}

	return (inLog.simulated?.step.index ?? -1) <= extra.simulated!.step.index ? inLog : extra;
}

/** Where the start is lost, a host's other counts show whether its failure was rightly placed. */
function countersToMatch(run: ReconciledRun, logged: Recap, own?: Recap): Array<keyof Recap> {
	if (!run.lacksStart) {
		return ['failed', 'unreachable', 'rescued', 'ignored'];
	}

	const isLost = logged.failed + logged.unreachable > 0;
	const isMisplaced = isLost && own && resultsBeforeLoss(own) !== resultsBeforeLoss(logged);
	return ['failed', 'unreachable', ...(isMisplaced ? (['ok', 'skipped'] as const) : [])];
}

/** No line of a log says that a failure was rescued, so only the recaps can differ in that. */
function recapDivergence({timeline}: Attempt, run: ReconciledRun): Divergence | undefined {
	const own = new Map([...timeline.source.recap()].map(([{name}, recap]) => [name, recap]));
	for (const [{name}, recap] of run.hasShortRecap ? [] : (run.recap ?? [])) {
		const counter = countersToMatch(run, recap, own.get(name)).find(
			each => recap[each] !== (own.get(name)?.[each] ?? 0),
		);
		if (counter) {
			return {
				line: run.batches.at(-1)!.line,
				host: name,
				what: printable(
					`The log's recap has ${counter}=${recap[counter]} for ${name}, ` +
						`and the simulation's has ${own.get(name)?.[counter] ?? 0}.`,
				),
				why: run.lacksStart ? lostStart : `${edited}, or ${otherRelease}.`,
				isMinor: false,
			};
		}
	}

	return undefined;
}

/** Where a log and its nearest simulation part, and the likely reason. */
export function divergenceOf(attempt: Attempt, run: ReconciledRun): Divergence | undefined {
	const {timeline, mismatches} = attempt;
	const serious = firstOf(mismatches.filter(mismatch => !isHarmless(mismatch, timeline)));
	const first = serious ?? firstOf(mismatches);
	if (!first) {
		return recapDivergence(attempt, run);
	}

	const shown = (text: string) => printable(secretsOf(timeline.project).mask(text));
	const {kind, host, simulated, logged} = first;
	const step = kind === 'missing' ? undefined : simulated.step;
	return {
		line: logged?.task.line ?? run.batches[0]!.line,
		host: host.name,
		task: shown(step?.name ?? logged!.task.name),
		at: step && formatPosition(step.task.at),
		what: shown(describe(first)),
		why: shown(run.lacksStart && kind === 'extra' ? lostStart : reasonFor(first, timeline)),
		isMinor: !serious,
	};
}
