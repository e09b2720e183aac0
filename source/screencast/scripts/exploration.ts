import {dialogOf} from '../../session/overlay.js';
import type {Session} from '../../session/session.js';
import {finishWork} from '../../ui/render-frame.js';
import {advance, type LoggedEvent} from '../../ui/store.js';
import type {Storyboard} from '../storyboard.js';
import {firstTurn, shotsOfTurns, type Turn} from './keys.js';

/**
 * In milliseconds. A longer pause is cut to this, or to the time that what is new on screen takes
 * to read.
 */
const longestIdle = 1500;

const isAction = ({event}: LoggedEvent) =>
	['key', 'click', 'wheel', 'paste', 'tick'].includes(event.kind);

function* turnsOf(opening: Session, log: readonly LoggedEvent[]): Generator<Turn> {
	const times = log.filter(entry => isAction(entry)).map(({at}) => at);
	let [session, done] = [opening, 0];
	yield firstTurn(opening);
	for (const entry of log) {
		const before = session;
		session = advance(finishWork(before), entry.event, entry.display);
		done += isAction(entry) ? 1 : 0;
		if (isAction(entry) && !dialogOf(before)?.isOffRecord && !dialogOf(session)?.isOffRecord) {
			const pause = (times[done] ?? Infinity) - entry.at;
			yield {
				before,
				after: session,
				event: entry.event,
				hold: needed => Math.min(pause, Math.max(longestIdle, needed)),
			};
		}
	}
}

/** Replays a live session at its own pace, with long pauses cut short. */
export const explorationScript = (
	title: string,
	opening: Session,
	log: readonly LoggedEvent[],
): Storyboard => ({title, shots: () => shotsOfTurns(turnsOf(opening, log))});
