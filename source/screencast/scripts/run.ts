import {printable} from '../../base/printable.js';
import type {Batch} from '../../engine/index.js';
import type {Session} from '../../session/session.js';
import {goTo} from '../../session/stepping.js';
import type {Storyboard, Shot} from '../storyboard.js';
import {glance, needsReading, squeeze, timeToRead} from './pacing.js';

/**
 * A long run plays faster, so that its quiet steps and its eventful ones each take about this long.
 */
const budget = 60_000;
const typicalReading = 8000;
const shortestStep = 50;

/** A frame adds up to about 4 KB to an SVG of the default size, which should stay under 2 MB. */
const mostFrames = 450;

export const batchCaption = ({play, number}: Batch): string =>
	printable(`${play.name}: batch ${number + 1} of ${play.batches.length}`);

function* shotsOf(opening: Session): Generator<Shot> {
	const {timeline} = opening;
	const last = timeline.finish();
	const eventful = timeline.steps.filter(step => needsReading(step)).length;
	const quietTime = Math.max(shortestStep, glance * squeeze(last - eventful, glance, budget));
	const readingShare = squeeze(eventful, typicalReading, budget);

	let session = goTo(opening, 0);
	let rolloutBatches = 0;
	yield {session, milliseconds: timeToRead(session), place: {step: 0}};
	for (const {index, batch} of timeline.steps) {
		const opensBatch = index === batch.firstStep;
		const isRollout = timeline.pairs.isRollout(batch.play.play);
		rolloutBatches += opensBatch && isRollout ? 1 : 0;
		session = goTo(session, index + 1);
		yield {
			session,
			milliseconds: Math.max(quietTime, timeToRead(session) * readingShare),
			place: {step: index + 1, batch: isRollout ? rolloutBatches : undefined},
			marker: opensBatch ? batchCaption(batch) : undefined,
		};
	}

	session = goTo(session, Infinity);
	yield {session, milliseconds: timeToRead(session), place: {}};
}

/** A run from its start to its recap, pausing where something goes wrong. */
export const runScript = (title: string, opening: Session): Storyboard => ({
	title,
	mostFrames,
	shots: () => shotsOf(opening),
});
