import {formatPosition} from '../../base/position.js';
import type {Assumption, Json, Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {maskAssignments} from '../../secrets/free-text.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {LoggedResult} from '../log/logged-run.js';
import {hasChanged, isLoss} from '../log/results.js';
import type {ReconciledRun} from '../reconcile.js';
import type {Comparison, Mismatch} from './compare.js';
import type {Evidence} from './evidence.js';
import {StepReferences} from './references.js';
import type {Simulated} from './trails.js';

/** A host's result in the simulation, which is to be made like that in the log. */
type Target = Simulated & {readonly host: Host};

const verdicts = new Set<Assumption['kind']>(['failed_when', 'until', 'assert']);

/** Whether the two differ only in having changed something, which moves no host off its path. */
export const isAboutChange = ({kind, simulated, logged}: Mismatch): boolean =>
	kind === 'result' &&
	[simulated.outcome.status, logged.result.status].every(
		status => status === 'ok' || status === 'changed',
	);

/** Turns the mismatches of one simulation into the faults and answers that would remove them. */
class Deducer {
	private readonly references: StepReferences;
	/** The hosts whose path has parted from the log's, so that their later steps count for less. */
	private readonly astray = new Set<Host>();
	private readonly reconnected = new Set<Host>();
	private readonly metaSteps: readonly Step[];

	constructor(
		private readonly timeline: Timeline,
		private readonly run: ReconciledRun,
		private readonly evidence: Evidence,
		lastStep: number,
	) {
		this.references = new StepReferences(timeline, lastStep);
		this.metaSteps = timeline.steps.filter(
			({kind, outcomes}) =>
				kind === 'meta' && outcomes.some(({assumptions}) => assumptions?.length),
		);
	}

	deduce(mismatch: Mismatch): boolean {
		const {kind, host, simulated, logged} = mismatch;
		let isNew = false;
		if (kind === 'result') {
			isNew = this.fromResult({...simulated, host}, logged.result);
		} else if (kind === 'extra') {
			isNew = this.fromAbsence({...simulated, host}, logged?.task.name);
		} else if (kind === 'missing' && simulated && !this.astray.has(host)) {
			isNew = this.turnVerb(host, simulated.step.index, Infinity, true);
		}

		if (!isAboutChange(mismatch) && (isNew || kind !== 'extra')) {
			this.astray.add(host);
		}

		return isNew;
	}

	private fromResult(target: Target, result: LoggedResult): boolean {
		const {outcome, step} = target;
		if (outcome.status === 'skipped') {
			return this.turn(target, 'when', false) || this.giveItems(target, result);
		}

		if (result.status === 'skipped') {
			const hasNoCondition = step.task.when.length === 0;
			return (
				this.turn(target, 'when', true) ||
				this.answer(target, 'loop', []) ||
				(hasNoCondition && this.give(target, {skipped: true}))
			);
		}

		if (isLoss(result) || isLoss(outcome)) {
			return !this.astray.has(target.host) && this.fromLoss(target, result);
		}

		return outcome.status === result.status
			? this.giveItems(target, result)
			: this.setChanged(target, hasChanged(result));
	}

	private fromLoss(target: Target, result: LoggedResult): boolean {
		const {outcome, step, host} = target;
		if (result.status === 'unreachable' && outcome.status !== 'unreachable') {
			const delegate = result.delegates?.at(-1);
			const machine =
				delegate === undefined
					? (outcome.delegates?.[0] ?? host)
					: this.timeline.project.inventory.host(delegate);
			return this.connect('unreachable', machine, step);
		}

		const isDown = outcome.status === 'unreachable' || outcome.failure?.cause === 'timeout';
		if (isDown) {
			return this.connect('reachable', outcome.delegates?.at(-1) ?? host, step);
		}

		return this.fromVerdict(target, result);
	}

	/** The host was reached in both, and the task failed in one, or changed something in only one. */
	private fromVerdict(target: Target, result: LoggedResult): boolean {
		const {outcome, step, host} = target;
		const turnVerdict = () => [...verdicts].some(kind => this.turn(target, kind));
		if (result.status !== 'failed') {
			return turnVerdict() || this.turn(target, 'when', true) || this.nameInclude(target, result);
		}

		// A fault changes nothing, and the recap counts what an ignored failure changed.
		const given = {failed: true, changed: hasChanged(result), rc: result.rc ?? 1};
		if (outcome.status === 'failed' || (result.handled === 'ignored' && given.changed)) {
			return this.give(target, given) || this.setChanged(target, given.changed);
		}

		const task = this.references.toStart(step, host, 'fail');
		return (
			this.evidence.addFault({kind: 'fail', host: host.name, task}) ||
			turnVerdict() ||
			this.give(target, given)
		);
	}

	/** A result that the log lacks was hidden, or its host had left the play by then. */
	private fromAbsence(target: Target, lastLogged: string | undefined): boolean {
		const {host, step, outcome} = target;
		const since = this.timeline.steps
			.slice(step.batch.firstStep, this.metaSteps.length > 0 ? step.index : 0)
			.findLast(({name}) => name === lastLogged);
		const hasLeft =
			!this.astray.has(host) &&
			this.turnVerb(host, since?.index ?? step.batch.firstStep - 1, step.index, false);
		if (hasLeft || outcome.status === 'skipped') {
			return hasLeft;
		}

		// Whether it was ok or skipped, it changed nothing.
		const mayBeOk = this.run.hidesOk && outcome.status === 'changed' && step.kind !== 'handler';
		return (
			(mayBeOk && this.setChanged(target, false)) ||
			(this.run.hidesSkipped && this.turn(target, 'when', true))
		);
	}

	/** Turns over the guess about a meta verb's condition, between two steps. */
	private turnVerb(host: Host, after: number, before: number, assumed: boolean): boolean {
		return this.metaSteps
			.filter(({index}) => index > after && index < before)
			.some(step => {
				const outcome = outcomeOf(step, host);
				return outcome !== undefined && this.turn({host, step, outcome, index: 0}, 'when', assumed);
			});
	}

	/** The hosts that a delegate failed for are many, and only the first of their steps counts. */
	private connect(kind: 'unreachable' | 'reachable', machine: Host, step: Step): boolean {
		if (this.reconnected.has(machine)) {
			return false;
		}

		this.reconnected.add(machine);
		const task = this.references.toStart(step, machine, kind);
		return this.evidence.addFault({kind, host: machine.name, task});
	}

	private setChanged(target: Target, changed: boolean): boolean {
		return this.turn(target, 'changed_when', !changed) || this.give(target, {changed});
	}

	private giveItems(target: Target, {items}: LoggedResult): boolean {
		const labels = items?.map(({label}) => maskAssignments(label));
		return labels !== undefined && this.answer(target, 'loop', labels);
	}

	private nameInclude(target: Target, {included}: LoggedResult): boolean {
		return (
			included !== undefined && this.answer(target, 'include', included.name.split('/').at(-1)!)
		);
	}

	/** Turns over a guess. Of several, the last is the task's own, and so bears on no other task. */
	private turn(target: Target, kind: Assumption['kind'], assumed?: boolean): boolean {
		const guess = target.outcome.assumptions?.findLast(
			each => each.kind === kind && (assumed === undefined || each.assumed === assumed),
		);
		return guess !== undefined && this.settle(target, guess, !guess.assumed);
	}

	private answer(target: Target, kind: Assumption['kind'], value: Json): boolean {
		const guess = target.outcome.assumptions?.findLast(each => each.kind === kind);
		return guess !== undefined && this.settle(target, guess, value);
	}

	private settle({host}: Target, {at}: Assumption, value: Json): boolean {
		return this.evidence.addAnswer(formatPosition(at), host, value, this.run.hosts.length);
	}

	private give({host, step: {task}}: Target, fields: Record<string, Json>): boolean {
		const {references} = this;
		return this.evidence.addResult(
			references.toTask(task),
			host,
			fields,
			references.hostCountOf(task),
		);
	}
}

/** Adds to the evidence what the mismatches call for. False if they call for nothing new. */
export function deduce(
	timeline: Timeline,
	run: ReconciledRun,
	{mismatches, lastStep}: Comparison,
	evidence: Evidence,
): boolean {
	const deducer = new Deducer(timeline, run, evidence, lastStep);
	const stepOf = ({simulated}: Mismatch) => simulated?.step.index ?? -1;
	let isNew = false;
	for (const mismatch of mismatches.toSorted((a, b) => stepOf(a) - stepOf(b))) {
		isNew = deducer.deduce(mismatch) || isNew;
	}

	return isNew;
}
