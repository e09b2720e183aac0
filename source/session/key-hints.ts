import {offersHint} from './apply-hint.js';
import type {Hint} from './binding.js';
import {momentOf, type Session} from './session.js';
import {arrowsScroll} from './view-keys.js';

/** What the user is about, which decides the keys that the footer offers. */
type Situation = 'stepping' | 'changed' | 'playing' | 'ended' | 'reading' | 'sweeping';

function situationOf(session: Session): Situation {
	if (session.overlay) {
		return 'reading';
	}

	if (session.view === 'sweep') {
		return 'sweeping';
	}

	if (momentOf(session).isEnd) {
		return 'ended';
	}

	if (session.isPlaying) {
		return 'playing';
	}

	return session.undo.length > 0 ? 'changed' : 'stepping';
}

type Offer = (session: Session) => Hint | undefined;

/** A hint with its rank in each situation that it is offered in. */
const hint =
	(keys: string, text: string, ranks: Partial<Record<Situation, number>>): Offer =>
	session => {
		const rank = ranks[situationOf(session)];
		return rank === undefined ? undefined : {keys, text, rank};
	};

const midRun = (rank: number) => ({stepping: rank, changed: rank, playing: rank});
const onRun = (rank: number) => ({...midRun(rank), ended: rank});
const only =
	(test: (session: Session) => boolean, offer: Offer): Offer =>
	session =>
		test(session) ? offer(session) : undefined;
const either =
	(...offers: Offer[]): Offer =>
	session =>
		offers.map(offer => offer(session)).find(Boolean);

function hasTrouble(session: Session): boolean {
	const {failed, unreachable, stranded} = momentOf(session).counts;
	return failed + unreachable + stranded > 0;
}

const isOnStory = ({overlay}: Session) => overlay?.kind === 'page' && overlay.name === 'host';
const isOnDelegate = (session: Session) =>
	session.selected !== undefined && !momentOf(session).isInFleet(session.selected);
const isOnDownHost = (session: Session) =>
	session.selected !== undefined && momentOf(session).isDown(session.selected);
const hasStopped = ({timeline}: Session) => timeline.ending?.stop !== undefined;
const isLarge = ({timeline}: Session) => timeline.fleet.length > 100;

/** What the footer says of the key table's rows. */
export const hints = {
	task: either(hint('n/p', 'task', midRun(0)), hint('p', 'back', {ended: 0})),
	batch: hint('b/B', 'batch', {stepping: 4, changed: 6}),
	startOrEnd: either(
		hint('G', 'end', {stepping: 6, changed: 1, playing: 6}),
		hint('g', 'start', {ended: 4}),
	),
	play: either(
		hint('space', 'play', {stepping: 5, changed: 7}),
		hint('space', 'pause', {playing: 0}),
	),
	speed: hint('+/-', 'speed', {playing: 1}),
	fail: only(session => !isOnDelegate(session), hint('f', 'fail', midRun(1))),
	unreachable: either(
		only(isOnDownHost, hint('u', 'bring it up', midRun(2))),
		hint('u', 'unreachable', midRun(2)),
	),
	meta: hint('m', 'meta', midRun(3)),
	clearErrors: only(hasTrouble, hint('c', 'clear errors', midRun(8))),
	inject: hint('i', 'inject', midRun(10)),
	undo: only(({undo}) => undo.length > 0, hint('z', 'undo', onRun(2))),
	story: hint('Enter', 'why', {...midRun(7), ended: 1}),
	why: only(hasStopped, hint('y', 'why it stopped', {ended: 5})),
	applyHint: only(offersHint, hint('A', 'apply the hint', {ended: 0})),
	whatIf: hint('w', 'what if', {...midRun(9), ended: 3}),
	sweep: hint('x', 'try every fault', {...midRun(14), ended: 7}),
	arrows: either(
		only(arrowsScroll, hint('↑↓', 'scroll', {...onRun(1), reading: 0})),
		hint('←↑↓→', 'select', {...midRun(11), ended: 6}),
	),
	find: only(isLarge, hint('/', 'find', onRun(13))),
	trouble: only(
		hasTrouble,
		either(
			only(isOnStory, hint('e', 'next in trouble', {reading: 5})),
			hint('e', 'next in trouble', onRun(12)),
		),
	),
	zoom: either(
		only(({view}) => view === 'timeline', hint('>/<', 'zoom', onRun(1))),
		only(isLarge, hint('>/<', 'zoom', onRun(8))),
	),
	back: {keys: 'Esc', text: 'back', rank: 0},
	help: {keys: '?', text: 'help', rank: 0},
	quit: {keys: 'q', text: 'quit', rank: 0},
} satisfies Record<string, Hint | Offer>;
