import stringWidth from 'string-width';
import type {Theme} from '../theme.js';
import {space, type Line} from './line.js';

/** The row of a thickened line that holds its text. */
export const middleOf = (height: number): number => Math.floor((height - 1) / 2);

/**
Draws a line `height` rows high. Spans with a background grow into blocks with their text in the
middle. One row in all is left as a gap to the next line's blocks.
*/
export function thicken(line: Line, height: number, {hasColour, isAscii}: Theme): Line[] {
	const edge = (glyph: string): Line =>
		line.map(({text, fill, target}) =>
			fill && hasColour && !isAscii
				? {text: glyph.repeat(stringWidth(text)), tone: fill, isBlock: true, target}
				: space(stringWidth(text)),
		);
	const solid = line.map(({text, fill, target}) => ({...space(stringWidth(text)), fill, target}));
	const [top, bottom] = height % 2 === 1 ? [edge('▄'), edge('▀')] : [solid, edge(' ')];
	const rows = Array.from({length: height}, (_, row) =>
		row === 0 ? top : row === height - 1 ? bottom : solid,
	);
	return rows.with(middleOf(height), line);
}
