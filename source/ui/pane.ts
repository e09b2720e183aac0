import type {Moment} from '../timeline/moment.js';
import type {Host} from '../project/project.js';
import {clamp, type Direction, type Point} from '../session/binding.js';
import type {Session} from '../session/session.js';
import {muted, type Line} from './text/line.js';
import type {Theme, Tone} from './theme.js';

export type Size = {readonly width: number; readonly height: number};

/** All that a frame is drawn from. */
export type Scene = {readonly session: Session; readonly moment: Moment; readonly theme: Theme};

/** What a panel holds: rows that may scroll, between a head and a foot that stay. */
export type PaneContent = {
	readonly title: string;
	readonly subtitle?: string;
	/** The colour of its border, where that is to draw the eye. */
	readonly tone?: Tone;
	/** It has no padding, and so is two columns wider than its room. */
	readonly isFlush?: boolean;
	/** At the right of the upper edge, and at the left of the lower one. */
	readonly note?: Line;
	readonly footnote?: Line;
	readonly head?: readonly Line[];
	readonly foot?: readonly Line[];
	readonly length: number;
	/** Only the rows in sight are made. */
	readonly rows: (top: number, count: number) => readonly Line[];
	/** The row to keep in sight until the user scrolls. */
	readonly focus?: number;
	/** For a pane of hosts. */
	readonly neighbour?: (host: Host, direction: Direction) => Host | undefined;
	/** The host at a column of one of its rows. */
	readonly hostAt?: (point: Point) => Host | undefined;
	readonly mostZoom?: number;
};

export type Pane = (scene: Scene, room: Size) => PaneContent;

export const rowsOf = (lines: readonly Line[]): Pick<PaneContent, 'length' | 'rows'> => ({
	length: lines.length,
	rows: (top, count) => lines.slice(top, top + count),
});

/** Rows that are drawn one by one, as they come into sight. */
export const lazyRows = (
	length: number,
	draw: (row: number) => Line,
): Pick<PaneContent, 'length' | 'rows'> => ({
	length,
	rows: (top, count) => Array.from({length: count}, (_, row) => draw(top + row)),
});

/** The room inside a panel's border and padding. */
export const inside = ({width, height}: Size): Size => ({width: width - 4, height: height - 2});

export function scrollingOf(
	{head = [], foot = [], length, focus = 0}: PaneContent,
	room: Size,
	scroll?: number,
): {top: number; lastTop: number; height: number} {
	const height = Math.max(0, room.height - head.length - foot.length);
	const lastTop = Math.max(0, length - height);
	return {top: clamp(scroll ?? focus - Math.floor((height - 1) / 2), 0, lastTop), lastTop, height};
}

/** The lines that fill `room`, and a note of how many rows lie above and below them. */
export function visibleLines(
	content: PaneContent,
	room: Size,
	scroll?: number,
): {lines: Line[]; more: Line} {
	const {top, lastTop, height} = scrollingOf(content, room, scroll);
	const rows = content.rows(top, Math.min(height, content.length - top));
	return {
		lines: [
			...(content.head ?? []),
			...Array.from({length: height}, (_, index) => rows[index] ?? []),
			...(content.foot ?? []),
		],
		more: [
			muted(
				[top > 0 && `↑ ${top}`, top < lastTop && `↓ ${lastTop - top}`].filter(Boolean).join('  '),
			),
		],
	};
}
