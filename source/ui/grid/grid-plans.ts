import {largest} from '../largest.js';
import type {Size} from '../pane.js';

/** How one cell is drawn. A `glyph` cell may stand for several hosts. */
export type TileShape = {
	readonly kind: 'tile' | 'name' | 'glyph';
	readonly width: number;
	readonly height: number;
	readonly hosts: number;
};

export type Fleet = {
	/** How many hosts each group has. */
	readonly sizes: readonly number[];
	readonly nameWidth: number;
	/** What the labels need, in full and at their shortest. */
	readonly labelWidths: readonly [number, number];
};

/**
One way to arrange the grid. `across` groups share a row. In a plan that `flows`, a group starts
where the last one ended, because there are too many for each to start a row.
*/
export type GridPlan = {
	readonly cell: TileShape;
	readonly labelWidth: number;
	readonly perRow: number;
	readonly across: number;
	readonly flows: boolean;
};

/** A fleet, and the room that it has to fit. */
type FleetInRoom = Fleet & {readonly room: Size; readonly total: number; readonly widest: number};

const largestTile = {width: 56, height: 10};
const mostTiles = 120;
export const groupGap = 1;

/** To give each group its own row, a cell may hold up to this many times as many hosts. */
const worthOfRows = 3;

export const sum = (numbers: readonly number[]): number =>
	numbers.reduce((total, number) => total + number, 0);
const upTo = (last: number) => Array.from({length: last}, (_, index) => index + 1);

const flatCell = (kind: TileShape['kind'], width: number, hosts = 1): TileShape => ({
	kind,
	width,
	height: 1,
	hosts,
});

function rowCount({cell, perRow, across, flows}: GridPlan, {sizes, total}: FleetInRoom): number {
	const rowsFor = (hosts: number) => Math.ceil(hosts / cell.hosts / perRow);
	return flows ? rowsFor(total) : Math.ceil(sum(sizes.map(size => rowsFor(size))) / across);
}

/** Whether the shape of the groups is lost, because one of them takes several rows. */
export const breaksGroups = ({cell, perRow, flows}: GridPlan, sizes: readonly number[]): boolean =>
	flows || (sizes.length > 1 && sizes.some(size => size > perRow * cell.hosts));

function tilePlan(
	job: FleetInRoom,
	{perRow, across}: Pick<GridPlan, 'perRow' | 'across'>,
	labelWidth: number,
): GridPlan {
	const {room} = job;
	// One column is left for the ring of the last tile.
	const groupWidth = Math.floor((room.width + groupGap) / across) - groupGap - labelWidth - 1;
	const width = Math.min(largestTile.width, Math.floor(groupWidth / perRow));
	const plan = {cell: flatCell('tile', width), labelWidth, perRow, across, flows: false};
	const rows = rowCount(plan, job);
	// Small tiles give up the rows for rings above the first row and below the last.
	const tight = Math.min(3, Math.floor((room.height + 1) / rows));
	const offered = Math.max(tight, Math.floor((room.height - 1) / rows));
	const tallest = Math.min(largestTile.height, Math.max(3, Math.floor(width / 3) + 1));
	return {...plan, cell: {...plan.cell, height: Math.min(offered, tallest)}};
}

/** Every arrangement whose tiles have room for the names. */
function tilePlans(job: FleetInRoom): GridPlan[] {
	const {sizes, widest, nameWidth, labelWidths, total} = job;
	const shapes =
		total > mostTiles
			? []
			: [
					...upTo(widest).map(perRow => ({perRow, across: 1})),
					...upTo(sizes.length).map(across => ({perRow: widest, across})),
				];
	return shapes
		.flatMap(shape => labelWidths.map(labelWidth => tilePlan(job, shape, labelWidth)))
		.filter(({cell}) => cell.width >= nameWidth + 5 && cell.height >= 2);
}

