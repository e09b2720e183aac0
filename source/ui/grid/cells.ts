import {hostStates, type HostState} from '../../timeline/host-states.js';
import {fit, restyle, space, span, type Line, type Span} from '../text/line.js';
import {glyphs, stateGlyphs} from '../glyphs.js';
import type {Style, Theme} from '../theme.js';
import type {TileShape} from './grid-plans.js';

/** How a host, or the worst of the hosts that share a cell, is to be shown. */
export type HostLook = {
	readonly name: string;
	readonly state: HostState;
	readonly isSelected: boolean;
	/** Marked by the user, or pointed out by a lesson or a comparison. */
	readonly isMarked: boolean;
	readonly isArmed: boolean;
	readonly isRestarting: boolean;
	/** In the running batch, where batches have no rows of their own. */
	readonly isCurrent: boolean;
};

export const glyphOf = (state: HostState): Span => ({
	text: stateGlyphs[state],
	tone: state,
	isBold: state !== 'pending',
});

export const isInTrouble = ({state}: Pick<HostLook, 'state'>) =>
	state === 'unreachable' || state === 'failed' || state === 'stranded';

const styleOf = (look: HostLook): Style => ({
	tone: look.state,
	fill: look.isCurrent ? 'surface' : undefined,
	isBold: look.isSelected || isInTrouble(look),
	isUnderlined: look.isArmed,
});

const glyphFor = (look: HostLook) =>
	look.isRestarting && !isInTrouble(look) ? glyphs.restarting : stateGlyphs[look.state];

/**
A glyph and a name, filled in once the rollout has reached the host. A mark colours only the name,
so that the glyph still shows the state.
*/
export function nameCell(look: HostLook, width: number, {hasColour}: Theme): Line {
	const style = styleOf(look);
	const isFilled = hasColour ? look.state !== 'pending' : isInTrouble(look);
	const own: Style = isFilled ? {...style, tone: undefined, fill: look.state} : style;
	const highlight = look.isSelected ? 'strong' : look.isMarked ? 'accent' : undefined;
	const name: Style = highlight ? {...own, tone: undefined, fill: highlight} : own;
	return [
		{...own, text: `${glyphFor(look)} `, isUnderlined: false},
		...restyle(fit([span(look.name)], width - 2), name),
	];
}

const plainGlyphs = Object.fromEntries(
	hostStates.map((state): [HostState, Line] => [
		state,
		[{text: stateGlyphs[state], tone: state, isBlock: state !== 'pending'}],
	]),
);

/** Trouble is filled in, so that one such cell stands out among thousands. */
export function glyphCell(look: HostLook): Line {
	const text = glyphFor(look);
	if (isInTrouble(look) || look.isRestarting) {
		return [{text, fill: look.state, isBold: true}];
	}

	if (look.isMarked) {
		return [
			look.state === 'pending' ? {text, tone: 'pending', fill: 'ahead'} : {text, fill: look.state},
		];
	}

	return look.isCurrent || look.isArmed || look.isSelected
		? [{...styleOf(look), text}]
		: plainGlyphs[look.state]!;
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
export function cellRow(
	looks: readonly HostLook[],
	cell: TileShape,
	draw: (look: HostLook) => Line,
	contentWidth: number,
): Line {
	const gap = cell.width - contentWidth;
	if (gap === 0) {
		const selected = (look: HostLook) =>
			restyle(draw(look), {
				tone: undefined,
				fill: isInTrouble(look) ? look.state : 'strong',
				isUnderlined: true,
			});
		return [
			space(1),
			...merged(looks.map(look => (look.isSelected ? selected(look) : draw(look)))),
		];
	}

	const bracket = (text: string): Span => ({text, fill: 'strong', isBold: true});
	const blank = (index: number): Span => ({
		text: ' ',
		fill:
			gap === 1 && looks[index]?.isCurrent && looks[index - 1]?.isCurrent ? 'surface' : undefined,
	});
	const before = (index: number) =>
		looks[index]?.isSelected
			? bracket('[')
			: gap === 1 && looks[index - 1]?.isSelected
				? bracket(']')
				: blank(index);
	const after = (look: HostLook) =>
		gap === 1 ? [] : [look.isSelected ? bracket(']') : space(1), space(gap - 2)];
	return [
		...looks.flatMap((look, index) => [before(index), ...draw(look), ...after(look)]),
		before(looks.length),
	];
}
