import {shellWord} from '../../explain/command-line.js';
import {printable} from '../../base/printable.js';
import {entriesOnShow, entryOf, type Picker} from '../../session/lesson/picker.js';
import type {Display} from '../display.js';
import {proseLine} from '../lesson/narration.js';
import {hintLine} from '../chrome/footer.js';
import type {Region} from '../regions.js';
import {panelLines} from '../panel.js';
import {inside} from '../pane.js';
import {
	bold,
	firstThatFits,
	fit,
	join,
	space,
	span,
	lineText,
	type Line,
	type Span,
} from '../text/line.js';
import {limitLines, wrap} from '../text/wrap.js';
import {clamp} from '../../session/binding.js';
import {listContent} from './list.js';
import {previewContent} from './preview.js';

const aboutHeight = 2;

/** Below this width there is no room for a preview, and the summary goes under the list. */
const leastWidthForPreview = 76;

function aboutLine(picker: Picker): Line {
	const entry = entryOf(picker);
	return picker.complaint
		? [span(printable(picker.complaint), 'failed')]
		: proseLine(entry?.summary ?? (entry ? `rollscope ${shellWord(entry.file.name)}` : ''));
}

function footerLine({search, isNextReady, routes}: Picker): Line {
	const open = isNextReady ? ['n', 'next lesson'] : ['Enter', 'open'];
	const hints =
		search === undefined
			? [
					open,
					['↑↓', 'move'],
					['←→', 'chapter'],
					['/', 'search'],
					...(routes.length > 0 ? [['r', 'routes']] : []),
					['q', 'quit'],
				]
			: [
					['Enter', 'open'],
					['Esc', 'cancel'],
				];
	const field: Line[] =
		search === undefined
			? []
			: [[bold('/ ', 'accent'), bold(printable(search)), {text: ' ', fill: 'accent'}]];
	return join(
		[...field, ...hints.map(([keys, text]) => hintLine({keys: keys!, text: text!}))],
		space(2),
	);
}

/** The picker in words, for a screen reader. */
export function spokenPicker(picker: Picker): string[] {
	const entry = entryOf(picker);
	const place = entry
		? `${entry.chapter}: ${entry.title}, ${picker.cursor + 1} of ${entriesOnShow(picker).length}`
		: 'Nothing matches.';
	return [printable(place), lineText(aboutLine(picker)), `Keys: ${lineText(footerLine(picker))}`];
}

export function pickerRegions(picker: Picker, {columns: width, rows, theme}: Display): Region[] {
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
	const hasPreview = width >= leastWidthForPreview;
	const height = Math.max(3, rows - 2 - (hasPreview ? 0 : aboutHeight));
	const list = {width: hasPreview ? clamp(Math.round(width * 0.45), 48, 64) : width, height};
	const preview = {width: width - list.width, height};
	const previewLines = () => panelLines(previewContent(picker, theme, inside(preview)), preview);
	return [
		{x: 0, y: 0, width, height: 1, lines: [heading]},
		{x: 0, y: 1, ...list, lines: panelLines(listContent(picker, inside(list).width), list)},
		hasPreview
			? {x: list.width, y: 1, ...preview, lines: previewLines()}
			: {x: 0, y: 1 + height, width, height: aboutHeight, lines: about},
		{x: 0, y: rows - 1, width, height: 1, lines: [footer]},
	];
}
