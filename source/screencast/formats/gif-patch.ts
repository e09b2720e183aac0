import {cached} from '../../base/cached.js';
import type {Cell} from '../picture/cells.js';
import {blend, channelsOf, type Colour} from '../picture/colours.js';
import {drawCell} from '../picture/cell-outlines.js';
import {svgTag} from '../picture/svg-markup.js';
import type {Box, PictureLayout} from '../picture/layout.js';
import {rasterize} from '../picture/rasterize.js';

/**
 * How many shades lie between the background and full colour. More would not smooth an edge any
 * further, and would make the file larger.
 */
const fullShade = 4;

const mostColours = 256;
export const transparent = 0;

/** Draws each character once, as the shade of each of its pixels. */
export function stampsFor(page: PictureLayout): (cell: Cell) => Uint8Array {
	const stamps = new Map<string, Uint8Array>();
	return cell =>
		cached(stamps, `${cell.pen.isBold} ${cell.pen.isUnderlined} ${cell.text}`, () => {
			const box = {
				x: 0,
				y: 0,
				width: page.cell.width * cell.width,
				height: page.cell.height,
			};
			const pixels = rasterize(
				`${svgTag(box)}${drawCell(cell, box, page, 0)}</svg>`,
				image => image.pixels,
			);
			return Uint8Array.from({length: pixels.length / 4}, (_, index) =>
				Math.round((pixels[index * 4 + 3]! * fullShade) / 255),
			);
		});
}

const distance = (a: Colour, b: Colour) =>
	channelsOf(a).reduce((sum, channel, index) => sum + Math.abs(channel - channelsOf(b)[index]!), 0);

/**
 * A part of the picture to lay over the last one, with a palette of its own. It is transparent
 * until drawn on.
 */
export class Patch {
	readonly pixels: Uint8Array;
	private readonly colours: Colour[] = [0];
	private readonly ramps = new Map<number, number[]>();

	constructor(readonly box: Box) {
		this.pixels = new Uint8Array(box.width * box.height);
	}

	/** The colours, padded to a power of two, as GIF requires. */
	get palette(): Colour[] {
		return Array.from(
			{length: 2 ** Math.max(1, Math.ceil(Math.log2(this.colours.length)))},
			(_, index) => this.colours[index] ?? 0,
		);
	}

	fill(box: Box, colour: Colour): this {
		const index = this.indexOf(colour);
		for (let y = 0; y < box.height; y++) {
			const start = this.offset(box, y);
			this.pixels.fill(index, start, start + box.width);
		}

		return this;
	}

	stamp(box: Box, shades: Uint8Array, front: Colour, back: Colour): void {
		const ramp = this.rampOf(front, back);
		for (let y = 0; y < box.height; y++) {
			const start = this.offset(box, y);
			for (let x = 0; x < box.width; x++) {
				this.pixels[start + x] = ramp[shades[y * box.width + x]!]!;
			}
		}
	}

	/** The palette's entry for each shade of one colour on another. */
	private rampOf(front: Colour, back: Colour): number[] {
		const indexOfShade = (shade: number) => this.indexOf(blend(back, front, shade / fullShade));
		return cached(this.ramps, front * 0x1_00_00_00 + back, () =>
			Array.from({length: fullShade + 1}, (_, shade) => indexOfShade(shade)),
		);
	}

	private offset({x, y}: Box, row: number): number {
		return (y + row - this.box.y) * this.box.width + x - this.box.x;
	}

	private indexOf(colour: Colour): number {
		const known = this.colours.indexOf(colour, transparent + 1);
		if (known !== -1) {
			return known;
		}

		if (this.colours.length < mostColours) {
			return this.colours.push(colour) - 1;
		}

		const distances = this.colours.map((each, index) =>
			index === transparent ? Infinity : distance(each, colour),
		);
		return distances.indexOf(Math.min(...distances));
	}
}
