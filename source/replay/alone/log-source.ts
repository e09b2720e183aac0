import {releaseOf} from '../../base/releases/release.js';
import {cached} from '../../base/cached.js';
import {
	recapOf,
	type Batch,
	type Decision,
	type Ending,
	type Outcome,
	type PlayRun,
	type Recap,
	type Step,
	type Stop,
} from '../../engine/index.js';
import type {Pairs} from '../../pairs/pairs.js';
import type {Task} from '../../project/playbook.js';
import type {Host, Inventory} from '../../project/project.js';
import {taskName} from '../../project/tasks/as-written.js';
import {maskAssignments} from '../../secrets/free-text.js';
import type {LogOrigin, StepSource} from '../../timeline/step-source.js';
import type {LoggedResult, LoggedRun, LoggedTask} from '../log/logged-run.js';
import {isLoss} from '../log/results.js';
import {loggedEnding, loggedRecap, loggedStop} from '../logged-ending.js';
import {Timing, type Span} from '../timing.js';
import type {ShownBatch, ShownPlay} from './plays.js';
import type {Skeleton} from './made-up-project.js';

const none: readonly never[] = [];

/** What a step takes where the log has no times, as in a simulation. */
const nominalSeconds = 1;

const isFinal = (result: LoggedResult) => isLoss(result) && !result.handled;

/** Ansible goes no further once it has lost a whole batch, or has printed NO MORE HOSTS LEFT. */
function stopAfter(batch: ShownBatch | undefined): Stop | undefined {
	const lost = batch?.tasks.flatMap(({hosts, results}) =>
		hosts.filter((_, index) => isFinal(results[index]!)),
	);
	const isLost = batch && (batch.ranOutOfHosts ?? new Set(lost).size === batch.hosts.length);
	return isLost ? {rule: 'logged', how: 'out-of-hosts'} : undefined;
}

/** The steps of a log that is read without its playbook. */
export class LogSource implements StepSource {
	readonly steps: Step[] = [];
	readonly batches: Batch[] = [];
	readonly plays: PlayRun[] = [];
	readonly opening = none;
	readonly warnings = none;
	readonly unusedAnswers = none;
	readonly inventory: Inventory;
	readonly ending: Ending;
	private readonly timing: Timing;
	private readonly hostLists = new Map<readonly Host[], readonly Host[]>();
	private readonly outcomes = new Map<LoggedResult, Map<number, Outcome>>();
	/** The outcomes of steps on one host, which are shared as their results are. */
	private readonly singles = new Map<readonly LoggedResult[], Outcome[]>();
	private readonly down = new Set<Host>();

	constructor(
		private readonly run: LoggedRun,
		{plays, skeleton}: {plays: readonly ShownPlay[]; skeleton: Skeleton},
		private readonly pairs: Pairs,
		readonly log: LogOrigin,
	) {
		this.inventory = skeleton.project.inventory;
		this.timing = new Timing(run);
		for (const [index, play] of plays.entries()) {
			this.addPlay(play, index, skeleton);
		}

		const last = this.steps.at(-1);
		const cause = loggedStop(run, log.isLive) ?? stopAfter(plays.at(-1)?.batches.at(-1));
		this.ending = loggedEnding(run, cause);
		if (last && cause && !(cause.rule === 'logged' && cause.how === 'running')) {
			const stop = {rule: 'stop', hosts: last.batch.hosts, cause} as const;
			this.steps[last.index] = {...last, decisions: [...last.decisions, stop]};
		}
	}

	advance(): boolean {
		return false;
	}

	recap(): Map<Host, Recap> {
		return loggedRecap(this.run, this.inventory) ?? recapOf(this.steps, releaseOf());
	}

	private hostsOf(logged: readonly Host[]): readonly Host[] {
		return cached(this.hostLists, logged, () => logged.map(({name}) => this.inventory.host(name)));
	}

