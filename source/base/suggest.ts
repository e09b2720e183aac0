import {distance} from 'fastest-levenshtein';

/** The candidate that `word` is most likely a slip for, if any is near enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
	const wanted = word.toLowerCase();
	let best: string | undefined;
	let bestDistance = Math.max(2, Math.floor(word.length / 3)) + 1;
	const isPartOf = (other: string) =>
		wanted.length > 3 ? other.includes(wanted) : wanted.length === 3 && other.startsWith(wanted);
	for (const candidate of candidates) {
		const lower = candidate.toLowerCase();
		const apart = isPartOf(lower) ? 1.5 : distance(wanted, lower);
		if (apart < bestDistance && candidate !== word) {
			best = candidate;
			bestDistance = apart;
		}
	}

	return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
	const match = nearest(word, candidates);
	return match === undefined ? undefined : `Did you mean "${match}"?`;
}
