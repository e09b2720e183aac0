import {hostStates, type HostState} from '../../analysis/states.js';
import {
	fit, restyle, space, span, widthOf, type Line, type Span,
} from '../text/line.js';
import {stateGlyphs, type Style, type Theme} from '../theme.js';
import type {Cell} from './plans.js';

/** How a host, or the worst of the hosts that share a cell, is to be shown. */
export type Look = {
	readonly name: string;
	readonly state: HostState;
	readonly isSelected: boolean;
	/** Marked by the user, or pointed out by a lesson or a comparison. */
	readonly isMarked: boolean;
	readonly isArmed: boolean;
	readonly isDown: boolean;
	/** In the running batch, where batches have no rows of their own. */
	readonly isCurrent: boolean;
};

export const glyphOf = (state: HostState): Span => ({text: stateGlyphs[state], tone: state, isBold: state !== 'pending'});

const isInTrouble = ({state}: Look) => state === 'unreachable' || state === 'failed' || state === 'stranded';

function styleOf(look: Look): Style {
	const fill = look.isMarked ? (look.state === 'pending' ? 'muted' : look.state) : (look.isCurrent ? 'surface' : undefined);
	return {
		tone: look.isMarked ? undefined : look.state, fill, isBold: look.isSelected || isInTrouble(look), isUnderlined: look.isArmed,
	};
}

export const nameCell = (look: Look, width: number): Line =>
	[{...styleOf(look), text: `${stateGlyphs[look.state]} `, isUnderlined: false}, ...fit([{...styleOf(look), text: look.name}], width - 2)];

const plainGlyphs = Object.fromEntries(hostStates.map((state): [HostState, Line] => [state, [span(stateGlyphs[state], state)]]));

/** Trouble is filled in, so that one such cell stands out among thousands. */
export function glyphCell(look: Look): Line {
	const text = stateGlyphs[look.state];
	if (isInTrouble(look)) {
		return [{text, fill: look.state, isBold: true}];
	}

	return look.isMarked || look.isCurrent || look.isArmed || look.isSelected ? [{...styleOf(look), text}] : plainGlyphs[look.state]!;
}

/** Joins neighbours of one style, so that a row of a thousand cells is a few spans. */
function merged(cells: readonly Line[]): Line {
	const spans: Span[] = [];
	let start = 0;
	for (const [index, cell] of cells.entries()) {
		if (cell !== cells[index + 1]) {
			const times = index + 1 - start;
			spans.push(...cell.map(part => ({...part, text: part.text.repeat(times)})));
			start = index + 1;
		}
	}

	return spans;
}

/** Cells in a row, each after a gap that holds the selection's brackets. */
export function cellRow(looks: readonly Look[], cell: Cell, draw: (look: Look) => Line, contentWidth: number): Line {
	const gap = cell.width - contentWidth;
	if (gap === 0) {
		return [space(1), ...merged(looks.map(look => look.isSelected ? restyle(draw(look), {tone: undefined, fill: isInTrouble(look) ? look.state : 'accent', isUnderlined: true}) : draw(look)))];
	}

	const bracket = (text: string): Span => ({text, isBold: true});
	const blank = (index: number): Span => ({text: ' ', fill: gap === 1 && looks[index]?.isCurrent && looks[index - 1]?.isCurrent ? 'surface' : undefined});
	const before = (index: number) => looks[index]?.isSelected ? bracket('[') : (gap === 1 && looks[index - 1]?.isSelected ? bracket(']') : blank(index));
	const after = (look: Look) => gap === 1 ? [] : [look.isSelected ? bracket(']') : space(1), space(gap - 2)];
	return [...looks.flatMap((look, index) => [before(index), ...draw(look), ...after(look)]), before(looks.length)];
}

function tileText(look: Look, width: number, height: number): Line[] {
	const label = `${stateGlyphs[look.state]} ${look.name}`;
	const flags = [look.isArmed && 'armed', look.isDown && look.state !== 'unreachable' && 'down'].filter(Boolean).join(', ');
	const name: Line = [{text: look.isSelected && widthOf([span(label)]) + 2 <= width ? `[${label}]` : label, isBold: true, isUnderlined: look.isArmed}];
	const lines = [name, ...[look.state, flags].slice(0, height - 1).filter(text => text !== '' && text.length <= width).map(text => [span(text)])];
	const above = Math.max(0, Math.floor((height - Math.max(2, lines.length)) / 2));
	return Array.from({length: height}, (_, row) => fit(lines[row - above] ?? [], width, 'centre'));
}

/** A block of the state's colour. Without colour, and for the selected or a marked host, it has a frame. */
export function tile(look: Look, cell: Cell, theme: Theme): Line[] {
	const width = cell.width - 1;
	const isQuiet = look.state === 'pending';
	const style: Style = theme.hasColour ? {fill: isQuiet ? 'surface' : look.state, tone: isQuiet ? 'muted' : undefined} : {fill: isInTrouble(look) ? look.state : undefined};
	const face = (faceWidth: number, height: number) => tileText(look, faceWidth, height).map(line => restyle(line, style));
	const edge = (glyph: string): Line => theme.hasColour && !theme.isAscii ? [span(glyph.repeat(width), style.fill)] : [];
	if (cell.height < 3) {
		return [[span(look.isMarked ? '◆' : ' ', 'accent'), ...face(width, 1)[0]!], [space(cell.width)]];
	}

	let lines: Line[];
	if (look.isSelected || look.isMarked || edge('▄').length === 0) {
		const [topLeft, topRight, bottomLeft, bottomRight, across = '', down = ''] = look.isSelected || look.isMarked ? '┏┓┗┛━┃' : '╭╮╰╯─│';
		const frame = (text: string) => span(text, look.isMarked ? 'accent' : (look.isSelected ? undefined : 'faint'));
		const bar = across.repeat(width - 2);
		lines = [[frame(topLeft + bar + topRight)], ...face(width - 2, cell.height - 2).map(line => [frame(down), ...line, frame(down)]), [frame(bottomLeft + bar + bottomRight)]];
	} else {
		lines = [edge('▄'), ...face(width, cell.height - 2), edge('▀')];
	}

	return lines.map(line => [space(1), ...line]);
}