/** A tile looks best about four times as wide as high, and with room for its release. */
const appealOfSize = ({width, height}: Size, nameWidth: number) =>
	Math.min(width, height * 5, nameWidth + 26) * height ** 0.3 * (width >= nameWidth + 9 ? 1.4 : 1);

/** Whole labels, even rows and a row for each group are worth somewhat smaller tiles. */
const appealOfForm = (plan: GridPlan, {labelWidths, widest, sizes}: FleetInRoom) =>
	(plan.labelWidth === labelWidths[0] ? 1.2 : 1) *
	(plan.across === 1 ? 1.3 : 1) *
	(widest % plan.perRow === 0 ? 1.2 : 1) *
	(breaksGroups(plan, sizes) ? 0.4 : 1);

/** Makes a function that gives a fleet's best arrangement for tiles of a size, if it has one. */
function arrangerOf(job: FleetInRoom) {
	const ranked = tilePlans(job)
		.map(plan => ({plan, appeal: appealOfForm(plan, job)}))
		.sort((a, b) => b.appeal - a.appeal);
	const bestFor = ({width, height}: Size) =>
		ranked.find(({plan: {cell}}) => cell.width >= width && cell.height >= height);
	return {cells: ranked.map(({plan}) => plan.cell), bestFor};
}

/** The best tiles for a fleet, of the one size that suits it and all of its peers best. */
function planTiles(job: FleetInRoom, peers: readonly FleetInRoom[]): GridPlan | undefined {
	const own = arrangerOf(job);
	const all = peers.length > 0 ? peers.map(peer => arrangerOf(peer)) : [own];
	const offered = (side: keyof Size) =>
		[...new Set(all.flatMap(({cells}) => cells.map(cell => cell[side])))].sort((a, b) => b - a);
	const appealOf = (size: Size) =>
		all.reduce(
			(appeal, {bestFor}) => appeal * (bestFor(size)?.appeal ?? 0) ** (1 / all.length),
			appealOfSize(size, job.nameWidth),
		);
	const [best] = offered('width')
		.flatMap(width => offered('height').map(height => ({width, height})))
		.map(size => ({size, appeal: appealOf(size)}))
		.filter(({appeal}) => appeal > 0)
		.sort((a, b) => b.appeal - a.appeal);
	const plan = best && own.bestFor(best.size)?.plan;
	if (best && !plan && peers.length > 0) {
		// The user has changed the batches of a lesson.
		return planTiles(job, []);
	}

	return plan && {...plan, cell: {...plan.cell, ...best.size}};
}

/** One column is left for the bracket that closes the selection. */
const cellsPerRow = ({room}: FleetInRoom, cell: TileShape, labelWidth: number) =>
	Math.max(1, Math.floor((room.width - labelWidth - 1) / cell.width));

/** The ways to give each group rows of its own, the best first. */
function groupedPlans(job: FleetInRoom, cell: TileShape): GridPlan[] {
	const widest = Math.ceil(job.widest / cell.hosts);
	return job.labelWidths.flatMap(labelWidth => {
		const mostAcross = Math.floor(
			(job.room.width + groupGap) / (labelWidth + widest * cell.width + 1 + groupGap),
		);
		return upTo(Math.max(1, mostAcross)).map(across => ({
			cell,
			labelWidth,
			perRow: Math.min(cellsPerRow(job, cell, labelWidth), widest),
			across,
			flows: false,
		}));
	});
}

const flowingPlan = (job: FleetInRoom, cell: TileShape): GridPlan => ({
	cell,
	labelWidth: job.labelWidths[1],
	perRow: cellsPerRow(job, cell, job.labelWidths[1]),
	across: 1,
	flows: true,
});

/** The same rows, with the hosts of the largest group spread evenly over them. */
function evenedOut(plan: GridPlan, job: FleetInRoom): GridPlan {
	const cells = Math.ceil((plan.flows ? job.total : job.widest) / plan.cell.hosts);
	const even = {
		...plan,
		perRow: Math.max(1, Math.ceil(cells / Math.max(1, Math.ceil(cells / plan.perRow)))),
	};
	return rowCount(even, job) === rowCount(plan, job) ? even : plan;
}

