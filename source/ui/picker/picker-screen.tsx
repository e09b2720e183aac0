import {Box, Text, useIsScreenReaderEnabled} from 'ink';
import {shellWord} from '../../explain/command-line.js';
import {count, joinWords} from '../../explain/words.js';
import {printable} from '../../base/printable.js';
import {entryKinds, type CatalogueEntry} from '../../scenario/course/catalogue.js';
import {entriesOnShow, entryOf, type Picker} from '../../session/lesson/picker.js';
import type {Display} from '../layout.js';
import {narrationLine} from '../lesson/narration.js';
import {Lines, PaintContext} from '../lines.js';
import {Panel} from '../panel.js';
import {rowsOf, type PaneContent} from '../pane.js';
import {
	bold,
	cursor,
	firstThatFits,
	fit,
	join,
	muted,
	restyle,
	space,
	span,
	lineText,
	widthOf,
	type Line,
	type Span,
} from '../text/line.js';
import {paint} from '../text/paint.js';
import {limitLines, wrap} from '../text/wrap.js';

const aboutHeight = 2;

/** What the list holds, since a small screen shows only its top. */
function describeContents(entries: readonly CatalogueEntry[]): string {
	const sizes = entryKinds
		.map(kind => ({kind, size: entries.filter(entry => entry.kind === kind).length}))
		.filter(({size}) => size > 0);
	return joinWords(
		sizes.map(({kind, size}) => count(size, kind) + (kind === 'run' ? ' to explore' : '')),
	);
}

function listContent(picker: Picker, width: number): PaneContent {
	const entries = entriesOnShow(picker);
	const widest = (pick: (entry: CatalogueEntry) => string) =>
		Math.max(...picker.entries.map(entry => widthOf([span(printable(pick(entry)))]))) + 2;
	const titleWidth = Math.min(
		widest(({title}) => title),
		Math.floor(width * 0.62),
	);
	const nameWidth = Math.min(
		widest(({name}) => name),
		width - titleWidth - 4,
	);
	const summaryWidth = width - 4 - titleWidth - nameWidth;
	const rowOf = (entry: CatalogueEntry): Line => {
		const isCurrent = entry === entries[picker.cursor];
		const line = fit(
			[
				cursor(isCurrent),
				picker.done.has(entry.name) ? span('● ', 'in-service') : span('· ', 'faint'),
				...fit([{text: printable(entry.title), isBold: isCurrent}], titleWidth),
				...fit([muted(printable(entry.name))], nameWidth),
				...(summaryWidth >= 60 ? restyle(narrationLine(entry.summary ?? ''), {tone: 'muted'}) : []),
			],
			width,
		);
		return isCurrent ? restyle(line, {fill: 'surface'}) : line;
	};

	const headingAbove = ({chapter}: CatalogueEntry, before?: CatalogueEntry): Line[] =>
		chapter === before?.chapter
			? []
			: [...(before ? [[]] : []), [bold(printable(chapter), 'accent')]];
	const rows = entries.map((entry, index) => [
		...headingAbove(entry, entries[index - 1]),
		rowOf(entry),
	]);
	return {
		title: describeContents(entries) || 'Search',
		note: entries.length > 0 ? [muted(`${picker.cursor + 1} of ${entries.length}`)] : [],
		focus: rows.slice(0, picker.cursor + 1).flat().length - 1,
		...rowsOf(
			entries.length > 0 ? rows.flat() : [[muted('Nothing matches. Esc ends the search.')]],
		),
	};
}

function aboutLine(picker: Picker): Line {
	const entry = entryOf(picker);
	return picker.complaint
		? [span(printable(picker.complaint), 'failed')]
		: narrationLine(entry?.summary ?? (entry ? `rollscope ${shellWord(entry.file.name)}` : ''));
}

function footerLine({search, isNextReady}: Picker): Line {
	const open = isNextReady ? ['n', 'next lesson'] : ['Enter', 'open'];
	const hints =
		search === undefined
			? [open, ['↑↓', 'move'], ['←→', 'chapter'], ['/', 'search'], ['q', 'quit']]
			: [
					['Enter', 'open'],
					['Esc', 'cancel'],
				];
	const field: Line[] =
		search === undefined
			? []
			: [[bold('/ ', 'accent'), bold(printable(search)), {text: ' ', fill: 'accent'}]];
	return join(
		[...field, ...hints.map(([keys, text]) => [bold(keys!, 'accent'), span(` ${text}`)])],
		space(2),
	);
}

function SpokenPicker({picker}: {readonly picker: Picker}) {
	const entry = entryOf(picker);
	const place = entry
		? `${entry.chapter}: ${entry.title}, ${picker.cursor + 1} of ${entriesOnShow(picker).length}`
		: 'Nothing matches.';
	return (
		<Text>
			{[
				printable(place),
				lineText(aboutLine(picker)),
				`Keys: ${lineText(footerLine(picker))}`,
			].join('\n')}
		</Text>
	);
}

export function PickerScreen({
	picker,
	display: {columns: width, rows, theme},
}: {
	readonly picker: Picker;
	readonly display: Display;
}) {
	if (useIsScreenReaderEnabled()) {
		return <SpokenPicker picker={picker} />;
	}

	const brand: Line = [space(1), {text: ' rollscope ', fill: 'accent', isBold: true}];
	const heading = firstThatFits(
		[[...brand, bold(' A flight simulator for Ansible rolling updates')], brand],
		width,
	);
	const about = limitLines(wrap(aboutLine(picker), width - 4), width - 4, aboutHeight).map(line => [
		space(2),
		...line,
	]);
	const footer = fit([space(1), ...footerLine(picker)], width).map((part): Span => ({
		fill: 'surface',
		...part,
	}));
	return (
		<PaintContext value={line => paint(line, theme)}>
			<Box flexDirection="column" width={width} height={rows} overflow="hidden">
				<Lines width={width} lines={[heading]} />
				<Panel
					content={listContent(picker, width - 4)}
					width={width}
					height={Math.max(3, rows - aboutHeight - 2)}
				/>
				<Lines width={width} height={aboutHeight} lines={about} />
				<Lines width={width} lines={[footer]} />
			</Box>
		</PaintContext>
	);
}
