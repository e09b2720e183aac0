/** A job that pauses often enough for keys and progress bars. */
export type Work<Result = void> = Generator<void, Result>;

/** Works on a job for about that long, and at least to its next pause. True while more is left. */
export function workOn(job: Work, milliseconds: number): boolean {
	const deadline = performance.now() + milliseconds;
	while (!job.next().done) {
		if (performance.now() >= deadline) {
			return true;
		}
	}

	return false;
}

const millisecondsPerTurn = 2;

export function* finishing(job: {work(milliseconds: number): boolean}): Work {
	while (job.work(millisecondsPerTurn)) {
		yield;
	}
}
