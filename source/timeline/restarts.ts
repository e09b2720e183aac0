import {cached} from '../base/cached.js';
import {spansOf, type Effect, type Outcome, type Step, type TimeSpan} from '../engine/index.js';
import {parsePair} from '../pairs/half.js';
import type {Host} from '../project/project.js';
import {flags, has} from './fleet-state.js';
import type {OpenPair} from './open-pairs.js';
import type {Restart} from './services/downtime.js';
import type {StateLog} from './state-log.js';

const failures = new WeakMap<Effect, OpenPair>();

/** A restart that fails leaves its service stopped. After a failed reboot, any start will do. */
const stopLeftBy = (restart: Effect): OpenPair =>
	cached(failures, restart, () => ({
		pair: parsePair(restart.pair).family === 'service' ? restart.pair : 'service',
		direction: 'out',
		affects: 'serving',
		cause: 'failed-restart',
	}));

const isRestart = ({direction}: Effect) => direction === 'restart';

/** Whether the module ran and failed, even if failed_when then let that pass. */
const hasModuleFailed = ({status, failure, fault}: Outcome) =>
	(status === 'failed' && failure?.cause !== 'template') || fault?.kind === 'fail';

/** Writes the restarts of one step into the log, and notes when each host is down for its own. */
export class StepRestarts {
	readonly restarts: Restart[] = [];
	/** Whether the task's text shows a start or a restart. Most steps have neither. */
	private mayStart?: boolean;
	private spans?: ReturnType<typeof spansOf>;

	constructor(
		private readonly stateLog: StateLog,
		private readonly step: Step,
	) {}

	/** Applies the restarts and starts of the step's host at this index, before its other effects. */
	apply(index: number): void {
		const {task, outcomes} = this.step;
		const {status, effects} = outcomes[index]!;
		if (status === 'skipped') {
			return;
		}

		const {pairs} = this.stateLog.model;
		this.mayStart ??= pairs.startsOf(task).length + pairs.restartsOf(task).length > 0;
		if (this.mayStart || effects?.some(effect => isRestart(effect))) {
			this.applyOutcome(index);
		}
	}

	private applyOutcome(index: number): void {
		const {stateLog, step} = this;
		const {pairs, project, isCheckMode} = stateLog.model;
		const [host, outcome] = [step.hosts[index]!, step.outcomes[index]!];
		const targetOf = ({target}: Effect) =>
			target === undefined ? host : project.inventory.host(target);
		if (hasModuleFailed(outcome)) {
			const restarts = (isCheckMode ? [] : pairs.restartsOf(step.task)).flatMap(restart => {
				// A service restarts where the task runs.
				const delegates =
					parsePair(restart.pair).family === 'service' ? outcome.delegates : undefined;
				return (delegates ?? [targetOf(restart)]).map(target => ({restart, target}));
			});
			this.note(index, restarts);
			for (const {restart, target} of restarts) {
				stateLog.addEffect(step, target, stopLeftBy(restart));
			}

			return;
		}

		if (outcome.effects?.some(effect => isRestart(effect))) {
			const restarts = outcome.effects.filter(effect => isRestart(effect));
			this.note(
				index,
				restarts.map(restart => ({restart, target: targetOf(restart)})),
			);
		}

		const hasRun = outcome.status === 'ok' || outcome.status === 'changed';
		const machine = outcome.delegates?.at(-1) ?? host;
		if (hasRun && has(stateLog.wordOf(machine), flags.out)) {
			for (const pair of pairs.startsOf(step.task)) {
				stateLog.addEffect(step, machine, stateLog.model.openPairs.startOf(pair));
			}
		}
	}

	/** A task that does not wait for its restart holds no fork, so all its hosts go down together. */
	private spanOf(index: number): TimeSpan {
		if (this.step.task.async && this.step.task.poll?.value === 0) {
			return this.step;
		}

		this.spans ??= spansOf(this.step);
		return this.spans[index]!;
	}

	/** A loop restarts its targets one after another, so they share the time that the task takes. */
	private note(index: number, restarts: ReadonlyArray<{restart: Effect; target: Host}>): void {
		const pairsByHost = new Map<Host, string[]>();
		for (const {restart, target} of restarts) {
			cached(pairsByHost, target, (): string[] => []).push(restart.pair);
		}

		for (const [turn, [host, pairs]] of [...pairsByHost].entries()) {
			const {start, end} = this.spanOf(index);
			const timeOf = (part: number) =>
				part === pairsByHost.size ? end : start + ((end - start) * part) / pairsByHost.size;
			const before = this.stateLog.wordOf(host);
			this.restarts.push({host, pairs, before, start: timeOf(turn), end: timeOf(turn + 1)});
		}
	}
}
