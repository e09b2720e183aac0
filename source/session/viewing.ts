import {clamp, type Action, type Direction} from './binding.js';
import {select} from './selection.js';
import {
	openView, refuse, viewNames, type Session, type ViewName,
} from './session.js';

/** Views that show hosts one above the other. In the rest, up and down scroll. */
const viewsOfHosts = new Set<ViewName>(['hosts', 'timeline', 'capacity']);

const scrollBy = (rows: (height: number) => number): Action => (session, viewport) => {
	const {top, lastTop, height} = viewport.scrolling();
	return {...session, scroll: clamp(top + rows(height), 0, lastTop)};
};

export const scrollPage = (direction: 1 | -1): Action => scrollBy(height => direction * Math.max(1, height - 1));

export const arrow = (direction: Direction): Action => (session, viewport) => {
	const isVertical = direction === 'up' || direction === 'down';
	if (isVertical && (session.overlay !== undefined || !viewsOfHosts.has(session.view))) {
		return scrollBy(() => direction === 'up' ? -1 : 1)(session, viewport);
	}

	return select({...session, scroll: undefined}, session.selected && viewport.neighbour(session.selected, direction));
};

export const zoom = (by: 1 | -1): Action => (session, viewport) => {
	const most = viewport.mostZoom();
	const current = Math.min(session.zoom, most);
	const level = clamp(current + by, 0, most);
	return level === current ? refuse(session, by === 1 ? 'The grid is at its largest.' : 'The grid shows the whole fleet.') : {...session, zoom: level};
};

export const cycleView = (by: 1 | -1): Action => session => openView(session, viewNames.at(((viewNames as readonly ViewName[]).indexOf(session.view) + by) % viewNames.length)!);

export const toggleGrouping = (session: Session): Session => ({...session, grouping: session.grouping === 'batch' ? 'group' : 'batch'});
