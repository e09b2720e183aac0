import type {Cell} from './cells.js';
import {toHex, type Colour} from './colours.js';
import {metrics, outlineOf} from './font.js';
import {drawShape, drawUnderline} from './svg-markup.js';
import type {Box, PictureLayout} from './layout.js';
import {shapes} from './box-shapes.js';

function drawGlyph(
	{text, pen}: Cell,
	box: Box,
	{cell, baseline}: PictureLayout,
	colour: Colour,
): string {
	const across = cell.width / metrics.advance;
	// Small letters that end on a pixel's edge look sharp without hinting.
	const up = Math.round(metrics.xHeight * across) / metrics.xHeight;
	const x = box.x + (box.width - cell.width) / 2;
	const matrix = `matrix(${across} 0 0 ${-up} ${x} ${box.y + baseline})`;
	return `<path d="${outlineOf(text, pen.isBold)}" transform="${matrix}" fill="${toHex(colour)}"/>`;
}

/** What a cell shows on its background, as outlines that need no font. */
export function drawCell(cell: Cell, box: Box, page: PictureLayout, colour: Colour): string {
	const shape = shapes.get(cell.text);
	const character = shape
		? drawShape(shape, box, page, colour)
		: drawGlyph(cell, box, page, colour);
	return (
		(cell.text === ' ' ? '' : character) +
		(cell.pen.isUnderlined ? drawUnderline(box, page, colour) : '')
	);
}
