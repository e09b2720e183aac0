import type {Size} from '../sheet.js';

/** How one cell is drawn. A `glyph` cell may stand for several hosts. */
export type Cell = {readonly kind: 'tile' | 'name' | 'glyph'; readonly width: number; readonly height: number; readonly hosts: number};

/** Hosts `start` to `end` of the grid's order, side by side from column `x`, after the label of `group` if they have one. */
export type Run = {readonly group: number; readonly start: number; readonly end: number; readonly x: number; readonly isLabelled: boolean};

export type GridLayout = {
	readonly cell: Cell;
	readonly labelWidth: number;
	/** Each row of cells, and the line that it starts on. */
	readonly rows: ReadonlyArray<{readonly y: number; readonly runs: readonly Run[]}>;
	readonly height: number;
	/** There are too many groups for each to start a row. */
	readonly flows: boolean;
};

export type Fleet = {
	/** How many hosts each group has. */
	readonly sizes: readonly number[];
	readonly nameWidth: number;
	/** What the labels need, in full and at their shortest. */
	readonly labelWidths: readonly [number, number];
};

/** `across` groups share a row. */
type Plan = {readonly cell: Cell; readonly labelWidth: number; readonly perRow: number; readonly across: number; readonly flows: boolean};

const largestTile = {width: 36, height: 9};
const mostTiles = 120;
const groupGap = 1;

const sum = (numbers: readonly number[]) => numbers.reduce((total, number) => total + number, 0);
const largest = (numbers: readonly number[]) => numbers.reduce((most, number) => Math.max(most, number), 1);
const upTo = (last: number) => Array.from({length: last}, (_, index) => index + 1);

function rowCount({cell, perRow, across, flows}: Plan, sizes: readonly number[]): number {
	const rowsFor = (hosts: number) => Math.ceil(hosts / cell.hosts / perRow);
	return flows ? rowsFor(sum(sizes)) : Math.ceil(sum(sizes.map(size => rowsFor(size))) / across);
}

/** The arrangement with the largest tiles, if any has room for names. */
function planTiles({sizes, nameWidth, labelWidths}: Fleet, room: Size): Plan | undefined {
	const widest = largest(sizes);
	const shapes = [...upTo(widest).map(perRow => ({perRow, across: 1})), ...upTo(sizes.length).map(across => ({perRow: widest, across}))];
	const plans = shapes.flatMap(shape => labelWidths.map((labelWidth): Plan => {
		const width = Math.floor((((room.width + groupGap) / shape.across) - groupGap - labelWidth) / shape.perRow);
		const plan = {
			...shape, labelWidth, flows: false, cell: glyphCell(1),
		};
		const height = Math.floor(room.height / rowCount(plan, sizes));
		return {...plan, cell: {kind: 'tile', width: Math.min(width, largestTile.width), height: Math.min(height, largestTile.height), hosts: 1}};
	}));

	// A tile looks best about four times as wide as high. Whole labels and a row for each group are worth some size.
	const appeal = ({cell, labelWidth, perRow, across}: Plan) =>
		Math.min(cell.width, cell.height * 5, nameWidth + 22) * (labelWidth === labelWidths[0] ? 1.4 : 1) * (perRow === widest && across === 1 ? 1.3 : 1) * (cell.height ** 0.3);
	return plans.filter(({cell}) => cell.width >= nameWidth + 5 && cell.height >= 2).toSorted((a, b) => appeal(b) - appeal(a))[0];
}

const glyphCell = (width: number, hosts = 1): Cell => ({
	kind: 'glyph', width, height: 1, hosts,
});

/** The ways to arrange cells of one size, the best first. */
function plansFor(cell: Cell, {sizes, labelWidths}: Fleet, room: Size): Plan[] {
	const widest = Math.ceil(largest(sizes) / cell.hosts);
	const plans = labelWidths.flatMap(labelWidth => {
		// One column is left for the bracket that closes the selection.
		const perRow = Math.max(1, Math.floor((room.width - labelWidth - 1) / cell.width));
		const mostAcross = Math.floor((room.width + groupGap) / (labelWidth + (widest * cell.width) + 1 + groupGap));
		return upTo(Math.max(1, mostAcross)).map(across => ({
			cell, labelWidth, perRow: Math.min(perRow, widest), across, flows: false,
		}));
	});
	const labelWidth = labelWidths[1];
	const flowing = {
		cell, labelWidth, perRow: Math.max(1, Math.floor((room.width - labelWidth - 1) / cell.width)), across: 1, flows: true,
	};
	return sizes.length > room.height ? [...plans, flowing] : plans;
}

