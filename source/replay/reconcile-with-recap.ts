import {cached} from '../base/cached.js';
import type {Recap} from '../engine/index.js';
import type {Host} from '../project/project.js';
import type {LoggedBatch, LoggedResult, LoggedRun, LoggedTask} from './log/logged-run.js';
import {isLoss} from './log/results.js';
import {inNameOrder} from './log/run-builder.js';
import {tallyOf} from './log/tally.js';

/** What a log leaves out, as far as its recap gives that away. */
export type Gaps = {
	readonly hidesOk: boolean;
	readonly hidesSkipped: boolean;
	readonly lacksStart: boolean;
	/** The hosts whose failure only the recap shows. */
	readonly lostFailures: readonly Host[];
};

export type ReconciledRun = LoggedRun & Gaps;

type Place = {readonly batch: number; readonly task: number};
type Loss = Place & {readonly result: LoggedResult};

/** For each host: its failures that no line calls ignored, and where it last shows. */
function trace({batches}: LoggedRun): {losses: Map<Host, Loss[]>; lastSeen: Place[]} {
	const losses = new Map<Host, Loss[]>();
	const lastSeen: Place[] = [];
	for (const [batch, {tasks}] of batches.entries()) {
		for (const [task, {hosts, results}] of tasks.entries()) {
			const place = {batch, task};
			for (const [index, host] of hosts.entries()) {
				const result = results[index]!;
				lastSeen[host.id] = place;
				if (isLoss(result) && !result.handled) {
					cached(losses, host, () => []).push({...place, result});
				}
			}
		}
	}

	return {losses, lastSeen};
}

/** Copies a run's tasks only where a result changes. */
class Amendments {
	readonly batches: LoggedBatch[];
	private readonly changes = new Map<LoggedTask, Map<Host, LoggedResult>>();

	constructor(run: LoggedRun) {
		this.batches = [...run.batches];
	}

	set({batch, task}: Place, host: Host, result: LoggedResult): void {
		cached(this.changes, this.batches[batch]!.tasks[task]!, () => new Map()).set(host, result);
	}

	apply(): LoggedBatch[] {
		const amend = (task: LoggedTask): LoggedTask => {
			const changes = this.changes.get(task);
			if (!changes) {
				return task;
			}

			const own = task.hosts.map((host, index) => [host, task.results[index]!] as const);
			const all = new Map([...own, ...changes]);
			const isSame = all.size === task.hosts.length;
			const hosts = isSame ? task.hosts : inNameOrder(all.keys());
			const results = hosts.map(host => all.get(host)!);
			return {...task, hosts, results, ends: isSame ? task.ends : undefined};
		};

		return this.changes.size === 0
			? this.batches
			: this.batches.map(batch => ({...batch, tasks: batch.tasks.map(task => amend(task))}));
	}
}

/**
 * No line says that a rescue caught a failure, and the json callback does not say that one was
 * ignored. The recap has the totals, and those that ended the host come last. Without them, a
 * failure was survived if its host is in a later batch.
 */
function handlingOf(losses: readonly Loss[], last: Place, spare: Recap | undefined) {
	const left = spare && {...spare};
	return losses.map(({batch, task, result: {status}}): LoggedResult['handled'] => {
		if (!left) {
			const way = status === 'failed' ? 'rescued' : 'ignored';
			return batch < last.batch ? way : undefined;
		}

		const goesOn = batch < last.batch || task < last.task;
		const way = status === 'failed' && left.rescued > 0 && goesOn ? 'rescued' : 'ignored';
		return left[way]-- > 0 ? way : undefined;
	});
}

const lostMessage = 'the log lacks this result, and only its recap counts it';

/** With `display_failed_stderr`, failures go to standard error, which many logs do not hold. */
function lostFailure(recap: Recap, seen: Recap): LoggedResult | undefined {
	const seenLosses = seen.failed + seen.unreachable;
	if (seenLosses > 0 || recap.failed + recap.unreachable === 0) {
		return undefined;
	}

	return {status: recap.failed > 0 ? 'failed' : 'unreachable', message: lostMessage};
}

function gapsOf(run: LoggedRun, tally: readonly Recap[]): Omit<Gaps, 'lostFailures'> {
	const rows = [...(run.recap ?? [])].map(([{id}, recap]) => ({recap, seen: tally[id]!}));
	const isShort = (count: (recap: Recap) => number) =>
		rows.some(({recap, seen}) => count(recap) > count(seen));
	const shows = (test: (result: LoggedResult) => boolean) =>
		run.batches.some(({tasks}) => tasks.some(({results}) => results.some(each => test(each))));
	// Without a recap to tell, a log that shows none of a kind may well hide them.
	const mayHide = (count: (recap: Recap) => number) => !run.recap || isShort(count);
	return {
		hidesOk:
			mayHide(({ok, changed, ignored}) => ok - changed - ignored) &&
			!shows(({status, included}) => status === 'ok' && !included),
		hidesSkipped:
			(run.hasShortRecap || mayHide(({skipped}) => skipped)) &&
			!shows(({status}) => status === 'skipped'),
		lacksStart: run.batches[0]?.play === undefined || isShort(({changed}) => changed),
	};
}

/** Holds a run's results against its recap, and fills in what only the recap says. */
export function reconcile(run: LoggedRun): ReconciledRun {
	const tally = tallyOf(run);
	const {losses, lastSeen} = trace(run);
	const amendments = new Amendments(run);
	for (const [host, ownLosses] of losses) {
		const recap = run.hasShortRecap ? undefined : run.recap?.get(host);
		const spare = recap && {...recap, ignored: recap.ignored - tally[host.id]!.ignored};
		for (const [index, handled] of handlingOf(ownLosses, lastSeen[host.id]!, spare).entries()) {
			const loss = ownLosses[index]!;
			if (handled) {
				amendments.set(loss, host, {...loss.result, handled});
			}
		}
	}

	const amended = {...run, batches: amendments.apply()};
	const gaps = gapsOf(amended, losses.size > 0 ? tallyOf(amended) : tally);
	const lostFailures = [];
	for (const [host, recap] of run.recap ?? []) {
		const result = lostFailure(recap, tally[host.id]!);
		const last = lastSeen[host.id] ?? (gaps.lacksStart ? undefined : {batch: 0, task: -1});
		// It failed the first task that it is missing from.
		if (result && last && run.batches[last.batch]!.tasks[last.task + 1]) {
			amendments.set({batch: last.batch, task: last.task + 1}, host, result);
			lostFailures.push(host);
		}
	}

	return {...run, ...gaps, batches: amendments.apply(), lostFailures};
}
