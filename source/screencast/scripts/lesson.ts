import {say, shorten} from '../../analysis/sentences/words.js';
import type {Session} from '../../session/session.js';
import {goTo} from '../../session/travel.js';
import type {Script, Shot} from '../script.js';
import {glance, squeeze, timeToRead} from './pacing.js';

/** From one beat to the next, at most this many of the steps are shown. */
const mostOnTheWay = 8;
const longestTravel = 4000;

const beatOf = ({lesson}: Session) => lesson!.stops[lesson!.index]!.beat;

/** The steps up to a beat. A caption is true only at its own place, so none is shown on the way, but a question stays until it is answered. */
function * travel(before: Session, beat: Session, place: Shot['place']): Generator<Shot> {
	const from = beatOf(beat).restarts ? 0 : before.position + 1;
	const steps = beat.position - from;
	const shown = Math.min(steps, mostOnTheWay);
	const guide = {...beat.guide!, hosts: undefined, paragraphs: beatOf(before).kind === 'question' ? before.guide!.paragraphs : []};
	for (let index = 0; index < shown; index++) {
		yield {session: goTo({...beat, guide}, from + Math.floor(index * steps / shown)), milliseconds: glance * squeeze(shown, glance, longestTravel), place};
	}
}

function * shotsOf(beats: readonly Session[]): Generator<Shot> {
	for (const [index, session] of beats.entries()) {
		const place = {beat: index + 1};
		const before = beats[index - 1];
		if (before && !['compare', 'recap'].includes(session.view)) {
			yield * travel(before, session, place);
		}

		const caption = say(session.timeline, session.guide!.paragraphs.join(' ').replaceAll('`', ''));
		yield {
			session, milliseconds: timeToRead(session), place, marker: `${index + 1}. ${shorten(caption, 60)}`,
		};
	}
}

/** A lesson beat by beat, with each caption held long enough to read. */
export const lessonScript = (title: string, beats: readonly Session[]): Script => ({title, shots: () => shotsOf(beats)});
