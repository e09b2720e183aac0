import type {Size} from '../pane.js';
import {
	breaksGroups,
	groupGap,
	sum,
	zoomLevels,
	type TileShape,
	type Fleet,
	type GridPlan,
} from './grid-plans.js';

/**
The hosts from `start` to `end` in the grid's order, side by side from column `x`. If a group
starts among them, `opens` is set and `group` is that one. Otherwise it is the one they are in.
*/
export type TileRun = {
	readonly group: number;
	readonly start: number;
	readonly end: number;
	readonly x: number;
	readonly opens: boolean;
};

export type GridLayout = {
	readonly cell: TileShape;
	readonly labelWidth: number;
	/** Each row of cells, and the line that it starts on. */
	readonly rows: ReadonlyArray<{readonly y: number; readonly runs: readonly TileRun[]}>;
	readonly height: number;
	/** There are too many groups for each to start a row. */
	readonly flows: boolean;
	readonly breaksGroups: boolean;
};

function runsOf(
	{cell, perRow, flows}: GridPlan,
	sizes: readonly number[],
): Array<Omit<TileRun, 'x'>> {
	const runs = [];
	const total = sum(sizes);
	let group = 0;
	let groupStart = 0;
	for (let start = 0; start < total;) {
		while (start >= groupStart + sizes[group]!) {
			groupStart += sizes[group++]!;
		}

		const end = Math.min(start + perRow * cell.hosts, flows ? total : groupStart + sizes[group]!);
		const opensNext = start > groupStart && groupStart + sizes[group]! < end;
		runs.push({
			group: group + Number(opensNext),
			start,
			end,
			opens: opensNext || start === groupStart,
		});
		start = end;
	}

	return runs;
}

function place(plan: GridPlan, sizes: readonly number[], room: Size): GridLayout {
	const {cell, labelWidth, across} = plan;
	const runs = runsOf(plan, sizes);
	const columnWidth = Math.min(
		Math.floor((room.width + groupGap) / across),
		cell.kind === 'tile' ? labelWidth + plan.perRow * cell.width + 3 : Infinity,
	);
	const count = Math.ceil(runs.length / across);
	const placed = runs.map((run, index) => ({
		...run,
		x: (index % across) * columnWidth + labelWidth,
	}));
	const rowsOfRuns = Array.from({length: count}, (_, row) =>
		placed.slice(row * across, (row + 1) * across),
	);
	const breaks = rowsOfRuns.filter(row => row[0]!.opens).length - 1;
	const isBroken = breaksGroups(plan, sizes);
	const wantsGap = cell.kind === 'tile' ? isBroken : !plan.flows;
	const ringRows = cell.kind === 'tile' ? 1 : 0;
	const gap = wantsGap && count * cell.height + breaks + ringRows <= room.height ? 1 : 0;
	let y = 0;
	const rows = rowsOfRuns.map((row, index) => {
		y += index === 0 ? 0 : cell.height + (row[0]!.opens ? gap : 0);
		return {y, runs: row};
	});
	return {
		cell,
		labelWidth,
		rows,
		height: y + cell.height - ringRows,
		flows: plan.flows,
		breaksGroups: isBroken,
	};
}

/**
Fits a fleet into `room`. At zoom 0 all is in sight. Higher zooms have larger cells, and scroll.
`peers` are fleets that are shown in the same room at other times, and get tiles of the same size.
*/
export function layOutGrid(
	fleet: Fleet,
	room: Size,
	zoom: number,
	peers: readonly Fleet[] = [],
): GridLayout & {readonly mostZoom: number} {
	const levels = zoomLevels(fleet, room, peers);
	const mostZoom = levels.length - 1;
	const plan = levels[Math.max(0, mostZoom - zoom)]!;
	return {...place(plan, fleet.sizes, room), mostZoom};
}
