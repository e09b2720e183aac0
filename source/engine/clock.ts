import type {Outcome, Step} from './steps.js';

export type TimeSpan = {readonly start: number; readonly end: number};

/** When a run starts unless it says otherwise: a Tuesday night. */
export const defaultClock = '2026-01-06T22:00:00Z';

/** Hands each host in turn to the worker that is free first. */
function schedule(outcomes: readonly Outcome[], start: number, width: number): TimeSpan[] {
	// When each worker is free, earliest first from `first` on.
	const free = Array.from({length: Math.min(width, outcomes.length)}, () => start);
	return outcomes.map(({seconds}, first) => {
		const span = {start: free[first]!, end: free[first]! + seconds};
		let place = free.length;
		while (place > first + 1 && free[place - 1]! > span.end) {
			place--;
		}

		free.splice(place, 0, span.end);
		return span;
	});
}

/** When each of a step's hosts starts and ends, given forks and throttle. */
export const spansOf = ({outcomes, start, width}: Step): TimeSpan[] =>
	schedule(outcomes, start, width);

export function durationOf(outcomes: readonly Outcome[], width: number): number {
	const seconds = outcomes[0]?.seconds ?? 0;
	if (outcomes.every(outcome => outcome.seconds === seconds)) {
		return Math.ceil(outcomes.length / width) * seconds;
	}

	let end = 0;
	const timed = outcomes.filter(outcome => outcome.seconds > 0);
	for (const span of schedule(timed, 0, width)) {
		end = Math.max(end, span.end);
	}

	return end;
}
