import {cached} from '../../base/cached.js';
import type {Size} from '../pane.js';
import {space, widthOf, type Line, type Span} from '../text/line.js';
import type {Theme, Tone} from '../theme.js';
import type {TileShape} from './grid-plans.js';
import {canBeRinged, tileFace, type TileLook} from './tile-face.js';

export type Placed<Item> = {readonly x: number; readonly y: number; readonly item: Item};

/** The coloured part of a cell. The rest is the gap to its neighbours, which holds its ring. */
export const faceSizeOf = ({width, height}: TileShape): Size => ({
	width: width - (width >= 18 ? 2 : 1),
	height: height - 1,
});

/** A character cell's two halves, each as high as the cell is wide. */
type Halves = {upper?: Tone; lower?: Tone};

function drawHalves({upper, lower}: Halves, {hasColour}: Theme): Span {
	if (upper && lower) {
		return upper === lower || !hasColour
			? {text: '█', tone: upper, isBlock: true}
			: {text: '▀', tone: upper, fill: lower, isBlock: true};
	}

	return {text: upper ? '▀' : '▄', tone: upper ?? lower, isBlock: true};
}

/** Rings lie in the gaps, so that a tile with one is larger than the others. */
function ringsOf(tiles: ReadonlyArray<Placed<TileLook>>, {width, height}: Size, theme: Theme) {
	const rows = new Map<number, Map<number, Halves>>();
	const set = (x: number, y: number, halves: Halves) => {
		const row = cached(rows, y, () => new Map<number, Halves>());
		row.set(x, {...row.get(x), ...halves});
	};

	const marked = tiles.filter(({item}) => item.isMarked && canBeRinged(height));
	const selected = tiles.filter(({item}) => item.isSelected);
	for (const {x, y, item} of [...marked, ...selected]) {
		const tone = item.isSelected ? 'strong' : 'accent';
		for (let column = x - 1; column <= x + width; column++) {
			set(column, y - 1, {lower: tone});
			set(column, y + height, {upper: tone});
		}

		for (let row = y; row < y + height; row++) {
			set(x - 1, row, {upper: tone, lower: tone});
			set(x + width, row, {upper: tone, lower: tone});
		}
	}

	return [...rows].flatMap(([y, row]) =>
		[...row].map(([x, halves]): Placed<Line> => ({x, y, item: [drawHalves(halves, theme)]})),
	);
}

/** The pieces of the tiles, line by line, and of the rings around those that stand out. */
export function drawTiles(
	tiles: ReadonlyArray<Placed<TileLook>>,
	cell: TileShape,
	theme: Theme,
): Array<Placed<Line>> {
	const size = faceSizeOf(cell);
	const faces = tiles.flatMap(({x, y, item}) =>
		tileFace(item, size, theme).map((line, row) => ({x, y: y + row, item: line})),
	);
	return [...faces, ...ringsOf(tiles, size, theme)];
}

/** Joins pieces that do not overlap into `count` lines from row `top`. */
export function joinPieces(
	pieces: ReadonlyArray<Placed<Line>>,
	top: number,
	count: number,
): Line[] {
	const lines = Array.from({length: count}, () => ({spans: [] as Span[], end: 0}));
	for (const {x, y, item} of pieces.toSorted((a, b) => a.x - b.x)) {
		const line = lines[y - top];
		if (line) {
			line.spans.push(space(x - line.end), ...item);
			line.end = x + widthOf(item);
		}
	}

	return lines.map(({spans}) => spans);
}
