import stringWidth from 'string-width';
import type {Size} from '../pane.js';
import {fit, restyle, space, span, type Line, type Span} from '../text/line.js';
import {stateGlyphs, type Style, type Theme} from '../theme.js';
import {isInTrouble, type HostLook} from './cells.js';
import type {TileShape} from './plans.js';

const spellsState = ({height}: TileShape) => height > 3;

/** The line of a cell that has the host's name. */
export const nameLineOf = (cell: TileShape): number =>
	Math.floor((cell.height - (spellsState(cell) ? 2 : 1)) / 2);

/** What the state alone does not tell. */
function remarkOn({state, isArmed, isDown, isServing}: HostLook): string | undefined {
	if (isArmed) {
		return 'armed';
	}

	if (isDown && state !== 'unreachable') {
		return 'down';
	}

	return state === 'failed' && isServing ? 'serving' : undefined;
}

/** `height` lines with the name, and the state where there is room, in their middle. */
function faceOf(look: HostLook, cell: TileShape, {width, height}: Size): Line[] {
	const label = `${stateGlyphs[look.state]} ${look.name}`;
	const remark = remarkOn(look);
	const fullest = (wordings: readonly string[]) =>
		wordings.find(text => stringWidth(text) <= width);
	const lines = [
		[
			{
				text: fullest(look.isSelected ? [`[${label}]`] : []) ?? label,
				isBold: true,
				isUnderlined: look.isArmed,
			},
		],
		...(spellsState(cell)
			? [[span(fullest([...(remark ? [`${look.state}, ${remark}`] : []), look.state]) ?? '')]]
			: []),
	];
	const above = Math.floor((height - lines.length) / 2);
	return Array.from({length: height}, (_, row) => fit(lines[row - above] ?? [], width, 'centre'));
}

function styleOf(look: HostLook, {hasColour}: Theme): Style {
	if (!hasColour) {
		return {fill: isInTrouble(look) ? look.state : undefined};
	}

	return look.state === 'pending' ? {fill: 'surface', tone: 'muted'} : {fill: look.state};
}

function framed({isSelected, isMarked}: HostLook, face: readonly Line[], width: number): Line[] {
	const [topLeft, topRight, bottomLeft, bottomRight, across = '', down = ''] =
		isSelected || isMarked ? '┏┓┗┛━┃' : '╭╮╰╯─│';
	const frame = (text: string) =>
		span(text, isMarked ? 'accent' : isSelected ? undefined : 'faint');
	const bar = across.repeat(width - 2);
	return [
		[frame(topLeft + bar + topRight)],
		...face.map(line => [frame(down), ...line, frame(down)]),
		[frame(bottomLeft + bar + bottomRight)],
	];
}

/** A block of the state's colour. It is framed if selected or marked, or if there is no colour. */
export function tile(look: HostLook, cell: TileShape, theme: Theme): Line[] {
	const width = cell.width - 1;
	const style = styleOf(look, theme);
	const face = (size: Size, shown = look) =>
		faceOf(shown, cell, size).map(line => restyle(line, style));
	if (cell.height < 3) {
		// A flat tile has its mark at its two ends, which then are the selection's brackets too.
		const [left, right] = [...(look.isSelected ? '[]' : '┃┃')].map((text): Span => ({
			text,
			fill: 'accent',
		}));
		const line = look.isMarked
			? [left!, ...face({width: width - 2, height: 1}, {...look, isSelected: false})[0]!, right!]
			: face({width, height: 1})[0]!;
		return [[space(1), ...line], [space(cell.width)]];
	}

	// Two lines of text can be centred only in an even height, so an odd one leaves a row spare.
	const spare = spellsState(cell) && cell.height % 2 === 1 ? [[space(width)]] : [];
	const height = cell.height - spare.length;
	const edge = (glyph: string) => [span(glyph.repeat(width), style.fill)];
	const block = () =>
		spare.length > 0
			? face({width, height})
			: [edge('▄'), ...face({width, height: height - 2}), edge('▀')];
	const hasFrame = look.isSelected || look.isMarked || !theme.hasColour || theme.isAscii;
	return [
		...(hasFrame ? framed(look, face({width: width - 2, height: height - 2}), width) : block()),
		...spare,
	].map(line => [space(1), ...line]);
}
