import type {Trial} from './case.js';
import {pruned, reductions} from './reductions.js';

/** Cuts a trial down for as long as it stays interesting. */
export async function shrink(
	trial: Trial,
	isInteresting: (trial: Trial) => Promise<boolean>,
): Promise<Trial> {
	let smallest = trial;
	for (const reduce of reductions) {
		// After a cut, the next candidate has the place of the one that was made, so those before it are not tried again.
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

	return smallest === trial ? trial : shrink(smallest, isInteresting);
}
