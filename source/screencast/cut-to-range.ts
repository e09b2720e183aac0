import {usageError} from '../setup/fault-flags.js';
import {count} from '../explain/words.js';
import type {Storyboard, Shot, Unit} from './storyboard.js';

/** Some beats, batches or steps, both ends included. Without `to`, it runs to the end. */
export type ShotRange = {readonly unit: Unit; readonly from: number; readonly to?: number};

function outOfRange(unit: Unit, wanted: number, highest: number) {
	const hint =
		unit === 'batch' ? 'Only the batches of rollout plays that start are counted.' : undefined;
	const total = count(highest, unit, unit === 'batch' ? 'batches' : undefined);
	return usageError(`There is no ${unit} ${wanted}: this has ${total}.`, hint);
}

/** The indexes of the first and the last shot in a range, and the highest number that there is. */
function locate(script: Storyboard, {unit, from, to = Infinity}: ShotRange) {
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
		throw outOfRange(unit, last === -1 ? from : to, highest);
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

/**
 * Keeps only the shots of a range. The opening shots go with the first beat or batch, and the
 * closing ones with the last.
 */
export function cut(script: Storyboard, range: ShotRange): Storyboard {
	const {first, last, highest} = locate(script, range);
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
	const {last} = locate(script, {unit, from: number, to: number});
	return [...between(script.shots(), last, last)][0]!;
}
