import {cached} from '../base/cached.js';
import {spansOf, type Effect, type Outcome, type Step} from '../engine/index.js';
import {parsePair} from '../pairs/half.js';
import type {Host} from '../project/project.js';
import {flags, has, isServingWord} from './fleet-state.js';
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

/** Whether the module ran and failed, even if failed_when then let that pass. */
const hasModuleFailed = ({status, failure, fault}: Outcome) =>
	(status === 'failed' && failure?.cause !== 'template') || fault?.kind === 'fail';

/** Writes the restarts of one step into the log, and notes when each host is down for its own. */
export class StepRestarts {
	readonly restarts: Restart[] = [];
	private spans?: ReturnType<typeof spansOf>;

	constructor(
		private readonly stateLog: StateLog,
		private readonly step: Step,
	) {}

	/** Applies the restarts and starts of the step's host at this index, before its other effects. */
	apply(index: number): void {
		const {stateLog, step} = this;
		const {pairs, project, isCheckMode} = stateLog.model;
		const [host, outcome] = [step.hosts[index]!, step.outcomes[index]!];
		const targetOf = ({target}: Effect) =>
			target === undefined ? host : project.inventory.host(target);
		if (hasModuleFailed(outcome)) {
			for (const restart of isCheckMode ? [] : pairs.restartsOf(step.task)) {
				const isOfService = parsePair(restart.pair).family === 'service';
				const target = (isOfService && outcome.delegates?.at(-1)) || targetOf(restart);
				this.note(index, [target]);
				stateLog.addEffect(step, target, stopLeftBy(restart));
			}

			return;
		}

		if (outcome.effects?.some(({direction}) => direction === 'restart')) {
			const restarts = outcome.effects.filter(({direction}) => direction === 'restart');
			this.note(index, [...new Set(restarts.map(restart => targetOf(restart)))]);
		}

		const hasRun = outcome.status === 'ok' || outcome.status === 'changed';
		const machine = outcome.delegates?.at(-1) ?? host;
		if (hasRun && has(stateLog.wordOf(machine), flags.out)) {
			for (const pair of pairs.startsOf(step.task)) {
				stateLog.addEffect(step, machine, stateLog.model.openPairs.startOf(pair));
			}
		}
	}

	/** A loop restarts its targets one after another, so they share the time that the task takes. */
	private note(index: number, targets: readonly Host[]): void {
		this.spans ??= spansOf(this.step);
		const {start, end} = this.spans[index]!;
		const timeOf = (turn: number) =>
			turn === targets.length ? end : start + ((end - start) * turn) / targets.length;
		for (const [turn, host] of targets.entries()) {
			const wasServing = isServingWord(this.stateLog.wordOf(host));
			this.restarts.push({host, wasServing, start: timeOf(turn), end: timeOf(turn + 1)});
		}
	}
}
