// Lines and blocks are drawn to the edges of their cells. A font's own would leave gaps between
// rows.
import type {Box} from './layout.js';

/** `stretches` is the direction in which a run of the character can be drawn as one shape. */
export type Shape = {
	readonly kind: 'line' | 'block';
	readonly stretches?: 'across' | 'down';
	readonly opacity?: number;
	path(box: Box, stroke: number): string;
};

export const rectangle = ({x, y, width, height}: Box): string =>
	`M${x} ${y}h${width}v${height}h${-width}z`;

/** Where lines of a thickness run through a box. */
const crossing = ({x, y, width, height}: Box, thickness: number) => ({
	left: x + Math.floor((width - thickness) / 2),
	top: y + Math.floor((height - thickness) / 2),
});

/** `arms` holds a letter for each edge that the line reaches: up, down, left, right. */
function line(arms: string, weight: number): Shape {
	return {
		kind: 'line',
		stretches: ({lr: 'across', ud: 'down'} as const)[arms],
		path(box, stroke) {
			const thickness = stroke * weight;
			const {left, top} = crossing(box, thickness);
			const [x, right] = [
				arms.includes('l') ? box.x : left,
				arms.includes('r') ? box.x + box.width : left + thickness,
			];
			const [y, bottom] = [
				arms.includes('u') ? box.y : top,
				arms.includes('d') ? box.y + box.height : top + thickness,
			];
			const across = `M${x} ${top}H${right}v${thickness}H${x}z`;
			const down = `M${left} ${y}h${thickness}V${bottom}H${left}z`;
			return (/[lr]/.test(arms) ? across : '') + (/[ud]/.test(arms) ? down : '');
		},
	};
}

/** A corner that opens to the right (1) or left (-1), and down (1) or up (-1). */
function roundCorner(across: 1 | -1, down: 1 | -1): Shape {
	return {
		kind: 'line',
		path(box, stroke) {
			const {left, top} = crossing(box, stroke);
			const inner = Math.floor((box.width - stroke) / 2);
			const outer = inner + stroke;
			const outside = {x: across === 1 ? left : left + stroke, y: down === 1 ? top : top + stroke};
			const edge = {
				x: across === 1 ? box.x + box.width : box.x,
				y: down === 1 ? box.y + box.height : box.y,
			};
			const sweep = across === down ? 1 : 0;
			return (
				`M${outside.x} ${edge.y}V${outside.y + down * outer}` +
				`a${outer} ${outer} 0 0 ${sweep} ${across * outer} ${-down * outer}H${edge.x}` +
				`v${down * stroke}H${outside.x + across * outer}` +
				`a${inner} ${inner} 0 0 ${1 - sweep} ${-across * inner} ${down * inner}V${edge.y}z`
			);
		},
	};
}

/** Fills a cell between two heights, in eighths from its top. */
function block(from: number, to: number, opacity?: number): Shape {
	return {
		kind: 'block',
		stretches: 'across',
		opacity,
		path(box) {
			const at = (eighths: number) => Math.round((box.height * eighths) / 8);
			return rectangle({...box, y: box.y + at(from), height: at(to) - at(from)});
		},
	};
}

const armsInOrder = ['lr', 'ud', 'dr', 'dl', 'ur', 'ul', 'udr', 'udl', 'dlr', 'ulr', 'udlr'];

export const shapes: ReadonlyMap<string, Shape> = new Map([
	...['─│┌┐└┘├┤┬┴┼', '━┃┏┓┗┛┣┫┳┻╋'].flatMap((glyphs, heavy) =>
		armsInOrder.map((arms, index) => [glyphs[index]!, line(arms, heavy + 1)] as const),
	),
	['╭', roundCorner(1, 1)],
	['╮', roundCorner(-1, 1)],
	['╰', roundCorner(1, -1)],
	['╯', roundCorner(-1, -1)],
	['▀', block(0, 4)],
	...[...'█▇▆▅▄▃▂▁'].map((glyph, from) => [glyph, block(from, 8)] as const),
	...[...'░▒▓'].map((glyph, index) => [glyph, block(0, 8, (index + 1) / 4)] as const),
]);
