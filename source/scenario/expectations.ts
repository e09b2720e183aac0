import {printable} from '../base/printable.js';
import {isDeepStrictEqual} from '../base/platform.js';
import type {Moment} from '../timeline/moment.js';
import {count} from '../explain/words.js';
import type {Notice} from '../base/input-error.js';
import type {Position} from '../base/position.js';
import {placingErrorsAt} from './document.js';
import {measureOf, type Query, type MeasureValue} from './measures.js';
import {readMeasure, readingInWords} from './read-measures.js';

export type Bounds = {readonly at_least?: number; readonly at_most?: number};

/** Of hosts or a list, a number or bounds say how many. */
export type Wanted = MeasureValue | Bounds;

export type Expectation = {readonly query: Query; readonly wanted: Wanted; readonly at: Position};

const isList = (value: Wanted): value is readonly string[] => Array.isArray(value);

function holds({query, wanted, reading}: Miss): boolean {
	if (isList(wanted) && isList(reading)) {
		return measureOf(query.measure).kind === 'hosts'
			? isDeepStrictEqual(new Set(wanted), new Set(reading))
			: isDeepStrictEqual(wanted, reading);
	}

	const size = isList(reading) ? reading.length : reading;
	if (typeof wanted !== 'object' || isList(wanted)) {
		return size === wanted;
	}

	return (
		Number(size) >= (wanted.at_least ?? -Infinity) && Number(size) <= (wanted.at_most ?? Infinity)
	);
}

function describe(moment: Moment, query: Query, value: Wanted): string {
	const sizeOf = (size: number) =>
		measureOf(query.measure).kind === 'hosts' ? count(size, 'host') : String(size);
	if (typeof value !== 'object') {
		return typeof value === 'number' ? sizeOf(value) : String(value);
	}

	if (isList(value)) {
		return value.length > 0 ? readingInWords(moment, query, value) : 'none';
	}

	return Object.entries(value)
		.map(([bound, size]) => `${bound.replace('_', ' ')} ${sizeOf(size)}`)
		.join(' and ');
}

/** An expectation that is not met, and what was read instead. */
export type Miss = Expectation & {readonly reading: MeasureValue};

export const missesAt = (moment: Moment, expectations: readonly Expectation[]): Miss[] =>
	expectations
		.map(expectation => ({
			...expectation,
			reading: placingErrorsAt(expectation.at, () => readMeasure(moment, expectation.query)),
		}))
		.filter(each => !holds(each));

/** A notice for each expectation that the moment does not meet, in the words of the file. */
export function unmet(moment: Moment, expectations: readonly Expectation[]): Notice[] {
	return missesAt(moment, expectations).map(({query, wanted, reading, at}) => {
		const label = [query.measure.replaceAll('_', ' '), query.subject && `"${query.subject}"`]
			.filter(Boolean)
			.join(' ');
		const got = describe(
			moment,
			query,
			isList(reading) && !isList(wanted) ? reading.length : reading,
		);
		return {
			message: printable(`${label} should be ${describe(moment, query, wanted)}, not ${got}`),
			at,
		};
	});
}
