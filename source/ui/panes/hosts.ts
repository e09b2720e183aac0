import {formatNumber} from '../../explain/words.js';
import {cellRow, glyphCell, nameCell, type HostLook} from '../grid/cells.js';
import {fitGrid, type Grid} from '../grid/fitting.js';
import {arrangementOf, indexOfHost, type TileGroup} from '../grid/arrangement.js';
import type {TileRun} from '../grid/layout.js';
import {looksIn, runningGroup} from '../grid/looks.js';
import {neighbourIn, rowOf} from '../grid/navigation.js';
import {othersRow} from '../grid/other-hosts.js';
import type {TileShape} from '../grid/plans.js';
import {nameLineOf, tile} from '../grid/tiles.js';
import {largest} from '../largest.js';
import {rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {bold, fit, muted, space, widthOf, type Line} from '../text/line.js';
import {centred} from '../text/wrap.js';

function cellLines(
	{theme}: Scene,
	{layout: {cell}, nameWidth}: Grid,
	looks: readonly HostLook[],
): Line[] {
	if (cell.kind === 'tile') {
		const tiles = looks.map(look => tile(look, cell, theme));
		return Array.from({length: cell.height}, (_, line) => tiles.flatMap(lines => lines[line]!));
	}

	return [
		cell.kind === 'name'
			? cellRow(looks, cell, look => nameCell(look, nameWidth + 2), nameWidth + 2)
			: cellRow(looks, cell, glyphCell, 1),
	];
}

function labelOf(scene: Scene, grid: Grid, run: TileRun, {label, shortLabel}: TileGroup): Line {
	const text = grid.hasFullLabels ? label : shortLabel;
	return runningGroup(scene) === run.group ? [bold(`► ${text}`, 'accent')] : [muted(`  ${text}`)];
}

const rightEdgeOf = ({x, start, end}: TileRun, cell: TileShape) => x + (end - start) * cell.width;

function noteOf({layout: {cell}, start, end}: Grid): string {
	if (cell.kind === 'glyph') {
		return cell.hosts > 1 ? `worst of ${formatNumber(cell.hosts)} in each cell` : '';
	}

	return start + end === '' ? '' : `${start}*${end}`;
}

/** The lines that the grid takes of those offered. Tiles stretch to fill them all. */
export function gridHeight({session, moment}: Scene, {width, height}: Size): number | undefined {
	const foot = Math.sign(moment.timeline.others.length);
	const {layout} = fitGrid(
		arrangementOf(moment, session.grouping),
		width,
		height - foot,
		session.zoom,
	);
	return layout.cell.kind === 'tile' ? undefined : Math.min(height, layout.height + foot * 3);
}

/** The grid. With `pointedAt`, it is the fleet alone, with those hosts highlighted. */
export function hostsPane(scene: Scene, room: Size, pointedAt?: ReadonlySet<string>): PaneContent {
	const {session, moment} = scene;
	const others = pointedAt ? [] : moment.timeline.others;
	const arrangement = arrangementOf(moment, session.grouping);
	if (arrangement.order.length + others.length === 0) {
		return {title: 'Hosts', ...rowsOf(centred([[muted('No play matches a host.')]], room))};
	}

	const foot = others.length > 0 ? [othersRow(scene, room.width)] : [];
	const height = room.height - foot.length;
	const grid = fitGrid(arrangement, room.width, height, session.zoom);
	const {layout} = grid;
	const {cell, rows, labelWidth} = layout;
	const lookOf = looksIn(scene, arrangement, grid, pointedAt ?? session.guide?.hosts);
	const margin = Math.max(0, Math.floor((height - layout.height) / 2));
	const indent =
		cell.kind === 'tile'
			? Math.floor((room.width - largest(rows, ({runs}) => rightEdgeOf(runs.at(-1)!, cell))) / 2)
			: 0;
	const labelLine = nameLineOf(cell);

	const drawRun = (run: TileRun, isFirstInSight: boolean): Line[] => {
		const starts = Array.from(
			{length: Math.ceil((run.end - run.start) / cell.hosts)},
			(_, column) => run.start + column * cell.hosts,
		);
		const label =
			run.opens || isFirstInSight ? labelOf(scene, grid, run, arrangement.groups[run.group]!) : [];
		return cellLines(
			scene,
			grid,
			starts.map(start => lookOf(start, Math.min(run.end, start + cell.hosts))),
		).map((cells, line) => [...fit(line === labelLine ? label : [], labelWidth), ...cells]);
	};

	const drawRow = (runs: readonly TileRun[], isFirstInSight: boolean): Line[] => {
		const drawn = runs.map(run => drawRun(run, isFirstInSight));
		const gapBefore = (column: number, line: number) =>
			column === 0
				? indent
				: runs[column]!.x - runs[column - 1]!.x - widthOf(drawn[column - 1]![line]!);
		return Array.from({length: cell.height}, (_, line) =>
			drawn.flatMap((lines, column) => [space(gapBefore(column, line)), ...lines[line]!]),
		);
	};

	return {
		title: session.grouping === 'batch' ? 'Hosts' : 'Hosts by group',
		note: [muted(noteOf(grid))],
		foot,
		focus: rows[rowOf(layout, indexOfHost(arrangement, session.selected))]?.y,
		length: layout.height + margin,
		mostZoom: layout.mostZoom,
		neighbour: (host, direction) => neighbourIn({arrangement, layout, others}, host, direction),
		rows(top, count) {
			const inSight = rows.filter(
				({y}) => y + margin + cell.height > top && y + margin < top + count,
			);
			const lines = new Map(
				inSight.flatMap(({y, runs}, row) =>
					drawRow(runs, row === 0).map((line, index) => [y + margin + index - top, line] as const),
				),
			);
			return Array.from({length: count}, (_, index) => lines.get(index) ?? []);
		},
	};
}
