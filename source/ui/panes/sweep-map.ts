import {
	batchesPerColumn, damageOf, mapSides, type Cell, type MapRow,
} from '../../analysis/check/damage-map.js';
import {bareName} from '../../analysis/sentences/results.js';
import {formatNumber} from '../../analysis/sentences/words.js';
import type {FindingKind} from '../../analysis/sweep/harms.js';
import {cached} from '../../base/cached.js';
import {clamp} from '../../session/binding.js';
import {sweepViewOf, type SweepView} from '../../session/sweeping.js';
import {shown} from '../../session/task-label.js';
import type {Scene, Sheet, Size} from '../sheet.js';
import {
	bold, firstThatFits, fit, muted, restyle, space, span, type Line, type Span,
} from '../text/line.js';
import {meter} from '../text/meter.js';
import type {Tone} from '../theme.js';

/** Only the worst kind is drawn solid, so that it stands out. */
const looks: Readonly<Record<FindingKind, {glyph: string; tone: Tone; isSolid?: true}>> = {
	stranded: {glyph: '▲', tone: 'stranded', isSolid: true},
	'left-out': {glyph: '?', tone: 'unreachable'},
	runaway: {glyph: '►', tone: 'failed'},
	'failed-serving': {glyph: '×', tone: 'failed'},
	'guard-off': {glyph: '◇', tone: 'drained'},
	capacity: {glyph: '▼', tone: 'drained'},
	'silent-stop': {glyph: '■', tone: 'stranded'},
	'lost-handler': {glyph: '~', tone: 'accent'},
};

export const kindLabel = (kind: FindingKind): Span => bold(`${looks[kind].glyph} ${kind}`, looks[kind].tone);

const sideTitles = {fail: ['the task fails', 'it fails', 'fails'], unreachable: ['a host goes down', 'host down', 'down']};
const gap = 2;

/** A play's name, or the place of a task's row on the map. */
type Entry = {readonly row: MapRow; readonly index?: number};
type Outline = {readonly entries: readonly Entry[]; readonly columns: number};
type Measures = {readonly columns: number; readonly cell: number; readonly side: number; readonly label: number};

const outlines = new WeakMap<readonly MapRow[], Outline>();

const outlineOf = (rows: readonly MapRow[]) => cached(outlines, rows, () => ({
	entries: rows.flatMap((row, index) => [...row.step.batch.play.index === rows[index - 1]?.step.batch.play.index ? [] : [{row}], {row, index}]),
	columns: Math.max(1, ...rows.flatMap(({cells}) => cells.map(({column}) => column + 1))),
}));

function measure(columns: number, width: number): Measures {
	const cell = clamp(Math.floor((width - clamp(Math.round(width * 0.4), 16, 32) - (gap * 2)) / 2 / columns), 1, 5);
	const side = Math.max(columns * cell, width < 60 ? 9 : 16);
	return {
		columns, cell, side, label: width - ((side + gap) * 2),
	};
}

/** With a finding chosen, only the cells that bring it about keep their colour. */
function drawCell(cell: Cell, {cell: chosen, finding}: SweepView, width: number): Line {
	const damage = damageOf(cell);
	const kind = finding ? (damage?.causes.has(`${finding.kind} ${finding.cause}`) ? finding.kind : undefined) : damage?.verdict[0]?.kind;
	const {glyph, tone, isSolid} = kind ? looks[kind] : {glyph: damage ? '·' : ' ', tone: damage && !finding ? 'in-service' as const : 'faint' as const, isSolid: false};
	const body = Math.min(width, 3);
	if (cell === chosen && !finding) {
		return fit(restyle(fit([span(body === 3 ? `[${glyph}]` : '◆')], body), {fill: 'accent', isBold: true}), width);
	}

	return fit(restyle(fit([span(glyph)], body, 'centre'), isSolid ? {fill: tone} : {tone, isBold: kind !== undefined}), width);
}

const inColumns = ({columns, side}: Measures, draw: (side: Cell['side'], column: number) => Line): Line =>
	mapSides.flatMap(name => [space(gap), ...fit(Array.from({length: columns}, (_, column) => draw(name, column)).flat(), side)]);

/** Each column's first batch, or only the range where the numbers would run together. */
function playRow({session}: Scene, {step: {batch: {play}}}: MapRow, measures: Measures): Line {
	const size = batchesPerColumn(play);
	const total = play.batches.length;
	const width = Math.min(measures.cell, 3);
	const numberAt = (column: number) => fit(column * size < total ? [muted(String((column * size) + 1))] : [], width, 'centre');
	const ruler = String(total).length < measures.cell || total === 1
		? inColumns(measures, (_, column) => fit(numberAt(column), measures.cell))
		: mapSides.flatMap(() => [space(gap), ...fit([muted(`1 to ${formatNumber(total)}`)], measures.side)]);
	return [...fit([bold(shown(session.timeline, play.name))], measures.label), ...ruler];
}

function taskRow({session}: Scene, view: SweepView, {row: {step, cells}, index}: Entry, measures: Measures): Line {
	const isChosen = index === view.cursor.row && !view.finding;
	const name = shown(session.timeline, bareName(step));
	const grid = inColumns(measures, (side, column) => {
		const cell = cells.find(cell => cell.side === side && cell.column === column);
		return cell ? drawCell(cell, view, measures.cell) : [space(measures.cell)];
	});
	return [...fit([bold(isChosen ? '► ' : '  ', 'accent'), {text: name, isBold: isChosen}], measures.label), ...grid];
}

function progressNote({check}: SweepView): Line {
	const {done, total} = check.progress;
	return check.isFinished
		? [muted(`${formatNumber(total)} faults`)]
		: [...meter([{value: done, tone: 'accent'}], Math.max(total, 1), 10), muted(` ${formatNumber(done)} of ${formatNumber(total)}`)];
}

/** Tasks against batches, coloured by the worst that a fault there does. */
export function sweepMapPane(scene: Scene, {width}: Size): Sheet {
	const view = sweepViewOf(scene.session);
	const {entries, columns} = outlineOf(view.rows);
	const measures = measure(columns, width);
	const titles = mapSides.flatMap(side => [space(gap), ...fit(firstThatFits(sideTitles[side].map(title => [bold(title)]), measures.side), measures.side)]);
	const example = view.finding?.example;
	const focus = example ? view.rows.findIndex(({cells}) => cells.some(({trials}) => trials.includes(example.trials))) : view.cursor.row;
	return {
		title: 'Sweep',
		note: progressNote(view),
		footnote: [span('· ', 'in-service'), muted('no harm')],
		head: [[...fit([muted('task, by batch')], measures.label), ...titles]],
		length: entries.length,
		rows: (top, count) => entries.slice(top, top + count).map(entry => entry.index === undefined ? playRow(scene, entry.row, measures) : taskRow(scene, view, entry, measures)),
		focus: entries.findIndex(({index}) => index === focus),
	};
}
