import {clamp, type KeyAction, type Direction} from './binding.js';
import {select} from './selection.js';
import {
	openView,
	withError,
	viewNames,
	type Session,
	type Update,
	type ViewName,
} from './session.js';

const viewsOfHosts = new Set<ViewName>(['hosts', 'timeline', 'capacity']);

/** Whether up and down scroll text. Where hosts stand one above the other, they select. */
export const arrowsScroll = ({overlay, view}: Session): boolean =>
	overlay !== undefined || !viewsOfHosts.has(view);

export const scrollBy =
	(rows: (height: number) => number): KeyAction =>
	(session, viewport) => {
		const {top, lastTop, height} = viewport.scrolling();
		return {...session, scroll: clamp(top + rows(height), 0, lastTop)};
	};

export const scrollPage = (direction: 1 | -1): KeyAction =>
	scrollBy(height => direction * Math.max(1, height - 1));

export const arrow =
	(direction: Direction): KeyAction =>
	(session, viewport) => {
		const isVertical = direction === 'up' || direction === 'down';
		if (isVertical && arrowsScroll(session)) {
			return scrollBy(() => (direction === 'up' ? -1 : 1))(session, viewport);
		}

		return select(
			{...session, scroll: undefined},
			session.selected && viewport.neighbour(session.selected, direction),
		);
	};

const zoomLimits = {
	zoom: ['The grid shows the whole fleet.', 'The grid is at its largest.'],
	timeZoom: ['The timeline is at its widest.', 'The timeline is at its closest.'],
} as const;

/** Zooms the timeline where that is on show, and otherwise the grid. */
export const zoom =
	(by: 1 | -1): KeyAction =>
	(session, viewport) => {
		const field = session.view === 'timeline' && !session.overlay ? 'timeZoom' : 'zoom';
		const most = viewport.mostZoom();
		const current = Math.min(session[field], most);
		const level = clamp(current + by, 0, most);
		return level === current
			? withError(session, zoomLimits[field][by === 1 ? 1 : 0])
			: {...session, [field]: level};
	};

export const cycleView =
	(by: 1 | -1): Update =>
	session => {
		const place = (viewNames as readonly ViewName[]).indexOf(session.view);
		return openView(session, viewNames.at((place + by) % viewNames.length)!);
	};

export const toggleGrouping: Update = session => ({
	...session,
	grouping: session.grouping === 'batch' ? 'group' : 'batch',
});
export const toggleFolding: Update = session => ({
	...session,
	isFolded: !session.isFolded,
	scroll: undefined,
});
export const toggleTheme: Update = session => ({
	...session,
	isThemeSwapped: !session.isThemeSwapped,
});
