import stringWidth from 'string-width';
import {printable} from '../../base/printable.js';
import {
	batchesPerColumn,
	harmsOfCell,
	mapSides,
	type MapCell,
	type MapRow,
} from '../../check/sweep-map.js';
import {bareName} from '../../explain/task-results.js';
import {formatNumber} from '../../explain/words.js';
import {ruleOf} from '../../check/findings/index.js';
import {cached} from '../../base/cached.js';
import {clamp} from '../../session/binding.js';
import {sweepViewOf, type SweepView} from '../../session/sweep-view.js';
import {glyphs, pipGlyphs} from '../glyphs.js';
import {largest} from '../largest.js';
import type {Scene, PaneContent, Size} from '../pane.js';
import {
	bold,
	clickable,
	cursor,
	firstThatFits,
	fit,
	muted,
	restyle,
	space,
	span,
	widthOf,
	type Line,
	type Span,
} from '../text/line.js';
import {meter} from '../text/meter.js';
import {thicken} from '../text/thick-lines.js';
import type {Style, Tone} from '../theme.js';

type Look = {readonly glyph: string; readonly tone: Tone; readonly isSolid?: true};

export function kindLabel(kind: string): Span {
	const {glyph, tone} = ruleOf(kind).mark;
	return bold(`${glyph} ${kind}`, tone);
}

const sideTitles = {
	fail: ['the task fails', 'it fails', 'fails'],
	unreachable: ['a host goes down', 'host down', 'down'],
};
const gap = 2;
const widestCell = 19;

/** A play's name, or the place of a task's row on the map. */
type Entry = {readonly row: MapRow; readonly index?: number};
type Outline = {
	readonly entries: readonly Entry[];
	readonly columns: number;
	readonly nameWidth: number;
};
type Measures = {
	readonly columns: number;
	readonly cell: number;
	readonly side: number;
	readonly label: number;
};

const outlines = new WeakMap<readonly MapRow[], Outline>();

const outlineOf = (rows: readonly MapRow[]) =>
	cached(outlines, rows, () => ({
		entries: rows.flatMap((row, index) => [
			...(row.step.batch.play.index === rows[index - 1]?.step.batch.play.index ? [] : [{row}]),
			{row, index},
		]),
		columns: Math.max(
			1,
			largest(rows, ({cells}) => largest(cells, ({column}) => column + 1)),
		),
		nameWidth: largest(rows, ({step}) =>
			Math.max(stringWidth(bareName(step)) + 2, stringWidth(step.batch.play.name)),
		),
	}));

function measure({columns, nameWidth}: Outline, width: number): Measures {
	const cellBeside = (label: number) =>
		Math.floor((width - Math.min(nameWidth, label) - gap * 2) / 2 / columns);
	// Names are cut before the cells touch.
	const cell = clamp(
		cellBeside(clamp(Math.round(width * 0.4), 16, 60)),
		cellBeside(20) >= 2 ? 2 : 1,
		widestCell,
	);
	const side = Math.max(columns * cell, width < 60 ? 9 : 16);
	return {
		columns,
		cell,
		side,
		label: Math.min(Math.max(nameWidth, 16), width - (side + gap) * 2),
	};
}

/** The coloured part of a cell. Its width is odd, to centre the glyph, and leaves a gap. */
const bodyOf = ({cell}: Measures) => (cell > 3 ? cell - 1 - (cell % 2) : cell);

/** With a finding chosen, only the cells that bring it about keep their colour. */
function lookOf(cell: MapCell, {finding, findings, check}: SweepView): Look & {kind?: string} {
	const cellHarms = harmsOfCell(cell);
	const listed = cellHarms?.harms.find(harm => findings.some(({cause}) => cause === harm.cause));
	const kind = finding
		? cellHarms?.causes.has(finding.cause)
			? finding.kind
			: undefined
		: (listed ?? cellHarms?.harms[0])?.kind;
	const quiet: Look = {
		glyph: cellHarms ? pipGlyphs.ok : ' ',
		tone: 'faint',
	};
	// What comes only to a note that is folded away is not to draw the eye.
	const isListed = finding !== undefined || listed !== undefined || !check.isFinished;
	const look: Look = kind ? ruleOf(kind).mark : quiet;
	return isListed || !kind ? {...look, kind} : {glyph: look.glyph, tone: 'muted', kind};
}

