import stringWidth from 'string-width';
import {papers, toHex, xtermColour} from '../../screencast/picture/colours.js';
import type {Display} from '../../ui/display.js';
import type {Region} from '../../ui/regions.js';
import {fit, type Span} from '../../ui/text/line.js';
import {coloursOf} from '../../ui/text/paint.js';
import type {Theme} from '../../ui/theme.js';
import type {Picture, Stretch} from '../messages.js';

/** The second cell of a wide character has no text. */
type ScreenCell = {readonly text: string; readonly span: Span; readonly isWide?: boolean};

const blank: ScreenCell = {text: ' ', span: {text: ''}};
const segmenter = new Intl.Segmenter();

/** Latin letters, boxes and blocks: the page's font has them all, each one cell wide. */
const isPlain = (text: string) => /^[ -~\u00A1-\u017F\u2500-\u259F]*$/.test(text);

function cellsOf(span: Span): ScreenCell[] {
	if (isPlain(span.text)) {
		return [...span.text].map(text => ({text, span}));
	}

	return [...segmenter.segment(span.text)].flatMap(({segment: text}): ScreenCell[] => {
		const width = stringWidth(text);
		return [
			{text, span, isWide: width > 1},
			{text: '', span},
		].slice(0, width);
	});
}

const cssColour = (entry?: number) => (entry === undefined ? undefined : toHex(xtermColour(entry)));

function stretchOf({text, span}: ScreenCell, theme: Theme): Stretch {
	const {front, back} = coloursOf(span, theme);
	const {isBold, isUnderlined, target} = span;
	const colours = {colour: cssColour(front), background: cssColour(back)};
	return {text, width: 1, ...colours, isBold, isUnderlined, isClickable: target && true};
}

/** Any other character stands alone, so that a font of the reader's cannot push the rest aside. */
function joined(cells: readonly ScreenCell[], theme: Theme): Stretch[] {
	const stretches: Stretch[] = [];
	for (const [index, cell] of cells.entries()) {
		const before = cells[index - 1];
		const goesOn =
			before?.span === cell.span &&
			(before.isWide === true ||
				(isPlain(cell.text) && isPlain(before.text) && before.text !== ''));
		const last = goesOn ? stretches.pop() : undefined;
		stretches.push(
			last ? {...last, text: last.text + cell.text, width: last.width + 1} : stretchOf(cell, theme),
		);
	}

	return stretches;
}

/** Lays regions over each other, as the terminal does. */
export function pictureOf(
	regions: readonly Region[],
	{columns, rows, theme}: Display,
): Pick<Picture, 'rows' | 'paper'> {
	const screen = Array.from({length: rows}, () => Array.from({length: columns}, () => blank));
	for (const {x, y, width, height, lines} of regions) {
		for (let row = 0; row < height && y + row < rows; row++) {
			const cells = fit(lines[row] ?? [], width).flatMap(span => cellsOf(span));
			screen[y + row]!.splice(x, cells.length, ...cells);
		}
	}

	const {background, text} = papers[theme.name];
	return {
		rows: screen.map(cells => joined(cells.slice(0, columns), theme)),
		paper: {background: toHex(background), text: toHex(text)},
	};
}
