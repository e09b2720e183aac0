/* eslint-disable @typescript-eslint/triple-slash-reference -- Only the page has a document. */
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import type {Point} from '../../session/binding.js';
import type {Picture, Stretch} from '../messages.js';

/** Of DejaVu Sans Mono, as shares of its size. Rows no taller than this let boxes and blocks join. */
const [advance, lineHeight] = [1233 / 2048, 1.16];

/** The grids to aim for, each with the narrowest cell in pixels that is worth it. */
const grids = [
	{columns: 104, rows: 31, leastCell: 8},
	{columns: 80, rows: 24, leastCell: 6},
	{columns: 60, rows: 20, leastCell: 0},
];
const widestCell = 16;

/** A phone is tall, and a grid stretched to its height would only be emptier. */
const mostRowsPerColumn = 0.7;

function spanFor(stretch: Stretch): HTMLElement {
	const span = document.createElement('span');
	span.textContent = stretch.text;
	Object.assign(span.style, {
		width: `calc(${stretch.width} * var(--cell))`,
		color: stretch.colour,
		background: stretch.background,
		fontWeight: stretch.isBold && 'bold',
		textDecoration: stretch.isUnderlined && 'underline',
		// Blocks are drawn half a pixel larger, or faint seams would show between them.
		textShadow:
			/^[ \u2580-\u259F]+$/.test(stretch.text) &&
			'0.5px 0.5px, -0.5px -0.5px, 0.5px -0.5px, -0.5px 0.5px',
		cursor: stretch.isClickable && 'pointer',
	});
	return span;
}

/** The rows of text that stand in for a terminal. */
export class PageScreen {
	private cell = {width: 1, height: 1};
	private readonly drawn: string[] = [];

	constructor(
		private readonly room: HTMLElement,
		private readonly grid: HTMLElement,
	) {}

	/** Sizes the letters for the room, in whole device pixels, and gives how many there is room for. */
	fit(): {columns: number; rows: number} {
		const {clientWidth: width, clientHeight: height} = this.room;
		const whole = (pixels: number) =>
			Math.max(1, Math.floor(pixels * devicePixelRatio)) / devicePixelRatio;
		const cellFor = ({columns, rows}: (typeof grids)[number]) =>
			whole(Math.min(widestCell, width / columns, ((height / rows - 1) * advance) / lineHeight));
		const cell = cellFor(grids.find(grid => cellFor(grid) >= grid.leastCell)!);
		this.cell = {
			width: cell,
			height: whole((cell / advance) * lineHeight + 0.75 / devicePixelRatio),
		};
		this.grid.style.setProperty('--cell', `${this.cell.width}px`);
		this.grid.style.setProperty('--row', `${this.cell.height}px`);
		this.grid.style.fontSize = `${cell / advance}px`;
		const columns = Math.floor(width / this.cell.width);
		const rows = Math.min(
			Math.floor(height / this.cell.height),
			Math.floor(columns * mostRowsPerColumn),
		);
		return {columns, rows};
	}

	/** Rows that have not changed are left as they are, and so is any text selected in them. */
	draw({rows}: Picture): void {
		const {grid, drawn} = this;
		while (grid.children.length > rows.length) {
			grid.lastElementChild!.remove();
		}

		drawn.length = grid.children.length;
		for (const [index, stretches] of rows.entries()) {
			const key = JSON.stringify(stretches);
			if (key !== drawn[index]) {
				if (index === grid.children.length) {
					grid.append(document.createElement('div'));
				}

				grid.children[index]!.replaceChildren(...stretches.map(stretch => spanFor(stretch)));
				drawn[index] = key;
			}
		}
	}

	pointAt({clientX, clientY}: MouseEvent): Point {
		const {left, top} = this.grid.getBoundingClientRect();
		return {
			column: Math.floor((clientX - left) / this.cell.width),
			row: Math.floor((clientY - top) / this.cell.height),
		};
	}
}
