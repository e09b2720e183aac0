import {space, type Line, type Span} from './line.js';

/**
Puts labels at their columns. A label is left out if it would pass the edge, or touch one that
comes earlier in the list.
*/
export function ruler(
	marks: ReadonlyArray<{readonly at: number; readonly label: Span}>,
	width: number,
): Line {
	const taken = new Uint8Array(width + 1);
	const kept = marks
		.filter(({at, label}) => {
			const end = at + label.text.length;
			const isFree =
				at >= 0 && end <= width && !taken.subarray(Math.max(0, at - 1), end + 1).includes(1);
			taken.fill(1, at, isFree ? end : at);
			return isFree;
		})
		.sort((a, b) => a.at - b.at);
	return kept.flatMap(({at, label}, index) => [
		space(at - (index > 0 ? kept[index - 1]!.at + kept[index - 1]!.label.text.length : 0)),
		label,
	]);
}
