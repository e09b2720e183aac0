import {largest} from '../largest.js';
import type {Size} from '../sheet.js';

/** How one cell is drawn. A `glyph` cell may stand for several hosts. */
export type Cell = {readonly kind: 'tile' | 'name' | 'glyph'; readonly width: number; readonly height: number; readonly hosts: number};

export type Fleet = {
	/** How many hosts each group has. */
	readonly sizes: readonly number[];
	readonly nameWidth: number;
	/** What the labels need, in full and at their shortest. */
	readonly labelWidths: readonly [number, number];
};

/** `across` groups share a row. */
export type Plan = {readonly cell: Cell; readonly labelWidth: number; readonly perRow: number; readonly across: number; readonly flows: boolean};

const largestTile = {width: 36, height: 9};
const mostTiles = 120;
export const groupGap = 1;

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);
const widestOf = (sizes: readonly number[]) => Math.max(1, largest(sizes, size => size));
const upTo = (last: number) => Array.from({length: last}, (_, index) => index + 1);

function rowCount({cell, perRow, across, flows}: Plan, sizes: readonly number[]): number {
	const rowsFor = (hosts: number) => Math.ceil(hosts / cell.hosts / perRow);
	return flows ? rowsFor(sum(sizes)) : Math.ceil(sum(sizes.map(size => rowsFor(size))) / across);
}

/** The arrangement with the largest tiles, if any has room for names. */
function planTiles({sizes, nameWidth, labelWidths}: Fleet, room: Size): Plan | undefined {
	const widest = widestOf(sizes);
	const shapes = [...upTo(widest).map(perRow => ({perRow, across: 1})), ...upTo(sizes.length).map(across => ({perRow: widest, across}))];
	const plans = shapes.flatMap(shape => labelWidths.map((labelWidth): Plan => {
		const width = Math.floor((((room.width + groupGap) / shape.across) - groupGap - labelWidth) / shape.perRow);
		const plan = {
			...shape, labelWidth, flows: false, cell: glyphCell(1),
		};
		const height = Math.floor(room.height / rowCount(plan, sizes));
		return {
			...plan, cell: {
				kind: 'tile', width: Math.min(width, largestTile.width), height: Math.min(height, largestTile.height), hosts: 1,
			},
		};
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
	const widest = Math.ceil(widestOf(sizes) / cell.hosts);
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
	const cells = Math.ceil((plan.flows ? sum(sizes) : widestOf(sizes)) / plan.cell.hosts);
	const even = {...plan, perRow: Math.max(1, Math.ceil(cells / Math.max(1, Math.ceil(cells / plan.perRow))))};
	return rowCount(even, sizes) === rowCount(plan, sizes) ? even : plan;
}

/** From the largest cells to the first that show the whole fleet at once. Zooming in goes back up this list. */
export function zoomLevels(fleet: Fleet, room: Size): Plan[] {
	const total = sum(fleet.sizes);
	const tiles = total <= mostTiles ? planTiles(fleet, room) : undefined;
	if (tiles) {
		return [tiles];
	}

	const fits = (plan: Plan) => plan.labelWidth + plan.cell.width < room.width && rowCount(plan, fleet.sizes) <= room.height;
	const fitting = (...cells: Cell[]) => {
		const plans = cells.flatMap(cell => plansFor(cell, fleet, room)).filter(plan => fits(plan));
		const best = plans.find(({flows}) => !flows) ?? plans[0];
		return best && evenedOut(best, fleet.sizes);
	};

	const scrolling = (cell: Cell) => plansFor(cell, fleet, room).at(-1)!;
	const nameCell = (gap: number): Cell => ({...glyphCell(fleet.nameWidth + 2 + gap), kind: 'name'});
	const names = fitting(nameCell(2), nameCell(1));
	if (names) {
		return [names];
	}

	const glyphs = fitting(glyphCell(2)) ?? fitting(glyphCell(1));
	if (glyphs) {
		return [scrolling(nameCell(2)), glyphs];
	}

	let hosts = roundUp(Math.max(2, Math.floor(total / room.width / room.height)));
	while (hosts < total && !fitting(glyphCell(1, hosts))) {
		hosts = roundUp(hosts + 1);
	}

	const closer = [nameCell(2), glyphCell(1), ...hosts > 20 ? [glyphCell(1, 10)] : []];
	return [...closer.map(cell => scrolling(cell)), fitting(glyphCell(1, hosts)) ?? scrolling(glyphCell(1, hosts))];
}

/** Up to a number that is easy to reckon with. */
function roundUp(number: number): number {
	const unit = number > 20 ? 5 * (10 ** (Math.floor(Math.log10(number / 2)) - 1)) : 1;
	return Math.ceil(number / unit) * unit;
}
