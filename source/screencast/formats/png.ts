import type {Encoder, Film, WriteChunk} from '../film.js';
import {readCells} from '../picture/cells.js';
import {drawCell} from '../picture/cell-outlines.js';
import {drawPaper, filledBox, svgTag} from '../picture/svg-markup.js';
import {boxOf, layOutPicture} from '../picture/layout.js';
import {rasterize} from '../picture/rasterize.js';

export default function encodePng(film: Film, write: WriteChunk): Encoder {
	const page = layOutPicture(film, film.scale);
	return {
		add({lines}) {
			const cells = lines.flatMap((line, row) =>
				readCells(line, film.columns).map(cell => ({
					cell,
					box: boxOf(page, row, cell.column, cell.width),
				})),
			);
			const backs = cells.map(({cell: {pen}, box}) =>
				pen.back === undefined ? '' : filledBox(box, pen.back),
			);
			const inks = cells.map(({cell, box}) =>
				drawCell(cell, box, page, cell.pen.front ?? page.paper.text),
			);
			write(
				rasterize([svgTag(page), drawPaper(page), ...backs, ...inks, '</svg>'].join(''), image =>
					image.asPng(),
				),
			);
		},
		end: () => undefined,
	};
}
