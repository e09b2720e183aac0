import type {Hint, Key} from '../../session/binding.js';
import {activeBindings} from '../../session/keys.js';
import type {Session} from '../../session/session.js';
import type {Scene} from '../pane.js';
import {bold, fit, join, restyle, space, spread, widthOf, type Line} from '../text/line.js';
import {messageLine} from './caption.js';

/** The hints of the keys that apply. None is given for a key that an earlier binding has taken. */
export function hintsOf(session: Session): Hint[] {
	const taken = new Set<string>();
	return activeBindings(session).flatMap(({actions, hint}) => {
		const keys = Object.keys(actions);
		const offered = typeof hint === 'function' ? hint(session) : hint;
		const isShadowed = taken.has(offered && keys.includes(offered.keys) ? offered.keys : keys[0]!);
		for (const key of keys) {
			taken.add(key);
		}

		return isShadowed ? [] : (offered ?? []);
	});
}

const keysByLabel: Readonly<Record<string, Key>> = {
	space: 'Space',
	'←': 'Left',
	'↑': 'Up',
	'↓': 'Down',
	'→': 'Right',
};

/** A hint whose keys can each be clicked. A click on its text is the first of them. */
export function hintLine({keys, text}: Pick<Hint, 'keys' | 'text'>): Line {
	const labels = keys === '/' ? [keys] : keys.match(/[←↑↓→/]|[^←↑↓→/]+/g)!;
	const keyOf = (label: string) => ({kind: 'key', key: keysByLabel[label] ?? label}) as const;
	return [
		...labels.map(label => ({
			...bold(label, 'accent'),
			target: keyOf(label === '/' ? labels[0]! : label),
		})),
		{text: ` ${text}`, target: keyOf(labels[0]!)},
	];
}

const draw = (hints: readonly Hint[]): Line =>
	join(
		hints.map(hint => hintLine(hint)),
		space(2),
	);

/** Help and quit keep to the right, where they are always found. */
export const isFixed = ({keys}: Hint) => keys === '?' || keys === 'q';

/** As many hints as fit, chosen by rank and shown in the order of the key table. */
function hintsLine(session: Session, width: number, isBrief: boolean): Line {
	const hints = hintsOf(session).filter(({rank}) => !isBrief || rank === 0);
	const kept = hints.filter(hint => isFixed(hint));
	let room = width - widthOf(draw(kept));
	for (const hint of hints.filter(hint => !isFixed(hint)).sort((a, b) => a.rank - b.rank)) {
		const needed = `  ${hint.keys} ${hint.text}`.length;
		if (needed <= room) {
			kept.push(hint);
			room -= needed;
		}
	}

	const shown = hints.filter(hint => kept.includes(hint));
	return spread(
		draw(shown.filter(hint => !isFixed(hint))),
		draw(shown.filter(hint => isFixed(hint))),
		width,
	);
}

/** The key hints. If `isBrief`, only the most needed. */
export function footerLine(scene: Scene, width: number, isBrief = false): Line {
	// A page covers the caption, where messages otherwise go.
	const message = scene.session.overlay?.kind === 'page' ? messageLine(scene) : undefined;
	const line = fit([space(1), ...(message ?? hintsLine(scene.session, width - 2, isBrief))], width);
	// Narration has a band of this colour just above.
	return scene.session.guide ? line : restyle(line, {fill: 'surface'});
}