	private addPlay(shown: ShownPlay, index: number, {project, tasks}: Skeleton): void {
		const play = project.plays[index]!;
		const batches = shown.batches.map(({hosts}) => this.hostsOf(hosts));
		const run: PlayRun = {
			index,
			play,
			name: maskAssignments(shown.name),
			pattern: play.hosts.value as string,
			hosts: batches.flat(),
			batches,
			keywords: play.keywords,
			strategy: 'linear',
			serial: play.keywords.serial,
			anyErrorsFatal: false,
			forceHandlers: false,
			assumptions: none,
			blocks: play.tasks,
		};
		this.plays.push(run);
		for (const [number, hosts] of batches.entries()) {
			const firstStep = this.steps.length;
			const batch = {index: this.batches.length, number, play: run, hosts, firstStep};
			this.batches.push(batch);
			for (const logged of shown.batches[number]!.tasks) {
				this.addStep(logged, tasks[index]!.get(logged.name)!, batch);
			}
		}
	}

	private addStep(logged: LoggedTask, task: Task, batch: Batch): void {
		const lastEnd = this.steps.at(-1)?.end ?? 0;
		const span = this.timing.isKnown
			? this.timing.spanOf(logged, lastEnd)
			: {start: lastEnd, end: lastEnd + nominalSeconds};
		const hosts = this.hostsOf(logged.hosts);
		const isPlain = !this.timing.isKnown && hosts.length === 1 && !this.pairs.readerFor(task);
		const outcomes = isPlain
			? cached(this.singles, logged.results, () => this.outcomesOf(logged, task, hosts, span))
			: this.outcomesOf(logged, task, hosts, span);
		this.steps.push({
			index: this.steps.length,
			batch,
			kind: logged.isHandler ? 'handler' : 'task',
			task,
			name: taskName(task),
			hosts,
			outcomes,
			decisions: this.connectionsIn(hosts, outcomes, task),
			fired: none,
			ranOnce: false,
			sensed: none,
			start: span.start,
			end: span.end,
			width: Math.max(1, hosts.length),
		});
	}

	private outcomesOf(
		logged: LoggedTask,
		task: Task,
		hosts: readonly Host[],
		span: Span,
	): Outcome[] {
		const read = this.run.isCheck ? undefined : this.pairs.readerFor(task);
		const withEffects = new Map<Outcome, Outcome>();
		let last: {result?: LoggedResult; seconds?: number; outcome?: Outcome} = {};
		return logged.results.map((result, index) => {
			const seconds = this.timing.secondsOf(logged, index, span);
			if (result !== last.result || seconds !== last.seconds) {
				last = {result, seconds, outcome: this.outcomeOf(result, seconds)};
			}

			const outcome = last.outcome!;
			// A name tells of no other host than the one that runs the task, so all get the same effects.
			return read && (result.status === 'ok' || result.status === 'changed')
				? cached(withEffects, outcome, () => ({
						...outcome,
						effects: read(new Map(), {host: () => hosts[index]!.name}),
					}))
				: outcome;
		});
	}

	private outcomeOf(result: LoggedResult, seconds: number): Outcome {
		const {status, handled, changed, message, delegates, items} = result;
		return cached(
			cached(this.outcomes, result, () => new Map<number, Outcome>()),
			seconds,
			() => ({
				status,
				handled,
				changed: changed ? true : undefined,
				failure: status === 'failed' ? {cause: 'logged'} : undefined,
				message: message && maskAssignments(message),
				delegates: delegates?.map(name => this.inventory.host(name)),
				items: items?.length
					? items.map(item => ({...item, label: maskAssignments(item.label)}))
					: undefined,
				seconds,
			}),
		);
	}

	/** A machine is down from a task that cannot reach it until one that does. */
	private connectionsIn(
		hosts: readonly Host[],
		outcomes: readonly Outcome[],
		task: Task,
	): readonly Decision[] {
		if (this.down.size === 0 && !outcomes.some(({status}) => status === 'unreachable')) {
			return none;
		}

		const changes = {reachable: [] as Host[], unreachable: [] as Host[]};
		for (const [index, {status, delegates}] of outcomes.entries()) {
			const machine = delegates?.at(-1) ?? hosts[index]!;
			if (status === 'unreachable' && !this.down.has(machine)) {
				this.down.add(machine);
				changes.unreachable.push(machine);
			} else if ((status === 'ok' || status === 'changed') && this.down.delete(machine)) {
				changes.reachable.push(machine);
			}
		}

		return (['unreachable', 'reachable'] as const)
			.filter(kind => changes[kind].length > 0)
			.map(kind => ({
				rule: 'connection',
				hosts: changes[kind],
				isUp: kind === 'reachable',
				fault: {kind, host: changes[kind][0]!.name, task: taskName(task)},
			}));
	}
}
