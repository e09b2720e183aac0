import {printable} from '../../base/printable.js';
import {count, joinWords} from '../../explain/words.js';
import {entryKinds, type CatalogueEntry} from '../../scenario/course/catalogue.js';
import {formatMinutes, type RouteStep} from '../../scenario/course/routes.js';
import {entriesOnShow, entryOf, type Picker} from '../../session/lesson/picker.js';
import {rowsOf, type PaneContent} from '../pane.js';
import {
	bold,
	clickable,
	cursor,
	muted,
	restyle,
	space,
	span,
	spread,
	type Line,
} from '../text/line.js';

/** A row of the list. Headings and breaks have no entry. */
export type PickerRow = {readonly line: Line; readonly entry?: CatalogueEntry};

/** What the list holds, since a small screen shows only its top. */
function describeContents(entries: readonly CatalogueEntry[]): string {
	const sizes = entryKinds
		.map(kind => ({kind, size: entries.filter(entry => entry.kind === kind).length}))
		.filter(({size}) => size > 0);
	const taught = sizes.length > 2 ? sizes.filter(({kind}) => kind !== 'run') : sizes;
	return joinWords(
		taught.map(({kind, size}) => count(size, kind) + (kind === 'run' ? ' to explore' : '')),
	);
}

const lengthOf = (minutes?: number): Line => (minutes ? [muted(`${minutes} min`)] : []);

/** No row shows the name of its file, since many of those give a lesson's answer away. */
function entryRow(
	picker: Picker,
	entry: CatalogueEntry,
	width: number,
	time: Line = [],
): PickerRow {
	const isCurrent = entry === entryOf(picker);
	const mark = picker.results.get(entry)?.done ? span('✓ ', 'accent') : muted('· ');
	const title = {text: printable(entry.title), isBold: isCurrent};
	const line = spread([cursor(isCurrent), ...time, mark, title], lengthOf(entry.minutes), width);
	return {entry, line: isCurrent ? restyle(line, {fill: 'surface'}) : line};
}

function stepRow(
	picker: Picker,
	{entry, title, start, minutes}: RouteStep,
	width: number,
): PickerRow {
	const time = [muted(`${formatMinutes(start)} `)];
	return entry
		? entryRow(picker, entry, width, time)
		: {
				line: spread(
					[space(2), ...time, space(2), muted(printable(title))],
					lengthOf(minutes),
					width,
				),
			};
}

export function pickerRows(picker: Picker, width: number): PickerRow[] {
	if (picker.route && !picker.search) {
		return picker.route.steps.map(step => stepRow(picker, step, width));
	}

	return entriesOnShow(picker).flatMap((entry, index, entries) => {
		const heading = [
			...(index > 0 ? [{line: []}] : []),
			{line: [bold(printable(entry.chapter), 'accent')]},
		];
		const opensChapter = entry.chapter !== entries[index - 1]?.chapter;
		return [...(opensChapter ? heading : []), entryRow(picker, entry, width)];
	});
}

export function listContent(picker: Picker, width: number): PaneContent {
	const entries = entriesOnShow(picker);
	const rows = pickerRows(picker, width);
	const taught = entries.filter(({kind}) => kind !== 'run');
	const done = taught.filter(entry => picker.results.get(entry)?.done).length;
	const nothing = [[muted('Nothing matches. Esc ends the search.')]];
	return {
		title: picker.route ? printable(picker.route.title) : describeContents(entries) || 'Search',
		footnote: done > 0 ? [muted(`${done} of ${taught.length} done`)] : [],
		focus: rows.findIndex(({entry}) => entry === entryOf(picker)),
		...rowsOf(
			entries.length > 0
				? rows.map(({line, entry}) =>
						entry ? clickable(line, {kind: 'item', index: entries.indexOf(entry)}) : line,
					)
				: nothing,
		),
	};
}