/** The best plan that shows the whole fleet in one of these cells. */
function fitting(job: FleetInRoom, ...cells: TileShape[]): GridPlan | undefined {
	const {room, sizes} = job;
	const fits = (plan: GridPlan) =>
		plan.labelWidth + plan.cell.width < room.width && rowCount(plan, job) <= room.height;
	const grouped = cells
		.flatMap(cell => groupedPlans(job, cell))
		.filter(plan => sizes.length <= plan.across * room.height && fits(plan));
	const mayFlow = sizes.length > room.height || cells[0]!.kind === 'name';
	const flowing = mayFlow ? cells.map(cell => flowingPlan(job, cell)) : [];
	const best =
		grouped.find(plan => !breaksGroups(plan, sizes)) ??
		grouped[0] ??
		flowing.find(plan => fits(plan));
	return best && evenedOut(best, job);
}

function scrolling(job: FleetInRoom, cell: TileShape): GridPlan {
	const [grouped, flowing] = [groupedPlans(job, cell).at(-1)!, flowingPlan(job, cell)];
	return rowCount(grouped, job) > rowCount(flowing, job) * 2 ? flowing : grouped;
}

/** Up to a number that is easy to reckon with. */
function roundUp(number: number): number {
	const unit = number > 20 ? 5 * 10 ** (Math.floor(Math.log10(number / 2)) - 1) : 1;
	return Math.ceil(number / unit) * unit;
}

/** The plan with the fewest hosts in a cell that shows them all. */
function planShared(job: FleetInRoom): GridPlan {
	const {total, room} = job;
	let best: GridPlan | undefined;
	let hosts = roundUp(Math.max(2, Math.floor(total / room.width / room.height)));
	for (; hosts < (best ? best.cell.hosts * worthOfRows : total); hosts = roundUp(hosts + 1)) {
		const plan = fitting(job, flatCell('glyph', 1, hosts));
		if (plan && !plan.flows) {
			return plan;
		}

		best ??= plan;
	}

	return (
		best ??
		fitting(job, flatCell('glyph', 1, hosts)) ??
		flowingPlan(job, flatCell('glyph', 1, hosts))
	);
}

const inRoom = (fleet: Fleet, room: Size): FleetInRoom => ({
	...fleet,
	room,
	total: sum(fleet.sizes),
	widest: Math.max(
		1,
		largest(fleet.sizes, size => size),
	),
});

/** A plan for each zoom, from the largest cells down to the first that show the whole fleet. */
export function zoomLevels(fleet: Fleet, room: Size, peers: readonly Fleet[]): GridPlan[] {
	const job = inRoom(fleet, room);
	const nameCell = (gap: number) => flatCell('name', fleet.nameWidth + 2 + gap);
	const tiles = planTiles(
		job,
		peers.map(peer => inRoom(peer, room)),
	);
	if (tiles) {
		return [tiles];
	}

	const tileWidth = Math.min(
		Math.max(16, fleet.nameWidth + 9),
		room.width - fleet.labelWidths[1] - 1,
	);
	const closest = scrolling(job, {...flatCell('tile', Math.max(5, tileWidth)), height: 3});
	const named = fitting(job, nameCell(2), nameCell(1));
	if (named) {
		return [closest, named];
	}

	const whole = fitting(job, flatCell('glyph', 2), flatCell('glyph', 1)) ?? planShared(job);
	const {hosts} = whole.cell;
	const closer = [
		nameCell(2),
		...(hosts > 1 ? [flatCell('glyph', 1)] : []),
		...(hosts > 20 ? [flatCell('glyph', 1, 10)] : []),
	];
	return [closest, ...closer.map(cell => scrolling(job, cell)), whole];
}
