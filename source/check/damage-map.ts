import {cached} from '../base/cached.js';
import {placeOf} from '../project/tasks/outline.js';
import type {PlayRun, Step} from '../engine/index.js';
import {findingKinds} from './sweep/harms.js';
import type {Sweep} from './sweep/sweep.js';
import type {Trials} from './sweep/trials.js';
import {harmless, type Verdict} from './sweep/verdict.js';
import type {Hit} from './examples.js';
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

/** The worst fault of a cell with its harms, worst first, and the kind and cause of all that its faults do. */
export type Damage = {
	readonly worst: Hit;
	readonly verdict: Verdict;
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

type Entry = Verdict[number] | undefined;
const rankOf = (entry: Entry) => (entry ? findingKinds.indexOf(entry.kind) : findingKinds.length);
const worseFirst = (a: Entry, b: Entry) =>
	rankOf(a) - rankOf(b) || (b?.count ?? 0) - (a?.count ?? 0);

function assess(cell: MapCell): Damage {
	const causes = new Set<string>();
	let worst: Hit = {trials: cell.trials[0]!, host: cell.trials[0]!.hosts[0]!};
	let verdict = harmless;
	for (const trials of cell.trials) {
		for (const other of new Set(trials.verdicts)) {
			const sorted = other!.toSorted(worseFirst);
			if (worseFirst(sorted[0], verdict[0]) < 0) {
				worst = {trials, host: trials.hosts[trials.verdicts.indexOf(other)]!};
				verdict = sorted;
			}

			for (const {kind, cause} of sorted) {
				causes.add(`${kind} ${cause}`);
			}
		}
	}

	return {worst, verdict, causes};
}

const damages = new WeakMap<MapCell, Damage>();

/** Nothing until every fault of the cell has been tried. */
export function damageOf(cell: MapCell): Damage | undefined {
	const isTried =
		damages.has(cell) || cell.trials.every(({verdicts}) => !verdicts.includes(undefined));
	return isTried ? cached(damages, cell, () => assess(cell)) : undefined;
}
