import type {Key} from '../../session/binding.js';
import {dialogOf} from '../../session/overlay.js';
import type {Event} from '../../session/reduce.js';
import {momentOf, type Session} from '../../session/session.js';
import type {Display} from '../../ui/display.js';
import {finishWork} from '../../ui/render-frame.js';
import {advance} from '../../ui/store.js';
import {keyRows, type Storyboard, type Shot} from '../storyboard.js';
import {readingTime, timeToRead} from './pacing.js';
import {batchCaption} from './run.js';

/** A key, and the milliseconds until the next one, where those are given. */
export type Press = {readonly key: Key; readonly wait?: number};

export type Keys = {readonly openingWait?: number; readonly presses: readonly Press[]};

/**
 * The session before and after one event. `hold` takes the milliseconds that a viewer needs to
 * follow it, and gives how long it stays on screen.
 */
export type Turn = {
	readonly before: Session;
	readonly after: Session;
	readonly event?: Event;
	hold(needed: number): number;
};

const mostKeys = 6;

/** In milliseconds. */
const keyTime = 900;
const typingTime = 120;
const pageTime = 5000;

/** The opening frame. It stays long enough to read only if it has a lesson's caption. */
export const firstTurn = (session: Session, wait?: number): Turn => ({
	before: session,
	after: session,
	hold: needed => wait ?? (session.guide ? needed : keyTime * 2),
});

/**
 * Whether a key typed text into a prompt. Such keys are not listed, as the text may be a secret.
 */
function isTyping({before, after}: Turn): boolean {
	const [was, is] = [dialogOf(before), dialogOf(after)];
	return was !== undefined && was.title === is?.title && was.text !== is.text;
}

function timeNeeded(turn: Turn): number {
	const {before, after, event} = turn;
	if (isTyping(turn)) {
		return typingTime;
	}

	const hasMoved =
		!event ||
		after.position !== before.position ||
		after.showsRecap !== before.showsRecap ||
		after.guide?.note !== before.guide?.note;
	const hasOpened =
		after.view !== before.view ||
		(after.overlay?.kind === 'page' && after.overlay !== before.overlay);
	const hasAsked = dialogOf(after) && dialogOf(after)!.title !== dialogOf(before)?.title;
	return Math.max(
		keyTime,
		hasMoved ? timeToRead(after) : 0,
		hasOpened ? pageTime : 0,
		hasAsked ? keyTime * 2 : 0,
		after.message ? readingTime(after.message.text) : 0,
	);
}

function withKey(keys: NonNullable<Shot['keys']>, key: Key): NonNullable<Shot['keys']> {
	const last = keys.at(-1);
	return last?.key === key
		? keys.with(-1, {key, times: last.times + 1})
		: [...keys.slice(1 - mostKeys), {key, times: 1}];
}

/** Shows each turn with the keys so far, and marks where a beat or a batch is entered. */
export function* shotsOfTurns(turns: Iterable<Turn>): Generator<Shot> {
	let keys: NonNullable<Shot['keys']> = [];
	let chapter: string | undefined;
	for (const turn of turns) {
		const {after: session, event} = turn;
		const {batch} = momentOf(session);
		const previous = chapter;
		chapter = session.guide?.note
			? `Beat ${session.lesson!.index + 1}/${session.lesson!.stops.length}`
			: batch && batchCaption(batch);
		keys = event?.kind === 'key' && !isTyping(turn) ? withKey(keys, event.key) : keys;
		yield {
			session,
			keys,
			milliseconds: turn.hold(timeNeeded(turn)),
			place: {step: session.position},
			marker: chapter === previous ? undefined : chapter,
		};
	}
}

function* turnsOf(
	opening: Session,
	{openingWait, presses}: Keys,
	display: Display,
): Generator<Turn> {
	let session = opening;
	yield firstTurn(opening, openingWait);
	for (const {key, wait} of presses) {
		let event: Event = {kind: 'key', key};
		let left = wait ?? Infinity;
		do {
			const before = session;
			session = advance(finishWork(before), event, {...display, rows: display.rows - keyRows});
			const time = session.isPlaying ? Math.min(left, 1000 / session.speed) : left;
			yield {
				before,
				after: session,
				event,
				hold: needed => (time === Infinity ? needed : time),
			};
			left = session.isPlaying ? left - time : 0;
			event = {kind: 'tick'};
		} while (left > 0);
	}
}

/**
 * Keys pressed at a viewer's pace. One that starts the run playing is followed by the next when its
 * wait is over, or else at the end of the run.
 */
export const keysScript = (
	title: string,
	opening: Session,
	keys: Keys,
	display: Display,
): Storyboard => ({title, shots: () => shotsOfTurns(turnsOf(opening, keys, display))});
