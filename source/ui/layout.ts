import type {Viewport} from '../session/binding.js';
import {momentOf, openView, type Guide, type Session} from '../session/session.js';
import {legendHeight} from './chrome/legend.js';
import {narrationLine} from './lesson/narration.js';
import {inside, scrollingOf, type Scene, type Size} from './pane.js';
import {wrap} from './text/wrap.js';
import type {Theme} from './theme.js';
import {pages, views, type PaneSlot} from './views.js';

/**
The size and look of the screen. The `compact` layout is only the grid and a caption, for a
narrow column in a document. `captionRows` fixes the room for a lesson's narration.
*/
export type Display = {
	readonly columns: number;
	readonly rows: number;
	readonly theme: Theme;
	readonly layout?: 'full' | 'compact';
	readonly captionRows?: number;
};

export const smallest: Size = {width: 60, height: 20};

const headerHeight = 3;

export function sceneOf(session: Session, {theme}: Display): Scene {
	const other = theme.name === 'dark' ? 'light' : 'dark';
	return {
		session,
		moment: momentOf(session),
		theme: session.isThemeSwapped ? {...theme, name: other} : theme,
	};
}

/** The lines that sentences, or a lesson's narration, get on a screen of this height. */
export function sentenceRows({columns, rows, captionRows}: Display, guide?: Guide): number {
	const usual = (rows >= 50 ? 5 : 4) + (guide ? (rows >= 36 ? 2 : 1) : 0);
	// A long narration takes rows from the panes, up to two fifths of the screen.
	const needed =
		guide?.paragraphs.flatMap(text => wrap(narrationLine(text), columns - 4)).length ?? 0;
	return (guide && captionRows) ?? Math.max(usual, Math.min(needed, Math.floor(rows * 0.4)));
}

/** Gives each part its size, and shares the rest among those that have none. */
function share(sizes: ReadonlyArray<number | undefined>, total: number): number[] {
	let rest = total - sizes.reduce<number>((sum, size) => sum + (size ?? 0), 0);
	let open = sizes.filter(size => size === undefined).length;
	return sizes.map(size => {
		const part = size ?? Math.floor(rest / open--);
		rest -= size === undefined ? part : 0;
		return part;
	});
}

export type PlacedPane = PaneSlot & Size;

/** Where the panes of the open page or view go. */
export function layOutScreen(
	scene: Scene,
	display: Display,
): {body: Size; columns: PlacedPane[][]; sentenceHeight: number} {
	const {columns: width, rows} = display;
	const {overlay, view, guide} = scene.session;
	const sentenceHeight = overlay?.kind === 'page' ? 0 : sentenceRows(display, guide) + 1;
	const body = {
		width,
		height: rows - headerHeight - legendHeight(scene, width) - sentenceHeight - 1,
	};
	const columns = (overlay?.kind === 'page' ? pages[overlay.name] : views[view])(scene, body);
	const widths = share(
		columns.map(column => column.width),
		width,
	);
	return {
		body,
		sentenceHeight,
		columns: columns.map(({slots}, index) => {
			const heights = share(
				slots.map(slot => slot.height),
				body.height,
			);
			return slots.map((slot, place) => ({
				...slot,
				width: widths[index]!,
				height: heights[place]!,
			}));
		}),
	};
}

/** What the keys need to know of the screen. It is worked out only when one asks. */
export function viewportOf(session: Session, display: Display): Viewport {
	const roomy = {
		...display,
		columns: Math.max(display.columns, smallest.width),
		rows: Math.max(display.rows, smallest.height),
	};
	const contentsOf = (shown: Session) => {
		const scene = sceneOf(shown, roomy);
		return layOutScreen(scene, roomy)
			.columns.flat()
			.map(slot => ({slot, content: slot.pane(scene, inside(slot))}));
	};

	const hostContentOf = (shown: Session) =>
		contentsOf(shown).find(({content}) => content.neighbour)?.content;
	// Where no pane shows hosts, they are in the order of the main view's grid.
	const hostContent = () => hostContentOf(session) ?? hostContentOf(openView(session, 'hosts'));
	return {
		neighbour: (host, direction) => hostContent()?.neighbour?.(host, direction),
		mostZoom: () => hostContent()?.mostZoom ?? 0,
		scrolling() {
			const found = contentsOf(session).find(({slot}) => slot.scrolls);
			return found
				? scrollingOf(found.content, inside(found.slot), session.scroll)
				: {top: 0, lastTop: 0, height: 0};
		},
	};
}
