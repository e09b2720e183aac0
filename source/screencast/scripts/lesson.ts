import {say, shorten} from '../../analysis/sentences/words.js';
import type {Session} from '../../session/session.js';
import {goTo} from '../../session/travel.js';
import type {Script, Shot} from '../script.js';
import {glance, squeeze, timeToRead} from './pacing.js';

/** In milliseconds. The way from one beat to the next takes no longer, however many steps it has. */
const longestTravel = 5000;

/** The steps up to a beat. What it says may tell how they end, so the caption before it stays while that is of the same run. */
function * travel(before: Session, beat: Session, place: Shot['place']): Generator<Shot> {
	const isSameRun = before.timeline === beat.timeline;
	const from = isSameRun || before.position <= beat.position ? before.position + 1 : 1;
	const guide = beat.guide && {...beat.guide, hosts: undefined, paragraphs: isSameRun ? before.guide!.paragraphs : []};
	const milliseconds = glance * squeeze(beat.position - from, glance, longestTravel);
	for (let position = from; position < beat.position; position++) {
		yield {session: goTo({...beat, guide}, position), milliseconds, place};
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
