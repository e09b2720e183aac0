import {Buffer} from 'node:buffer';
import {cached} from '../../base/cached.js';
import type {Encoder, Film, WriteChunk} from '../film.js';
import {readCells} from '../picture/cells.js';
import {toHex} from '../picture/colours.js';
import {boldFont, fontFamily, metrics, type Typeface} from '../picture/font.js';
import {drawPaper, escapeXml, svgTag} from '../picture/svg-markup.js';
import {layOutPicture, type PictureLayout} from '../picture/layout.js';
import {subsetOf} from '../picture/font-subset.js';
import {PieceMaker} from './svg-pieces.js';

function styleSheet(
	{cell}: PictureLayout,
	used: ReadonlyMap<Typeface, ReadonlySet<string>>,
): string {
	const faces = [...used].map(([typeface, characters]) => {
		const data = Buffer.from(subsetOf(typeface.bytes, characters)).toString('base64');
		const weight = typeface === boldFont ? 700 : 400;
		const source = `url(data:font/ttf;base64,${data})`;
		return `@font-face{font-family:screen;font-weight:${weight};src:${source}}\n`;
	});
	const size = ((cell.width * metrics.em) / metrics.advance).toFixed(3);
	const textStyle = [
		`font:${size}px screen,"${fontFamily}",Menlo,Consolas,monospace`,
		'font-variant-ligatures:none',
		'text-rendering:geometricPrecision',
		'unicode-bidi:bidi-override',
	].join(';');
	return `<style>\n${faces.join('')}text{${textStyle}}.b{font-weight:700}\n</style>\n`;
}

const timing = ({milliseconds, loops}: Film) =>
	`dur="${milliseconds}ms" ${loops ? 'repeatCount="indefinite"' : 'fill="freeze"'}`;

/**
 * What stays to the end needs no animation to be seen, so a viewer that cannot play shows the last
 * frame.
 */
function showBetween(film: Film, start: number, end: number, pieces: readonly string[]): string {
	const stays = end === film.milliseconds;
	const changes = [
		...(start > 0 ? [[0, 'hidden'] as const] : []),
		[start, 'visible'] as const,
		...(stays ? [] : [[end, 'hidden'] as const]),
	];
	const times = changes.map(([time]) => Number((time / film.milliseconds).toFixed(8)));
	const values = changes.map(([, value]) => value);
	const animation =
		`<animate attributeName="visibility" values="${values.join(';')}" ` +
		`keyTimes="${times.join(';')}" calcMode="discrete" ${timing(film)}/>`;
	const opening = stays ? '<g>' : '<g visibility="hidden">';
	return `${opening}${changes.length > 1 ? animation : ''}${pieces.join('')}</g>\n`;
}

/**
 * The progress line. It moves in steps, since a smooth one would have the browser draw the whole
 * picture sixty times a second.
 */
function drawProgress(
	film: Film,
	{progress: {x, y, width, height, colour}}: PictureLayout,
): string {
	const steps = Math.min(200, Math.ceil(film.milliseconds / 500));
	const widths = Array.from({length: steps}, (_, step) => Math.round((width * (step + 1)) / steps));
	return (
		`<rect x="${x}" y="${y}" width="0" height="${height}" fill="${toHex(colour)}">` +
		`<animate attributeName="width" values="${widths.join(';')}" ` +
		`calcMode="discrete" ${timing(film)}/></rect>\n`
	);
}

/** Each piece of the screen is written once, when it goes, with the time that it was on show. */
export default function encodeSvg(film: Film, write: WriteChunk): Encoder {
	const page = layOutPicture(film, 1);
	const used = new Map<Typeface, Set<string>>();
	const maker = new PieceMaker(page, (text, typeface) => {
		const characters = cached(used, typeface, () => new Set<string>());
		for (const character of text + text.normalize()) {
			characters.add(character);
		}
	});

	const shownSince = new Map<string, number>();
	const keepOnly = (pieces: ReadonlySet<string>, now: number) => {
		const gone = new Map<number, string[]>();
		for (const [piece, since] of shownSince) {
			if (!pieces.has(piece)) {
				cached(gone, since, () => []).push(piece);
				shownSince.delete(piece);
			}
		}

		write([...gone].map(([since, group]) => showBetween(film, since, now, group)).join(''));
	};

	const size = {
		width: Math.round(page.width * film.scale),
		height: Math.round(page.height * film.scale),
	};
	const opening = svgTag(
		size,
		` viewBox="0 0 ${page.width} ${page.height}" fill="${toHex(page.paper.text)}" role="img"`,
	);
	write(`${opening}\n<title>${escapeXml(film.title)}</title>\n${drawPaper(page)}\n`);
	return {
		add({lines, start}) {
			const pieces = new Set(maker.piecesOf(lines.map(line => readCells(line, film.columns))));
			keepOnly(pieces, start);
			for (const piece of pieces) {
				cached(shownSince, piece, () => start);
			}
		},
		end() {
			keepOnly(new Set(), film.milliseconds);
			write(`${film.isStill ? '' : drawProgress(film, page)}${styleSheet(page, used)}</svg>\n`);
		},
	};
}
