import {hostStates, type HostState} from '../../timeline/host-states.js';
import {isActive, type Binding} from '../../session/binding.js';
import {keyTable, sweepSection, type KeySection} from '../../session/keys.js';
import {closeOverlay} from '../../session/overlay.js';
import type {Session} from '../../session/session.js';
import {glyphOf} from '../grid/cells.js';
import {pipGlyphs} from '../glyphs.js';
import {marks, type Mark} from '../grid/marks.js';
import {largest} from '../largest.js';
import {rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {bold, fit, muted, space, span, type Line} from '../text/line.js';
import {wrap} from '../text/wrap.js';

const labelWidth = 8;
const columnWidth = 38;

const meanings: Readonly<Record<HostState, string>> = {
	pending: 'not reached yet',
	'in-service': 'reached, and serving',
	drained: 'out, and due back',
	stranded: 'out, and not due back',
	failed: 'a task failed on it',
	unreachable: 'no connection to it',
};

const tileKey: ReadonlyArray<readonly [glyph: string, text: string]> = [
	[pipGlyphs.changed, 'a task that changed something'],
	[pipGlyphs.ok, 'a task that was ok'],
	[pipGlyphs.skipped, 'a task that was skipped'],
	[pipGlyphs.ahead, 'a task that has not run'],
	...Object.values<Mark>(marks).flatMap(({glyph, words}) =>
		glyph ? [[glyph, words[0]!] as const] : [],
	),
];

const thingsToTry = [
	{label: 'n f G', help: 'fail a host, and see the end'},
	{label: 'i 2', help: 'take a load balancer down'},
	{label: 'w 1', help: 'is another serial safer?'},
];

function bindingRows({label, help}: Pick<Binding, 'label' | 'help'>, width: number): Line[] {
	const keys = [bold(label, 'accent')];
	const lines = wrap([span(help)], width - labelWidth - 1);
	return label.length < labelWidth
		? lines.map((line, row) => [...fit(row === 0 ? keys : [], labelWidth), ...line])
		: [keys, ...lines.map(line => [space(labelWidth), ...line])];
}

const stateRow = (state: HostState): Line => [
	glyphOf(state),
	span(` ${state.padEnd(13)}`, state),
	span(meanings[state]),
];

/** The keys of what lies beneath the help come first. */
function sectionsFor(session: Session): KeySection[] {
	const applies = (binding: Binding) =>
		isActive(binding, session) || isActive(binding, closeOverlay(session));
	return [
		...(session.view === 'sweep' ? [sweepSection] : []),
		...(session.guide ? [{title: 'In this lesson', bindings: session.guide.bindings}] : []),
		...keyTable.map(({title, bindings}) => ({
			title,
			bindings: bindings.filter(binding => applies(binding)),
		})),
	];
}

/**
The key table in as many columns as fit. Each section goes into the shortest column, so that the
first sections are in sight without scrolling.
*/
export function helpPane({session}: Scene, {width}: Size): PaneContent {
	const columns = Array.from(
		{length: Math.max(1, Math.floor(width / columnWidth))},
		(): Line[] => [],
	);
	const each = Math.floor(width / columns.length);
	const blocks: Line[][] = [
		...[...sectionsFor(session), {title: 'Things to try', bindings: thingsToTry}].map(
			({title, bindings}) => [
				[bold(title)],
				...bindings.flatMap(binding => bindingRows(binding, each)),
			],
		),
		[[bold('Host states')], ...hostStates.toReversed().map(state => stateRow(state))],
		[[bold('On a tile')], ...tileKey.map(([glyph, text]) => [bold(glyph), span(` ${text}`)])],
	];
	for (const block of blocks) {
		columns.toSorted((a, b) => a.length - b.length)[0]!.push(...block, []);
	}

	const lines = Array.from({length: largest(columns, ({length}) => length) - 1}, (_, row) =>
		columns.flatMap(column => fit(column[row] ?? [], each)),
	);
	return {
		title: 'Keys',
		note: [muted('PageDown and PageUp work as n and p, hjkl as the arrows')],
		...rowsOf(lines),
	};
}
