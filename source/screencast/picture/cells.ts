import stringWidth from 'string-width';
import {xtermColour, type Colour} from './colours.js';

/** How a character is drawn. Where a colour is missing, the page's own applies. */
export type Pen = {
	readonly front?: Colour;
	readonly back?: Colour;
	readonly isBold?: boolean;
	readonly isUnderlined?: boolean;
};

/** One character as a reader sees it, with its accents. A wide one takes two columns. */
export type Cell = {
	readonly text: string;
	readonly column: number;
	readonly width: number;
	readonly pen: Pen;
};

// eslint-disable-next-line no-control-regex -- It matches colour codes.
const colourCode = /\u001B\[([\d;]*)m/;

const switches: Readonly<Record<number, Pen>> = {
	1: {isBold: true},
	22: {isBold: undefined},
	4: {isUnderlined: true},
	24: {isUnderlined: undefined},
	39: {front: undefined},
	49: {back: undefined},
};

/** Reads the codes that ui/text/paint.ts writes, and the resets that Ink puts between them. */
function penAfter(before: Pen, parameters: string): Pen {
	const codes = parameters.split(';').map(Number);
	let pen = before;
	for (let index = 0; index < codes.length; index++) {
		const code = codes[index]!;
		if (code === 38 || code === 48) {
			index += 2;
			pen = {...pen, [code === 38 ? 'front' : 'back']: xtermColour(codes[index]!)};
		} else {
			pen = code === 0 ? {} : {...pen, ...switches[code]};
		}
	}

	return pen;
}

export const isSamePen = (a: Pen, b: Pen): boolean =>
	a.front === b.front &&
	a.back === b.back &&
	a.isBold === b.isBold &&
	a.isUnderlined === b.isUnderlined;

/** Nothing in these ranges joins its neighbour. Segmenting is slow, so it is kept for the rest. */
const standalone = /^[ -\u02FF\u2010-\u2027\u2190-\u25FF]*$/;
const segmenter = new Intl.Segmenter('en');
const charactersOf = (text: string) =>
	standalone.test(text) ? text : [...segmenter.segment(text)].map(({segment}) => segment);

/** A row of a frame as a terminal would hold it, with blanks to its full width. */
export function readCells(line: string, columns: number): Cell[] {
	const cells: Cell[] = [];
	let pen: Pen = {};
	let column = 0;
	for (const [index, piece] of `${line}\u001B[0m${' '.repeat(columns)}`
		.split(colourCode)
		.entries()) {
		if (index % 2 === 1) {
			pen = penAfter(pen, piece);
			continue;
		}

		for (const text of charactersOf(piece)) {
			const width = stringWidth(text);
			if (width > 0 && column + width <= columns) {
				cells.push({
					text,
					column,
					width,
					pen,
				});
				column += width;
			}
		}
	}

	return cells;
}

/** Cuts a list wherever an item does not belong with the one before it. */
export function runsOf<Item>(
	items: readonly Item[],
	belongs: (item: Item, before: Item) => boolean,
): Item[][] {
	const runs: Item[][] = [];
	for (const [index, item] of items.entries()) {
		if (index > 0 && belongs(item, items[index - 1]!)) {
			runs.at(-1)!.push(item);
		} else {
			runs.push([item]);
		}
	}

	return runs;
}
