import type {Point, Target} from '../session/binding.js';
import {dialogOf} from '../session/overlay.js';
import {captionLines} from './chrome/caption.js';
import {footerLine} from './chrome/footer.js';
import {progressParts, settingParts, tabsRow, titleLine} from './chrome/header.js';
import {statusLines} from './chrome/status.js';
import {dialogBox, faded} from './dialog.js';
import {smallest, type Display} from './display.js';
import {layOutScreen, type Box, type PlacedPane} from './layout.js';
import {inside, scrollingOf, type Scene} from './pane.js';
import {panelLines} from './panel.js';
import {hostsPane} from './panes/hosts.js';
import {bold, joinWhatFits, muted, space, spanAt, type Line} from './text/line.js';
import {centred} from './text/wrap.js';

/** A rectangle of the screen. Ink draws these, and a click is looked up in them. */
export type Region = Box & {
	readonly lines: readonly Line[];
	/** What a click means where the text under it has no target. The point is within the region. */
	readonly targetAt?: (point: Point) => Target | undefined;
};

/** `notes` go into the grid's upper edge, as many as fit. */
function paneRegion(scene: Scene, placed: PlacedPane, notes: readonly Line[]): Region {
	const room = inside(placed);
	const content = placed.pane(scene, room);
	const scroll = placed.scrolls && scene.session.scroll;
	const noteRoom = room.width - `${content.title} ${content.subtitle ?? ''}`.trim().length - 6;
	const note = placed.pane === hostsPane ? joinWhatFits(notes, noteRoom) : content.note;
	return {
		...placed,
		lines: panelLines({...content, note}, placed, scroll),
		targetAt({column, row}) {
			const {top} = scrollingOf(content, room, scroll);
			const isInside = row >= 1 && row <= room.height;
			const host = isInside
				? content.hostAt?.({column: column - 1, row: top + row - 1})
				: undefined;
			return host && {kind: 'host', name: host.name};
		},
	};
}

function tooSmall({columns, rows}: Display): Region {
	const paragraphs = [
		[bold('The terminal is too small.')],
		[muted(`It is ${columns}x${rows}; rollscope needs ${smallest.width}x${smallest.height}.`)],
		[muted('Make it larger, or press q to quit.')],
	];
	const size = {width: columns, height: rows};
	return {x: 0, y: 0, ...size, lines: centred(paragraphs, size)};
}

/** A region behind a dialog. A click on it is Esc. */
const behindDialog = (region: Region): Region => ({
	...region,
	lines: region.lines.map(line => faded(line)),
	targetAt: () => ({kind: 'key', key: 'Esc'}),
});

/** All that is on screen. Later regions cover earlier ones. */
export function regionsOf(scene: Scene, display: Display): Region[] {
	const {columns: width, rows, layout} = display;
	const isCompact = layout === 'compact';
	if (!isCompact && (width < smallest.width || rows < smallest.height)) {
		return [tooSmall(display)];
	}

	const {hasTabs, hasFooter, body, panes, status, caption} = layOutScreen(scene, display);
	const tabs = hasTabs ? tabsRow(scene, width - 2) : undefined;
	const header = [titleLine(scene, width - 2), tabs?.line ?? []].map(line => [space(1), ...line]);
	const settings = tabs?.hasSettings ? [] : settingParts(scene);
	const shown = panes.map(pane =>
		paneRegion(scene, pane, isCompact ? progressParts(scene) : settings),
	);
	const dialog = isCompact ? undefined : dialogOf(scene.session);
	const box = dialog && dialogBox(scene, dialog, body);
	return [
		{x: 0, y: 0, width, height: body.y, lines: header},
		...(box
			? [
					...shown.map(region => behindDialog(region)),
					{
						...box,
						x: Math.floor((width - box.width) / 2),
						y: body.y + Math.floor((body.height - box.height) / 2),
					},
				]
			: shown),
		{...status, lines: statusLines(scene, width)},
		{...caption, lines: caption.height > 0 ? captionLines(scene, caption) : []},
		{
			x: 0,
			y: rows - 1,
			width,
			height: Number(hasFooter),
			lines: [footerLine(scene, width, layout === 'present')],
		},
	].filter(({height}) => height > 0);
}

export const contains = ({x, y, width, height}: Box, {column, row}: Point): boolean =>
	column >= x && column < x + width && row >= y && row < y + height;

/** What a click at a point of the screen means. */
export function targetIn(regions: readonly Region[], point: Point): Target | undefined {
	const region = regions.findLast(each => contains(each, point));
	if (!region) {
		return undefined;
	}

	const [column, row] = [point.column - region.x, point.row - region.y];
	return spanAt(region.lines[row] ?? [], column)?.target ?? region.targetAt?.({column, row});
}
