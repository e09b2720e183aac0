import type {Invocation} from './case.js';
import {pruned, reductions} from './reductions.js';

/** Cuts an invocation down for as long as it stays interesting. */
export async function shrink(
	invocation: Invocation,
	isInteresting: (invocation: Invocation) => Promise<boolean>,
): Promise<Invocation> {
	let smallest = invocation;
	for (const reduce of reductions) {
		// After a cut, the next candidate has the place of the one that was made, so those before it
		// are not tried again.
		let index = 0;
		let candidates = [...reduce(smallest)];
		while (index < candidates.length) {
			const candidate = pruned(candidates[index]!);
			// eslint-disable-next-line no-await-in-loop -- each cut starts from the last
			if (await isInteresting(candidate)) {
				smallest = candidate;
				candidates = [...reduce(smallest)];
			} else {
				index++;
			}
		}
	}

	return smallest === invocation ? invocation : shrink(smallest, isInteresting);
}
