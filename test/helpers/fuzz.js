import process from 'node:process';

const seconds = Number(process.env.FUZZ_SECONDS ?? 0);
const seed = Number(process.env.FUZZ_SEED ?? 1);

/** Settings for fast-check. With FUZZ_SECONDS=300 FUZZ_SEED=2, each property runs for that long instead, on other input. */
export const fuzzSettings = runs =>
	seconds > 0
		? {seed, numRuns: Infinity, interruptAfterTimeLimit: seconds * 1000}
		: {seed, numRuns: runs};

export const fuzzTimeout = {timeout: (seconds + 300) * 1000};