function drawCell(cell: MapCell, view: SweepView, measures: Measures): Line {
	const {cell: chosen, finding, check} = view;
	const {glyph, tone, isSolid, kind} = lookOf(cell, view);
	const body = bodyOf(measures);
	const hasWords =
		check.isFinished && check.findings.every(({kind}) => widthOf([kindLabel(kind)]) <= body);
	const text = kind && hasWords ? kindLabel(kind).text : glyph;
	const draw = (face: string, style: Style) =>
		fit(restyle(fit([span(face)], body, 'centre'), style), measures.cell);
	if (cell === chosen && !finding) {
		return draw(
			[`[${text}]`, `[${hasWords ? (kind ?? glyph) : glyph}]`, glyphs.cursor].find(
				({length}) => length <= body,
			)!,
			{fill: 'accent', isBold: true},
		);
	}

	return draw(
		text,
		isSolid
			? {fill: tone, isBold: true}
			: {tone, fill: measures.cell > 3 ? 'surface' : undefined, isBold: kind !== undefined},
	);
}

const inColumns = (
	{columns, side}: Measures,
	draw: (side: MapCell['side'], column: number) => Line,
): Line =>
	mapSides.flatMap(name => [
		space(gap),
		...fit(Array.from({length: columns}, (_, column) => draw(name, column)).flat(), side),
	]);

/** Each column's first batch, or only the range where the numbers would run together. */
function playRow(
	{
		step: {
			batch: {play},
		},
	}: MapRow,
	measures: Measures,
): Line {
	const size = batchesPerColumn(play);
	const total = play.batches.length;
	const word = measures.cell > 10 ? 'batch ' : '';
	const numberAt = (column: number) =>
		fit(
			column * size < total && total > 1 ? [muted(`${word}${column * size + 1}`)] : [],
			bodyOf(measures),
			'centre',
		);
	const ruler =
		String(total).length < measures.cell || total === 1
			? inColumns(measures, (_, column) => fit(numberAt(column), measures.cell))
			: mapSides.flatMap(() => [
					space(gap),
					...fit([muted(`1 to ${formatNumber(total)}`)], measures.side),
				]);
	return [...fit([bold(printable(play.name))], measures.label), ...ruler];
}

function taskRow(view: SweepView, {row: {step, cells}, index}: Entry, measures: Measures): Line {
	const isChosen = index === view.cursor.row && !view.finding;
	const name = printable(bareName(step));
	const grid = inColumns(measures, (side, column) => {
		const cell = cells.find(cell => cell.side === side && cell.column === column);
		const place = {row: index, side, column, isOnFindings: false};
		return cell
			? clickable(drawCell(cell, view, measures), {kind: 'sweep', cursor: place})
			: [space(measures.cell)];
	});
	return [...fit([cursor(isChosen), {text: name, isBold: isChosen}], measures.label), ...grid];
}

function progressNote({check}: SweepView): Line {
	const {done, total} = check.progress;
	if (!check.sweep) {
		return [muted('simulating the healthy run…')];
	}

	return check.isFinished
		? [muted(`${formatNumber(total)} faults`)]
		: [
				...meter([{value: done, tone: 'accent'}], Math.max(total, 1), 10),
				muted(` ${formatNumber(done)} of ${formatNumber(total)}`),
			];
}

/** Rows grow where the map has the room. */
const pitchOf = ({entries}: Outline, height: number) =>
	clamp(Math.floor(height / Math.max(1, entries.length)), 1, 3);

/** The lines that the map takes of those offered. */
export function mapHeight({session}: Scene, height: number): number {
	const outline = outlineOf(sweepViewOf(session).rows);
	return Math.min(height, outline.entries.length * pitchOf(outline, height - 1) + 1);
}

/** Tasks against batches, coloured by the worst that a fault there does. */
export function sweepMapPane(scene: Scene, {width, height}: Size): PaneContent {
	const view = sweepViewOf(scene.session);
	const outline = outlineOf(view.rows);
	const {entries} = outline;
	const measures = measure(outline, width);
	const titles = mapSides.flatMap(side => [
		space(gap),
		...fit(
			firstThatFits(
				sideTitles[side].map(title => [bold(title)]),
				measures.side,
			),
			measures.side,
		),
	]);
	const example = view.finding?.example;
	const focus = example
		? view.rows.findIndex(({cells}) => cells.some(({trials}) => trials.includes(example.trials)))
		: view.cursor.row;
	const pitch = pitchOf(outline, height - 1);
	const draw = (entry: Entry) =>
		entry.index === undefined ? playRow(entry.row, measures) : taskRow(view, entry, measures);
	return {
		title: 'Sweep',
		note: progressNote(view),
		footnote: [
			span(`${pipGlyphs.ok} `, 'faint'),
			muted(view.check.hasHarmAnyway ? 'no further harm' : 'no harm'),
		],
		head: [[...fit([muted('task, by batch')], measures.label), ...titles]],
		length: entries.length * pitch,
		// A map with thick rows never scrolls.
		rows: (top, count) =>
			entries.slice(top, top + count).flatMap(entry => thicken(draw(entry), pitch, scene.theme)),
		focus: entries.findIndex(({index}) => index === focus),
	};
}
