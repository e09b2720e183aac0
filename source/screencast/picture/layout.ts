import {palettes} from '../../ui/theme.js';
import type {Film} from '../film.js';
import {papers, xtermColour, type Colour, type Paper} from './colours.js';

export type Box = {
	readonly x: number;
	readonly y: number;
	readonly width: number;
	readonly height: number;
};

/** Where things go in a picture, in whole pixels, so that edges are sharp. */
export type PictureLayout = {
	readonly width: number;
	readonly height: number;
	readonly paper: Paper;
	/** The first cell. */
	readonly cell: Box;
	/** From the top of a cell. */
	readonly baseline: number;
	readonly underline: number;
	/** The thickness of a light line. */
	readonly stroke: number;
	/** Shows how far an animation has played, since an image has no controls. */
	readonly progress: Box & {readonly colour: Colour};
};

const cellWidth = 10;

export function layOutPicture({columns, rows, theme}: Film, scale: number): PictureLayout {
	const unit = Math.round(cellWidth * scale);
	const cell = {
		x: Math.round(unit * 1.6),
		y: Math.round(unit * 1.8),
		width: unit,
		height: 2 * Math.round(unit * 1.1),
	};
	const width = columns * cell.width + cell.x * 2;
	const height = rows * cell.height + cell.y * 2;
	const stroke = Math.max(1, Math.round(unit / 7));
	const baseline = Math.round(cell.height * 0.77);
	const progress = {
		x: cell.x,
		y: height - Math.round(cell.y / 2) - stroke,
		width: columns * cell.width,
		height: stroke * 2,
		colour: xtermColour(palettes[theme].accent.fill),
	};
	return {
		width,
		height,
		paper: papers[theme],
		cell,
		baseline,
		underline: baseline + stroke,
		stroke,
		progress,
	};
}

export const boxOf = (
	{cell}: PictureLayout,
	row: number,
	column: number,
	columns: number,
): Box => ({
	x: cell.x + column * cell.width,
	y: cell.y + row * cell.height,
	width: columns * cell.width,
	height: cell.height,
});
