import {printable} from '../../base/printable.js';
import {shorten} from '../../explain/words.js';
import type {Session} from '../../session/session.js';
import {goTo} from '../../session/stepping.js';
import type {Storyboard, Shot} from '../storyboard.js';
import {captionText} from '../../session/lesson/narration.js';
import {glance, squeeze, timeToRead} from './pacing.js';

/**
 * A lesson that goes through many runs shows fewer steps of each, so that about this many lie
 * between its beats.
 */
const stepsInAll = 18;
const choices = [8, 7, 6, 5, 4, 3, 2];
const longestTravel = 4000;

/** The beat on show. A challenge's goal comes after the last beat, and is not one. */
const beatOf = ({lesson}: Session) => lesson!.stops[lesson!.index]?.beat;

/** How many positions lie between two beats. A comparison and the recap are of whole runs. */
function distance(before: Session | undefined, beat: Session): number {
	const isOfWholeRun = beat.view === 'compare' || beat.view === 'recap';
	return !before || isOfWholeRun
		? 0
		: Math.max(0, beat.position - (beatOf(beat)?.restarts ? 0 : before.position + 1));
}

/**
 * The steps between two beats. They show no caption, since a caption is true only at its own
 * position, but a question stays until it is answered.
 */
function* travel(
	before: Session,
	beat: Session,
	most: number,
): Generator<Pick<Shot, 'session' | 'milliseconds'>> {
	const steps = distance(before, beat);
	const shown = Math.min(steps, most);
	const guide = {
		...beat.guide!,
		hosts: undefined,
		paragraphs: beatOf(before)?.kind === 'question' ? before.guide!.paragraphs : [],
	};
	for (let left = shown; left > 0; left--) {
		yield {
			session: goTo({...beat, guide}, beat.position - Math.round((left * steps) / shown)),
			milliseconds: glance * squeeze(shown, glance, longestTravel),
		};
	}
}

function* shotsOf(beats: readonly Session[]): Generator<Shot> {
	const distances = beats.map((beat, index) => distance(beats[index - 1], beat));
	const most =
		choices.find(
			each => distances.reduce((sum, steps) => sum + Math.min(steps, each), 0) <= stepsInAll,
		) ?? choices.at(-1)!;
	for (const [index, session] of beats.entries()) {
		const place = {beat: index + 1};
		for (const shot of index > 0 ? travel(beats[index - 1]!, session, most) : []) {
			yield {...shot, place};
		}

		const caption = printable(captionText(session.guide!.paragraphs));
		yield {
			session,
			milliseconds: timeToRead(session),
			place,
			marker: `${index + 1}. ${shorten(caption, 60)}`,
		};
	}
}

/** A lesson beat by beat, with each caption held long enough to read. */
export const lessonScript = (title: string, beats: readonly Session[]): Storyboard => ({
	title,
	shots: () => shotsOf(beats),
});