/** The same rows, with the hosts of the largest group spread evenly over them. */
function evenedOut(plan: Plan, sizes: readonly number[]): Plan {
	const cells = Math.ceil((plan.flows ? sum(sizes) : largest(sizes)) / plan.cell.hosts);
	const even = {...plan, perRow: Math.max(1, Math.ceil(cells / Math.max(1, Math.ceil(cells / plan.perRow))))};
	return rowCount(even, sizes) === rowCount(plan, sizes) ? even : plan;
}

/** From the largest cells to the first that show the whole fleet at once. Zooming in goes back up this list. */
function zoomLevels(fleet: Fleet, room: Size): Plan[] {
	const total = sum(fleet.sizes);
	const tiles = total <= mostTiles ? planTiles(fleet, room) : undefined;
	if (tiles) {
		return [tiles];
	}

	const levels: Plan[] = [];
	const tryCell = (cell: Cell) => {
		const plans = plansFor(cell, fleet, room);
		const fitting = plans.find(plan => plan.labelWidth + cell.width < room.width && rowCount(plan, fleet.sizes) <= room.height);
		levels.push(fitting ? evenedOut(fitting, fleet.sizes) : plans.at(-1)!);
		return fitting !== undefined;
	};

	const nameCell = (gap: number): Cell => ({...glyphCell(fleet.nameWidth + 2 + gap), kind: 'name'});
	if (tryCell(nameCell(2))) {
		return levels;
	}

	const isWhole = [nameCell(1), glyphCell(2), glyphCell(1)].some(cell => tryCell(cell));
	if (isWhole) {
		return levels.length === 2 ? levels.slice(1) : levels.toSpliced(1, 1);
	}

	let hosts = Math.max(2, Math.floor(total / room.width / room.height));
	while (hosts < total && !plansFor(glyphCell(1, hosts), fleet, room).some(plan => rowCount(plan, fleet.sizes) <= room.height)) {
		hosts = roundUp(hosts + 1);
	}

	if (hosts > 20) {
		tryCell(glyphCell(1, 10));
	}

	tryCell(glyphCell(1, hosts));
	return levels.toSpliced(1, 1);
}

/** Up to a number that is easy to reckon with. */
function roundUp(number: number): number {
	const unit = number > 10 ? 5 * (10 ** (Math.floor(Math.log10(number / 2)) - 1)) : 1;
	return Math.ceil(number / Math.max(1, unit)) * Math.max(1, unit);
}

function runsOf({cell, perRow, flows}: Plan, sizes: readonly number[]): Array<Omit<Run, 'x'>> {
	const runs = [];
	const total = sum(sizes);
	let group = 0;
	let groupStart = 0;
	for (let start = 0; start < total;) {
		while (start >= groupStart + sizes[group]!) {
			groupStart += sizes[group++]!;
		}

		const end = Math.min(start + (perRow * cell.hosts), flows ? total : groupStart + sizes[group]!);
		runs.push({
			group, start, end, isLabelled: flows || start === groupStart,
		});
		start = end;
	}

	return runs;
}

function place(plan: Plan, sizes: readonly number[], room: Size): GridLayout {
	const {cell, labelWidth, across} = plan;
	const runs = runsOf(plan, sizes);
	const columnWidth = Math.floor((room.width + groupGap) / across);
	const count = Math.ceil(runs.length / across);
	const rowsOfRuns = Array.from({length: count}, (_, row) => runs.slice(row * across, (row + 1) * across).map((run, column) => ({...run, x: (column * columnWidth) + labelWidth})));
	const breaks = rowsOfRuns.filter(row => row[0]!.isLabelled).length - 1;
	const gap = cell.kind !== 'tile' && count + breaks <= room.height ? 1 : 0;
	let y = 0;
	const rows = rowsOfRuns.map((row, index) => {
		y += index === 0 ? 0 : cell.height + (row[0]!.isLabelled ? gap : 0);
		return {y, runs: row};
	});
	return {
		cell, labelWidth, rows, height: y + cell.height, flows: plan.flows,
	};
}

/** Fits a fleet into `room`. At `zoom` 0 all of it is in sight; each step up gives larger cells, which scroll. */
export function layOutGrid(fleet: Fleet, room: Size, zoom: number): GridLayout & {readonly mostZoom: number} {
	const levels = zoomLevels(fleet, room);
	const mostZoom = levels.length - 1;
	return {...place(levels[Math.max(0, mostZoom - zoom)]!, fleet.sizes, room), mostZoom};
}
