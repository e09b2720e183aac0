import {cached} from '../base/cached.js';
import type {Lesson} from '../session/lesson/lesson.js';
import {narrationOf, type Narration} from '../session/lesson/narration.js';
import type {Session} from '../session/session.js';
import {captionWidth} from './chrome/caption.js';
import {statusLines} from './chrome/status.js';
import type {Display} from './display.js';
import {narrationLine} from './lesson/narration.js';
import type {Scene, Size} from './pane.js';
import {hostsPane} from './panes/hosts.js';
import {presentedView} from './present.js';
import {wrap} from './text/wrap.js';
import {pages, views, type Column, type PaneSlot} from './views.js';

export type Box = Size & {readonly x: number; readonly y: number};
export type PlacedPane = PaneSlot & Box;

/** From top to bottom: the header, the body, the status, the caption and the footer. */
export type ScreenLayout = {
	readonly hasTabs: boolean;
	readonly hasFooter: boolean;
	readonly body: Box;
	readonly panes: readonly PlacedPane[];
	readonly status: Box;
	readonly caption: Box;
};

/** The rows that some paragraphs of narration take on a screen this wide. */
export const narrationRows = (paragraphs: readonly Narration[], columns: number): number =>
	paragraphs.flatMap(text => wrap(narrationLine(text), captionWidth(columns))).length;

const longestCaptions = new WeakMap<Lesson['stops'], Map<number, number>>();

const longestCaption = (lesson: Lesson, columns: number) =>
	cached(
		cached(longestCaptions, lesson.stops, () => new Map<number, number>()),
		columns,
		() =>
			Math.max(
				0,
				...lesson.stops.map((_, index) =>
					narrationRows(narrationOf({...lesson, showsNotes: false}, index), columns),
				),
			),
	);

/** A lesson gets the rows of its longest caption throughout, so that the grid holds still. */
function captionRowsOf({guide, lesson}: Session, {columns, rows, captionRows}: Display): number {
	if (guide && captionRows !== undefined) {
		return captionRows;
	}

	// A larger screen has rows to spare, for the marking of an answer and as a margin.
	const spare = rows >= 34 ? 2 : Number(rows >= 28);
	const needed = Math.max(
		narrationRows(guide?.paragraphs ?? [], columns),
		lesson?.stops.length ? longestCaption(lesson, columns) + spare : 0,
	);
	return Math.max(rows >= 50 ? 5 : 4, Math.min(needed, Math.floor(rows * 0.4)));
}

/** Gives each part its start and its size, and shares the rest among those that have no size. */
function share(sizes: ReadonlyArray<number | undefined>, total: number) {
	let rest = total - sizes.reduce<number>((sum, size) => sum + (size ?? 0), 0);
	let open = sizes.filter(size => size === undefined).length;
	let end = 0;
	return sizes.map(wanted => {
		const size = wanted ?? Math.floor(rest / open--);
		rest -= wanted === undefined ? size : 0;
		end += size;
		return {start: end - size, size};
	});
}

function placePanes(columns: readonly Column[], body: Box): PlacedPane[] {
	return share(
		columns.map(({width}) => width),
		body.width,
	).flatMap(({start: x, size: width}, index) => {
		const {slots} = columns[index]!;
		return share(
			slots.map(({height}) => height),
			body.height,
		).map(({start, size}, row) => ({
			...slots[row]!,
			x,
			y: body.y + start,
			width,
			height: size,
		}));
	});
}

function columnsOf(scene: Scene, {layout}: Display, body: Size): readonly Column[] {
	const {overlay, view} = scene.session;
	if (layout === 'compact') {
		return [{slots: [{pane: hostsPane}]}];
	}

	if (overlay?.kind === 'page') {
		return pages[overlay.name](scene, body);
	}

	return (layout === 'present' ? presentedView : views[view])(scene, body);
}

export function layOutScreen(scene: Scene, display: Display): ScreenLayout {
	const {columns: width, rows, layout = 'full', hasControls = true} = display;
	const {session} = scene;
	const hasTabs = layout === 'full' && hasControls;
	const hasFooter = layout !== 'compact' && hasControls;
	const isPage = session.overlay?.kind === 'page' && layout !== 'compact';
	const [, body, status, caption] = share(
		[
			Number(layout !== 'compact') + Number(hasTabs),
			undefined,
			statusLines(scene, width).length,
			isPage ? 0 : captionRowsOf(session, display) + 1,
			Number(hasFooter),
		],
		rows,
	).map(({start, size}): Box => ({x: 0, y: start, width, height: size}));
	const panes = placePanes(columnsOf(scene, display, body!), body!);
	return {hasTabs, hasFooter, panes, body: body!, status: status!, caption: caption!};
}
