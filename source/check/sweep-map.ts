import {cached} from '../base/cached.js';
import {placeOf} from '../project/tasks/outline.js';
import type {PlayRun, Step} from '../engine/index.js';
import {findingKinds} from './findings/index.js';
import type {Sweep} from './sweep/sweep.js';
import type {Trial, Trials} from './sweep/trials.js';
import {harmless, type HarmCount, type HarmCounts} from './sweep/harm-counts.js';
import {inPlayOrder} from './triggers.js';

export const mapSides = ['fail', 'unreachable'] as const;

/** Past this many batches, a column stands for several. */
const mostColumns = 12;

/** One kind of fault at one task, in the batches of one column. */
export type MapCell = {
	readonly side: (typeof mapSides)[number];
	readonly column: number;
	readonly trials: Trials[];
};

/** A task, by the first step that ran it, with its cells from left to right. */
export type MapRow = {readonly step: Step; readonly cells: MapCell[]};

/** What the faults of a cell do. */
export type CellHarms = {
	readonly worst: Trial;
	/** Those of the worst fault, worst first. */
	readonly harms: HarmCounts;
	/** Those of all its faults. */
	readonly causes: ReadonlySet<string>;
};

export const batchesPerColumn = ({batches}: PlayRun): number =>
	Math.ceil(batches.length / mostColumns);

/** The sweep as tasks against batches. */
export function mapOf({trials: all}: Sweep): MapRow[] {
	const rows = new Map<string, MapRow>();
	for (const trials of all) {
		const {step, kind} = trials;
		const side = mapSides.find(side => side === kind);
		if (side) {
			const {cells} = cached(rows, `${step.batch.play.index} ${placeOf(step.task)}`, () => ({
				step,
				cells: [],
			}));
			const column = Math.floor(step.batch.number / batchesPerColumn(step.batch.play));
			const cell =
				cells.find(cell => cell.side === side && cell.column === column) ??
				cells[cells.push({side, column, trials: []}) - 1]!;
			cell.trials.push(trials);
		}
	}

	for (const {cells} of rows.values()) {
		cells.sort(
			(a, b) => mapSides.indexOf(a.side) - mapSides.indexOf(b.side) || a.column - b.column,
		);
	}

	return [...rows.values()].sort((a, b) => inPlayOrder(a.step, b.step));
}

const rankOf = (harm?: HarmCount) => (harm ? findingKinds.indexOf(harm.kind) : findingKinds.length);
const worseFirst = (a?: HarmCount, b?: HarmCount) =>
	rankOf(a) - rankOf(b) || (b?.count ?? 0) - (a?.count ?? 0);

function assess(cell: MapCell): CellHarms {
	const causes = new Set<string>();
	let worst: Trial = {trials: cell.trials[0]!, host: cell.trials[0]!.hosts[0]!};
	let harms = harmless;
	for (const trials of cell.trials) {
		for (const others of new Set(trials.harms)) {
			const sorted = others!.toSorted(worseFirst);
			if (worseFirst(sorted[0], harms[0]) < 0) {
				worst = {trials, host: trials.hosts[trials.harms.indexOf(others)]!};
				harms = sorted;
			}

			for (const {cause} of sorted) {
				causes.add(cause);
			}
		}
	}

	return {worst, harms, causes};
}

const assessed = new WeakMap<MapCell, CellHarms>();

/** Nothing until every fault of the cell has been tried. */
export function harmsOfCell(cell: MapCell): CellHarms | undefined {
	const isTried = assessed.has(cell) || cell.trials.every(({harms}) => !harms.includes(undefined));
	return isTried ? cached(assessed, cell, () => assess(cell)) : undefined;
}
