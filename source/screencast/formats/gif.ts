import {GifWriter} from 'omggif';
import type {Encoder, Film, Frame, WriteChunk} from '../film.js';
import {isSamePen, readCells, type Cell} from '../picture/cells.js';
import {boxOf, layOutPicture, type Box, type PictureLayout} from '../picture/layout.js';
import {Patch, stampsFor, transparent} from './gif-patch.js';

type Change = {readonly cell: Cell; readonly box: Box};

const keepPicture = 1;

/** In hundredths of a second, which a GIF counts in. */
const progressInterval = 50;

const isBlank = ({text, pen}: Cell) => text === ' ' && !pen.isUnderlined;

/** Whether two cells look the same. The colour and weight of a blank do not show. */
const looksSame = (a: Cell, b?: Cell) =>
	a.text === b?.text &&
	(isBlank(a) && isBlank(b) ? a.pen.back === b.pen.back : isSamePen(a.pen, b.pen));

function around(changes: readonly Change[], page: PictureLayout): Box {
	const first = changes[0]?.box ?? page.cell;
	const last = changes.at(-1)?.box ?? page.cell;
	const x = Math.min(first.x, ...new Set(changes.map(({box}) => box.x)));
	const right = Math.max(
		first.x + first.width,
		...new Set(changes.map(({box}) => box.x + box.width)),
	);
	return {
		x,
		y: first.y,
		width: right - x,
		height: last.y + last.height - first.y,
	};
}

function blankPage({width, height, paper}: PictureLayout): Patch {
	const inset = (by: number) => ({
		x: by,
		y: by,
		width: width - by * 2,
		height: height - by * 2,
	});
	return new Patch(inset(0)).fill(inset(0), paper.edge).fill(inset(1), paper.background);
}

/** After the first frame, only the cells that changed are drawn. */
class GifEncoder implements Encoder {
	private readonly page: PictureLayout;
	private readonly stampOf: (cell: Cell) => Uint8Array;
	private readonly buffer: Uint8Array;
	private readonly writer: GifWriter;
	private readonly shown: Array<{line: string; cells: Map<number, Cell>}> = [];
	private progress = 0;

	constructor(
		private readonly film: Film,
		private readonly write: WriteChunk,
	) {
		this.page = layOutPicture(film, film.scale);
		this.stampOf = stampsFor(this.page);
		const {width, height} = this.page;
		// At worst a pixel takes twelve bits.
		this.buffer = new Uint8Array(width * height * 2);
		this.writer = new GifWriter(this.buffer, width, height, {loop: film.loops ? 0 : undefined});
	}

	add({lines, start, end}: Frame): void {
		const changes = lines.flatMap((line, row) => this.changesIn(line, row));
		const {paper} = this.page;
		const patch = start === 0 ? blankPage(this.page) : new Patch(around(changes, this.page));
		for (const {cell, box} of changes) {
			patch.stamp(
				box,
				this.stampOf(cell),
				cell.pen.front ?? paper.text,
				cell.pen.back ?? paper.background,
			);
		}

		// The progress line moves in patches of its own, so that it does not stretch those of the
		// screen down to it.
		const length = (end - start) / 10;
		const parts = Math.max(2, Math.round(length / progressInterval));
		const timeOf = (part: number) => start / 10 + Math.round((length * part) / parts);
		for (let part = 0; part < parts; part++) {
			this.writePatch(
				part === 0 ? patch : this.advanceTo(timeOf(part + 1) * 10),
				timeOf(part + 1) - timeOf(part),
			);
		}
	}

	end(): void {
		this.flush(this.writer.end());
	}

	private changesIn(line: string, row: number): Change[] {
		const before = this.shown[row];
		if (line === before?.line) {
			return [];
		}

		const cells = readCells(line, this.film.columns);
		this.shown[row] = {line, cells: new Map(cells.map(cell => [cell.column, cell]))};
		const isNew = cells.map(cell => !looksSame(cell, before?.cells.get(cell.column)));
		// A lone transparent cell takes more bytes than drawing it again.
		const drawn = cells.filter(
			(_, index) => isNew[index]! || (isNew[index - 1] && isNew[index + 1]),
		);
		return drawn.map(cell => ({cell, box: boxOf(this.page, row, cell.column, cell.width)}));
	}

	private advanceTo(time: number): Patch {
		const {progress} = this.page;
		const reached = Math.ceil((progress.width * time) / this.film.milliseconds);
		const from = Math.min(this.progress, reached - 1);
		this.progress = reached;
		const box = {...progress, x: progress.x + from, width: reached - from};
		return new Patch(box).fill(box, progress.colour);
	}

	private writePatch({box, pixels, palette}: Patch, delay: number): void {
		// omggif's types ask for an array, but it only indexes the pixels.
		this.flush(
			this.writer.addFrame(box.x, box.y, box.width, box.height, pixels as unknown as number[], {
				palette,
				delay,
				transparent,
				disposal: keepPicture,
			}),
		);
	}

	private flush(length: number): void {
		this.write(this.buffer.subarray(0, length));
		this.writer.setOutputBufferPosition(0);
	}
}

export default function encodeGif(film: Film, write: WriteChunk): Encoder {
	return new GifEncoder(film, write);
}
