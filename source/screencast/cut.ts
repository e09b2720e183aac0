import {usageError} from '../setup/fault-flags.js';
import {count} from '../explain/words.js';
import type {Storyboard, Shot, Unit} from './script.js';

/** Without `to`, it runs to the end. */
export type Range = {readonly unit: Unit; readonly from: number; readonly to?: number};

function tooFar(unit: Unit, wanted: number, highest: number) {
	const hint =
		unit === 'batch' ? 'Only the batches of rollout plays that start are counted.' : undefined;
	return usageError(
		`There is no ${unit} ${wanted}: this has ${count(highest, unit, unit === 'batch' ? 'batches' : undefined)}.`,
		hint,
	);
}

/** The indexes of the first and the last shot in a range, and the highest number that there is. */
function survey(script: Storyboard, {unit, from, to = Infinity}: Range) {
	let [index, first, last, highest] = [0, Infinity, -1, 0];
	for (const {
		place: {[unit]: number},
	} of script.shots()) {
		if (number !== undefined && number >= from && number <= to) {
			[first, last] = [Math.min(first, index), index];
		}

		highest = Math.max(highest, number ?? 0);
		index++;
	}

	if (last === -1 || (to !== Infinity && to > highest)) {
		throw tooFar(unit, last === -1 ? from : to, highest);
	}

	return {first, last, highest};
}

function* between(shots: Iterable<Shot>, first: number, last: number): Generator<Shot> {
	let index = 0;
	for (const shot of shots) {
		if (index >= first) {
			yield shot;
		}

		if (++index > last) {
			return;
		}
	}
}

/** What comes before the first beat or batch goes with it, and so does what follows the last. */
export function cut(script: Storyboard, range: Range): Storyboard {
	const {first, last, highest} = survey(script, range);
	return {
		...script,
		shots: () =>
			between(
				script.shots(),
				range.from === 1 ? 0 : first,
				(range.to ?? highest) === highest ? Infinity : last,
			),
	};
}

/** The shot that a beat, a batch or a step ends on. */
export function lastShotOf(script: Storyboard, unit: Unit, number: number): Shot {
	const {last} = survey(script, {unit, from: number, to: number});
	return [...between(script.shots(), last, last)][0]!;
}
