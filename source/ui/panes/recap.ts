import type {Moment} from '../../timeline/moment.js';
import {recapColumns, recapTone} from '../../explain/playbook-output.js';
import {findingKinds, ruleOf} from '../../check/findings/index.js';
import {whatRecapHides} from '../../check/recap.js';
import type {Timeline} from '../../timeline/timeline.js';
import {printable} from '../../base/printable.js';
import type {Recap} from '../../engine/index.js';
import {viewNames} from '../../session/session.js';
import {glyphs} from '../glyphs.js';
import {glyphOf} from '../grid/cells.js';
import {largest} from '../largest.js';
import {memoizeRecent} from '../memoize-recent.js';
import {rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {bold, fit, muted, span, widthOf, type Line, type Span} from '../text/line.js';
import {wrap} from '../text/wrap.js';
import {statusTones, type Tone} from '../theme.js';

type Column = (typeof recapColumns)[number];

const columnTones: Record<Column, Tone> = {
	...statusTones,
	rescued: 'caution',
	ignored: 'caution',
};

const tableOf = memoizeRecent((moment: Moment) => {
	const rows = [...moment.recap()].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
	return {
		rows,
		used: new Set(recapColumns.filter(column => rows.some(([, recap]) => recap[column] > 0))),
		nameWidth: largest(rows, ([{name}]) => widthOf([span(printable(name))])),
		firstTrouble: rows.findIndex(([, recap]) => recap.failed + recap.unreachable > 0),
	};
});

/** Ansible prints none when it is interrupted or dies. */
export const printsRecap = ({ending}: Timeline): boolean => {
	const stop = ending?.stop;
	return stop?.rule === 'logged'
		? stop.how === 'out-of-hosts'
		: stop?.rule !== 'signal' && stop?.rule !== 'error';
};

/** Ansible's recap as a table. Where room is short, the columns that are all zeros go. */
export function recapPane({moment}: Scene, {width}: Size): PaneContent {
	const {rows, used, nameWidth, firstTrouble} = tableOf(moment);
	const cellWidth = (column: Column) => Math.max(3, column.length) + 1;
	const widthFor = (columns: readonly Column[]) =>
		columns.reduce((sum, column) => sum + cellWidth(column), 0);
	const choices = [
		recapColumns,
		recapColumns.filter((column, index) => index < 4 || used.has(column)),
		recapColumns.filter(column => column === 'failed' || used.has(column)),
	];
	const columns =
		choices.find(choice => Math.max('host'.length, nameWidth) + widthFor(choice) <= width) ??
		choices[2]!.filter(column => ['ok', 'unreachable', 'failed'].includes(column));
	const firstWidth = Math.max(4, Math.min(nameWidth + 2, width - widthFor(columns)));
	const extra = Math.max(
		0,
		Math.min(3, Math.floor((width - firstWidth - widthFor(columns)) / columns.length)),
	);
	const cell = (column: Column, text: string) => text.padStart(cellWidth(column) + extra);
	const draw = (name: string, recap: Recap): Line => [
		...fit([span(printable(name), statusTones[recapTone(recap)])], firstWidth),
		...columns.map(column =>
			span(cell(column, String(recap[column])), recap[column] > 0 ? columnTones[column] : 'faint'),
		),
	];
	return {
		title: moment.isEnd && printsRecap(moment.timeline) ? "Ansible's recap" : 'Recap so far',
		note: moment.isEnd && !printsRecap(moment.timeline) ? [muted('never printed')] : [],
		head: [
			[...fit([muted('host')], firstWidth), ...columns.map(column => muted(cell(column, column)))],
		],
		length: rows.length,
		focus: firstTrouble,
		rows: (top, count) => rows.slice(top, top + count).map(([{name}, recap]) => draw(name, recap)),
	};
}

function bulletOf(kind: string): Span {
	if (findingKinds.includes(kind)) {
		const {glyph, tone} = ruleOf(kind).mark;
		return bold(glyph, tone);
	}

	return kind === 'unreached' ? glyphOf('pending') : bold(glyphs.caution, 'caution');
}

const hiddenItems = memoizeRecent((timeline: Timeline, width: number) =>
	whatRecapHides(timeline).map(({kind, text}) => ({
		kind,
		lines: wrap([bulletOf(kind), span(` ${text}`)], width, 2),
	})),
);

const allIsWell = (width: number) =>
	wrap(
		[glyphOf('in-service'), span(' Nothing: every host got the whole rollout, and is in service.')],
		width,
		2,
	);

export const hiddenHeight = (timeline: Timeline, width: number): number =>
	Math.max(
		hiddenItems(timeline, width).flatMap(({lines}) => lines).length,
		allIsWell(width).length,
	);

export function hiddenPane({moment, session}: Scene, {width, height}: Size): PaneContent {
	const title = 'What the recap hides';
	const items = moment.isEnd ? hiddenItems(moment.timeline, width) : [];
	if (items.length === 0) {
		return {
			title,
			...rowsOf(
				moment.isEnd
					? allIsWell(width)
					: wrap([muted('This shows once the run has ended. G goes to the end.')], width),
			),
		};
	}

	// The items come worst first, so a milder one never takes the room of a worse.
	let room = height;
	const kept = items.filter(({lines}, index) => {
		room -= lines.length;
		return room >= 0 || index === 0;
	});
	const where =
		session.view === 'recap' ? 'on quitting' : `in view ${viewNames.indexOf('recap') + 1}`;
	return {
		title,
		footnote:
			kept.length < items.length ? [muted(`${items.length - kept.length} more ${where}`)] : [],
		...rowsOf(kept.flatMap(({lines}) => lines)),
	};
}
