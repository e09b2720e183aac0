import {isTrouble} from '../../timeline/event-index.js';
import {whatRecapHides} from '../../check/recap.js';
import {describeMoment} from '../../explain/step.js';
import type {Step} from '../../engine/index.js';
import {momentOf, type Session} from '../../session/session.js';
import {captionText} from '../../session/lesson/narration.js';

/** In milliseconds: long enough to see what changed in the grid. */
export const glance = 700;

/** A moment to find the text, then about 17 characters a second, as for subtitles. */
export const readingTime = (text: string): number => 1000 + 60 * text.length;

export const needsReading = ({fired, decisions, outcomes}: Step): boolean =>
	fired.some(({kind}) => kind !== 'slow') ||
	decisions.some(({rule}) => rule !== 'budget') ||
	outcomes.some(outcome => isTrouble(outcome));

/** No more of an explanation than this fits on the screen. */
const longestTold = 300;
const recapTime = 2000;

/**
 * How long the text under the grid takes to read. A step in which all went well needs no reading.
 */
export function timeToRead(session: Session): number {
	const moment = momentOf(session);
	if (session.guide) {
		return readingTime(captionText(session.guide.paragraphs));
	}

	if (moment.isEnd && session.showsRecap) {
		return (
			readingTime(
				whatRecapHides(session.timeline)
					.map(({text}) => text)
					.join(' ')
					.slice(0, longestTold / 2),
			) + recapTime
		);
	}

	return !moment.step || needsReading(moment.step)
		? readingTime(describeMoment(moment).slice(0, longestTold))
		: 0;
}

/** What to multiply the times of many shots by, so that together they stay within a budget. */
export const squeeze = (shots: number, each: number, budget: number): number =>
	Math.min(1, budget / (shots * each));
