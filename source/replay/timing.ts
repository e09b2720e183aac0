import type {LoggedRun, LoggedTask} from './log/logged-run.js';

export type Span = {readonly start: number; readonly end: number};

const rounded = (seconds: number) => Math.max(0, Math.round(seconds * 100) / 100);

/** When each task of a log started and ended, in seconds from the start of the run. */
export class Timing {
	readonly isKnown: boolean;
	private readonly origin: number;
	/** For logs that time only the banners: when the next task started. */
	private readonly nextStarts = new Map<LoggedTask, number>();

	constructor(run: LoggedRun) {
		const timed = run.batches.flatMap(({tasks}) => tasks.filter(({start}) => start !== undefined));
		this.isKnown = timed.length > 0;
		this.origin = timed[0]?.start ?? 0;
		for (const [index, task] of timed.entries()) {
			if (!task.ends) {
				this.nextStarts.set(task, timed[index + 1]?.start ?? run.endedAt ?? task.start!);
			}
		}
	}

	/** A task that the log gives no time takes none, and starts when the last one ended. */
	spanOf(task: LoggedTask | undefined, lastEnd: number): Span {
		if (task?.start === undefined) {
			return {start: lastEnd, end: lastEnd};
		}

		let end = this.nextStarts.get(task) ?? task.start;
		for (const each of task.ends ?? []) {
			end = Math.max(end, each);
		}

		const start = rounded(task.start - this.origin);
		return {start, end: Math.max(start, rounded(end - this.origin), lastEnd)};
	}

	/** How long a task took on one host, to a tenth of a second so that hosts can be alike. */
	secondsOf(task: LoggedTask, index: number, {start, end}: Span): number {
		const own =
			task.ends && task.start !== undefined ? task.ends[index]! - task.start : end - start;
		return Math.max(0, Math.min(Math.round(own * 10) / 10, end - start));
	}
}
