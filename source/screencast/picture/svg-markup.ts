import {toHex, type Colour} from './colours.js';
import type {Box, PictureLayout} from './layout.js';
import {rectangle, type Shape} from './box-shapes.js';

const entities: Readonly<Record<string, string>> = {'&': '&amp;', '<': '&lt;', '>': '&gt;'};

/** For text between tags. XML has no way to write a control character or a noncharacter. */
export const escapeXml = (text: string): string =>
	text.replaceAll(/[&<>\p{Cc}\uFFFE\uFFFF]/gu, character => entities[character] ?? '\uFFFD');

export const svgTag = ({width, height}: Pick<Box, 'width' | 'height'>, more = ''): string =>
	`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"${more}>`;

/** Crisp edges leave no seam between neighbours, however the picture is scaled. */
export const filledBox = (box: Box, colour: Colour): string =>
	`<path d="${rectangle(box)}" fill="${toHex(colour)}" shape-rendering="crispEdges"/>`;

export function drawShape(shape: Shape, box: Box, {stroke}: PictureLayout, colour: Colour): string {
	const opacity = shape.opacity ? ` opacity="${shape.opacity}"` : '';
	const edges = shape.kind === 'block' ? ' shape-rendering="crispEdges"' : '';
	return `<path d="${shape.path(box, stroke)}" fill="${toHex(colour)}"${opacity}${edges}/>`;
}

export const drawUnderline = (
	box: Box,
	{underline, stroke}: PictureLayout,
	colour: Colour,
): string => filledBox({...box, y: box.y + underline, height: stroke}, colour);

export function drawPaper({width, height, paper, cell}: PictureLayout): string {
	return (
		`<rect x=".5" y=".5" width="${width - 1}" height="${height - 1}" rx="${cell.width}" ` +
		`fill="${toHex(paper.background)}" stroke="${toHex(paper.edge)}"/>`
	);
}
