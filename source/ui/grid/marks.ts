import type {Host} from '../../project/project.js';
import type {HostPick} from '../../session/session.js';
import {hasEndedEarly, releaseOf, type Release} from '../../timeline/deployed-release.js';
import type {Moment} from '../../timeline/moment.js';
import {placeIn} from '../../timeline/step-counts.js';
import {glyphs} from '../glyphs.js';
import {isInTrouble} from './cells.js';

/** Something that a host's state does not tell. `words` go from the fullest to the shortest. */
export type Mark = {
	readonly glyph?: string;
	readonly words: readonly string[];
	/** It is drawn in reverse, to be seen first. */
	readonly isUrgent?: true;
	/** On a small tile its glyph is enough, since the caption's edge names it too. */
	readonly isMinor?: boolean;
};

export const marks = {
	restarting: {glyph: glyphs.restarting, words: ['restarting', 'restart'], isUrgent: true},
	armed: {glyph: glyphs.armed, words: ['fault armed', 'armed'], isUrgent: true},
	down: {words: ['down'], isUrgent: true},
	rolledBack: {glyph: glyphs.rolledBack, words: ['rolled back', 'reverted'], isUrgent: true},
	handlerLost: {
		glyph: glyphs.handlerLost,
		words: ['handler never ran', 'handler lost', 'lost'],
		isUrgent: true,
	},
	endedEarly: {glyph: glyphs.endedEarly, words: ['ended early', 'ended'], isUrgent: true},
	handlerWaiting: {glyph: glyphs.handlerWaiting, words: ['handler waiting', 'handler']},
	rescued: {words: ['rescued']},
	guardOff: {glyph: glyphs.guardOff, words: ['alerts or another guard off']},
	marked: {glyph: glyphs.marked, words: ['marked'], isMinor: true},
} as const satisfies Record<string, Mark>;

export const pickMark = (pick: HostPick): Mark => ({
	glyph: pick === 'missed' ? undefined : glyphs.marked,
	words: [pick],
	isUrgent: true,
});

export const releaseWords: Readonly<Record<Release, readonly string[]>> = {
	old: ['old release', 'old'],
	partial: ['partly updated', 'partly new', 'partial'],
	new: ['new release', 'new'],
	unchanged: ['no change', 'same'],
	'rolled-back': ['old release', 'old'],
};

/** The marks that the run has left on a host, the most important first. */
export function marksOf(moment: Moment, host: Host): Mark[] {
	const {release, waitingHandlers, hasLostHandler, wasRescued} = releaseOf(moment, host);
	const guard = moment.guardsOff().find(({hosts}) => placeIn(hosts, host) >= 0);
	const isRolledBack = release === 'rolled-back';
	// During the rollout a guard is meant to be off. Before and after it that is news, though not
	// as great as a host's own trouble.
	const isRollingOut = !moment.isEnd && moment.batch?.play.index === moment.rollout?.index;
	return [
		moment.isDown(host) && moment.stateOf(host) !== 'unreachable' && marks.down,
		isRolledBack && marks.rolledBack,
		hasLostHandler && marks.handlerLost,
		hasEndedEarly(moment, host) && marks.endedEarly,
		waitingHandlers.length > 0 && marks.handlerWaiting,
		wasRescued && !isRolledBack && marks.rescued,
		guard !== undefined && {
			...marks.guardOff,
			words: [`${guard.name} off`],
			isMinor: isRollingOut || isInTrouble({state: moment.stateOf(host)}),
		},
	].filter(mark => mark !== false);
}
