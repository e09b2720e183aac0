/** A job that pauses often enough for keys and progress bars. */
export type Work<Result = void> = Generator<void, Result>;

const milliseconds = 2;

export function* finishing(job: {work(milliseconds: number): boolean}): Work {
	while (job.work(milliseconds)) {
		yield;
	}
}
