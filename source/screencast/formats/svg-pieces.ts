import {isSamePen, runsOf, type Cell} from '../picture/cells.js';
import {toHex} from '../picture/colours.js';
import {boldFont, lackingIn, typefaceFor, type Typeface} from '../picture/font.js';
import {drawShape, drawUnderline, escapeXml, filledBox} from '../picture/svg-markup.js';
import {boxOf, type PictureLayout} from '../picture/layout.js';
import {shapes} from '../picture/box-shapes.js';

type Run = readonly Cell[];

/** Called for each text that is drawn, with the face that it is set in. */
export type OnText = (text: string, typeface: Typeface) => void;

/**
 * A line reaches this far into the corner that it meets, or a scaled picture would show a nick
 * there.
 */
const overlap = 1;

const isBlank = (cell: Cell | undefined) => cell === undefined || cell.text === ' ';

/**
 * Whether a character is sure to be one cell wide. A browser takes what our font lacks from another
 * font, at another width.
 */
const keepsToGrid = ({text, width}: Cell) =>
	text <= '~' ? text.length === 1 : width === 1 && lackingIn(text).length === 0;

function belongs(cell: Cell, before: Cell): boolean {
	if (cell.column !== before.column + before.width || !isSamePen(cell.pen, before.pen)) {
		return false;
	}

	return shapes.has(cell.text) || shapes.has(before.text)
		? cell.text === before.text && shapes.get(cell.text)!.stretches === 'across'
		: keepsToGrid(cell) === keepsToGrid(before);
}

const isUpright = ({text, pen}: Cell) =>
	shapes.get(text)?.stretches === 'down' && pen.back === undefined && !pen.isUnderlined;

/**
 * Draws frames as pieces of markup that do not overlap, so that each can come and go by itself, in
 * any order.
 */
export class PieceMaker {
	constructor(
		private readonly page: PictureLayout,
		private readonly onText: OnText,
	) {}

	piecesOf(rows: readonly Run[]): string[] {
		const across = rows.flatMap((cells, row) =>
			runsOf(
				cells.filter(cell => !isUpright(cell)),
				(cell, before) => cell.pen.back === before.pen.back,
			).flatMap(run => {
				const {back} = run[0]!.pen;
				const inks = this.inks(run, row);
				return back === undefined ? inks : [filledBox(this.boxOf(run, row), back) + inks.join('')];
			}),
		);
		return [...across, ...this.uprights(rows)];
	}

	private boxOf(run: Run, row: number) {
		const [first, last] = [run[0]!, run.at(-1)!];
		return boxOf(this.page, row, first.column, last.column + last.width - first.column);
	}

	private colourOf({pen}: Cell) {
		return pen.front ?? this.page.paper.text;
	}

	private inks(cells: Run, row: number): string[] {
		// A single space between words is part of the text. Longer ones are gaps.
		const shown = cells.filter(
			(cell, index) => !isBlank(cell) || !(isBlank(cells[index - 1]) || isBlank(cells[index + 1])),
		);
		const words = runsOf(shown, belongs)
			.map(run => run.slice(isBlank(run[0]) ? 1 : 0, isBlank(run.at(-1)) ? -1 : undefined))
			.filter(run => run.length > 0);
		const underlined = runsOf(cells, (cell, before) => isSamePen(cell.pen, before.pen)).filter(
			run => run[0]!.pen.isUnderlined,
		);
		return [
			...words.map(run => this.ink(run, row)),
			...underlined.map(run =>
				drawUnderline(this.boxOf(run, row), this.page, this.colourOf(run[0]!)),
			),
		];
	}

	private ink(run: Run, row: number): string {
		const first = run[0]!;
		const box = this.boxOf(run, row);
		const shape = shapes.get(first.text);
		if (shape) {
			const reach = shape.kind === 'line' && shape.stretches === 'across' ? overlap : 0;
			return drawShape(
				shape,
				{...box, x: box.x - reach, width: box.width + reach * 2},
				this.page,
				this.colourOf(first),
			);
		}

		const text = run.map(cell => cell.text).join('');
		const typeface = typefaceFor(text, first.pen.isBold);
		this.onText(text, typeface);
		const fill = first.pen.front === undefined ? '' : ` fill="${toHex(first.pen.front)}"`;
		const weight = typeface === boldFont ? ' class="b"' : '';
		const place = `x="${box.x}" y="${box.y + this.page.baseline}" textLength="${box.width}"`;
		return `<text ${place}${fill}${weight}>${escapeXml(text)}</text>`;
	}

	/**
	 * A line down several rows is one shape, or it would show a seam at each when the picture is
	 * scaled.
	 */
	private uprights(rows: readonly Run[]): string[] {
		const found = rows
			.flatMap((cells, row) => cells.filter(cell => isUpright(cell)).map(cell => ({cell, row})))
			.sort((a, b) => a.cell.column - b.cell.column);
		const continues = (cell: Cell, above: Cell) =>
			cell.column === above.column && cell.text === above.text && isSamePen(cell.pen, above.pen);
		const lines = runsOf(
			found,
			({cell, row}, above) => row === above.row + 1 && continues(cell, above.cell),
		);
		return lines.map(line => {
			const {cell, row} = line[0]!;
			const box = this.boxOf([cell], row);
			return drawShape(
				shapes.get(cell.text)!,
				{...box, y: box.y - overlap, height: box.height * line.length + overlap * 2},
				this.page,
				this.colourOf(cell),
			);
		});
	}
}
