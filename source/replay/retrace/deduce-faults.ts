import {cached} from '../../base/cached.js';
import {formatPosition} from '../../base/position.js';
import type {Assumption, Json, Status, Step} from '../../engine/index.js';
import {membersOf} from '../../project/inventory/host-lists.js';
import type {Host} from '../../project/project.js';
import {maskAssignments} from '../../secrets/free-text.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {LoggedResult} from '../log/logged-run.js';
import {hasChanged, isLoss} from '../log/results.js';
import type {ReconciledRun} from '../reconcile-with-recap.js';
import type {Comparison, Mismatch} from './compare.js';
import type {Evidence} from './evidence.js';
import {StepReferences} from './references.js';
import type {Simulated} from './host-results.js';

/** A host's result in the simulation, which is to be made like that in the log. */
type Target = Omit<Simulated, 'index'> & {readonly host: Host};

const targetOf = (host: Host, {step, outcome}: Simulated): Target => ({host, step, outcome});

const isSuccess = (status: Status) => status === 'ok' || status === 'changed';

const verdicts = new Set<Assumption['kind']>(['failed_when', 'until', 'assert']);

/** Most of a large log's answers are one of these, so hosts share them. */
const [aChange, noChange] = [{changed: true}, {changed: false}];

/** Whether the two differ only in having changed something, which moves no host off its path. */
export const isAboutChange = ({kind, simulated, logged}: Mismatch): boolean =>
	kind === 'result' && isSuccess(simulated.outcome.status) && isSuccess(logged.result.status);

/** Turns the mismatches of one simulation into the faults and answers that would remove them. */
class Deducer {
	private readonly references: StepReferences;
	private readonly loggedNames: ReadonlySet<string>;
	/** The hosts whose path has parted from the log's, so that their later steps count for less. */
	private readonly astray = new Set<Host>();
	/** A new failure may stop the run, which would explain why other hosts are absent after it. */
	private hasNewLoss = false;
	private readonly reconnected = new Set<Host>();
	/** For each host, the meta verbs whose condition was a guess. */
	private readonly guessedVerbs = new Map<Host, Target[]>();

	constructor(
		private readonly timeline: Timeline,
		private readonly run: ReconciledRun,
		private readonly evidence: Evidence,
		lastStep: number,
	) {
		this.references = new StepReferences(timeline, lastStep);
		this.loggedNames = new Set(run.hosts.map(({name}) => name));
		for (const step of timeline.steps.filter(({kind}) => kind === 'meta')) {
			for (const [index, outcome] of step.outcomes.entries()) {
				const host = step.hosts[index]!;
				if (outcome.assumptions?.length) {
					cached(this.guessedVerbs, host, () => []).push({host, step, outcome});
				}
			}
		}
	}

	deduce(mismatch: Mismatch): boolean {
		const {kind, host, simulated, logged} = mismatch;
		let isNew = false;
		if (kind === 'result') {
			isNew = this.fromResult(targetOf(host, simulated), logged.result);
		} else if (kind === 'extra') {
			isNew = this.fromAbsence(targetOf(host, simulated), logged?.task.name);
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
			const isNew = !this.astray.has(target.host) && this.fromLoss(target, result);
			this.hasNewLoss ||= isNew;
			return isNew;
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
			return (
				this.give(target, given) ||
				(outcome.status !== 'failed' && turnVerdict()) ||
				this.setChanged(target, given.changed)
			);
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
			.slice(step.batch.firstStep, this.guessedVerbs.has(host) ? step.index : 0)
			.findLast(({name}) => name === lastLogged);
		const hasLeft =
			!this.astray.has(host) &&
			!this.hasNewLoss &&
			this.turnVerb(host, since?.index ?? step.batch.firstStep - 1, step.index, false);
		// A recap names every host that had a result, hidden or not.
		const hasNoResults = this.run.recap !== undefined && !this.loggedNames.has(host.name);
		if (hasLeft || hasNoResults || outcome.status === 'skipped') {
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
		return (this.guessedVerbs.get(host) ?? [])
			.filter(({step}) => step.index > after && step.index < before)
			.some(verb => this.turn(verb, 'when', assumed));
	}

	/** The hosts that a delegate failed for are many, and only the first of their steps counts. */
	private connect(kind: 'unreachable' | 'reachable', machine: Host, step: Step): boolean {
		if (this.reconnected.has(machine)) {
			return false;
		}

		this.reconnected.add(machine);
		// A fault waits for its host's own batch, so a delegate from another is down from the start.
		const {hosts, play} = step.batch;
		const isOfOtherBatch = membersOf(play.hosts).has(machine) && !membersOf(hosts).has(machine);
		if (isOfOtherBatch && kind === 'unreachable') {
			return this.evidence.addFault({kind, host: machine.name});
		}

		const task = this.references.toStart(step, machine, kind);
		return this.evidence.addFault({kind, host: machine.name, task});
	}

	private setChanged(target: Target, changed: boolean): boolean {
		const fields = changed ? aChange : noChange;
		return this.turn(target, 'changed_when', !changed) || this.give(target, fields);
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
		// An answer for all the hosts of the log may as well hold for those that it never reached.
		const everyone = this.loggedNames.has(host.name) ? this.run.hosts.length : Infinity;
		return this.evidence.addAnswer(formatPosition(at), host, value, everyone);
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
