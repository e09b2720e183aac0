import {printable} from '../../base/printable.js';
import type {Release} from '../../timeline/deployed-release.js';
import {stateGlyphs} from '../glyphs.js';
import type {Size} from '../pane.js';
import {bold, fit, join, space, span, widthOf, type Line} from '../text/line.js';
import {canBeLarge, largeText, largeWidthOf} from '../text/large-text.js';
import type {Style, Theme} from '../theme.js';
import {isInTrouble, type HostLook} from './cells.js';
import {releaseWords, type Mark} from './marks.js';
import {pipText, type HostTasks} from './pips.js';

/** All that a tile can say of its host. */
export type TileLook = HostLook &
	HostTasks & {
		readonly release: Release;
		readonly marks: readonly Mark[];
		readonly isServing: boolean;
		/** That of the longest name on the grid. */
		readonly nameWidth: number;
	};

/** Fewer pips than this would say too little. */
const fewestPips = 4;

const fullest = (wordings: readonly Line[], width: number): Line =>
	wordings.find(line => widthOf(line) <= width) ?? [];

/** `left`, and at the right edge the fullest of `rights` that fits beside it. */
function beside(left: Line, rights: readonly Line[], width: number): Line {
	const room = width - widthOf(left);
	return [...left, ...fit(fullest(rights, room), Math.max(0, room), 'right')];
}

/** Levels 0 to 2 are a mark's words, ever shorter. 3 is its glyph, and 4 that with no padding. */
function drawMark({glyph, words, isUrgent}: Mark, level: number): Line {
	const word = level > 2 && glyph ? undefined : (words[level] ?? words.at(-1));
	const text = [glyph, word].filter(Boolean).join(' ');
	return [
		isUrgent ? {text: level < 4 ? ` ${text} ` : text, fill: 'badge', isBold: true} : span(text),
	];
}

/** How briefly the first mark and the others are written, as levels for `drawMark`. */
const brevities = [
	[0, 0],
	[0, 1],
	[0, 3],
	[1, 3],
	[2, 3],
	[3, 3],
	[4, 4],
] as const;

/** Places in `brevities`: the last at which the first mark has words, and the briefest. */
const levels = {shortWords: 4, glyphs: 6};

/** Ways to write the marks, the fullest first. The most important keeps its words longest. */
function markWordings(marks: readonly Mark[]): Line[] {
	const draw = (some: readonly Mark[], [first, rest]: readonly [number, number]) =>
		join(
			some.map((mark, index) => drawMark(mark, index === 0 ? first : rest)),
			space(rest < 3 ? 2 : 1),
		);
	return [
		...brevities.map(level => draw(marks, level)),
		...marks.map((_, dropped) => draw(marks.slice(0, marks.length - dropped), [4, 4])),
	];
}

/** The state, and whether the host takes traffic where the state leaves that open. */
function stateTexts({state, isServing, isRestarting}: TileLook): string[] {
	if (state === 'in-service') {
		return isRestarting ? ['not serving'] : [state, 'serving'];
	}

	if (state !== 'pending' && state !== 'failed') {
		return [state];
	}

	const remarks = isServing ? ['still serving', 'serving'] : ['out of service', 'out'];
	// That a failed host takes traffic is what its colour does not tell.
	const briefest = state === 'failed' && isServing ? remarks : [state];
	return [...remarks.map(remark => `${state}, ${remark}`), ...briefest];
}

/** Pips take the room that the marks need at their shortest, and the marks grow into the rest. */
function pipsAndMarks({pips, marks}: TileLook, width: number, otherwise: readonly Line[]): Line {
	const wordings = markWordings(marks);
	const least = marks.length > 0 ? widthOf(wordings[levels.glyphs]!) + 1 : 0;
	const room = Math.min(width - least, pips.length * 2 + 12 < width ? width : pips.length);
	const text = room >= Math.min(fewestPips, pips.length) ? pipText(pips, room) : '';
	return beside([span(text && `${text} `)], marks.length > 0 ? wordings : otherwise, width);
}

/** A small tile's one line under its name. Words of trouble say more than pips, which give way. */
function onlyDetail(look: TileLook, states: readonly Line[], width: number): Line {
	const [first] = look.marks;
	const crowdsPips = (words: Line) => look.pips.length + widthOf(words) >= width;
	if (!first) {
		return isInTrouble(look) && crowdsPips(states.at(-1)!)
			? beside([], states, width)
			: pipsAndMarks(look, width, states);
	}

	const worded = markWordings(look.marks).slice(0, levels.shortWords + 1);
	return !first.isMinor && crowdsPips(worded.at(-1)!)
		? fullest([...worded, ...markWordings([first])], width)
		: pipsAndMarks(look, width, states);
}

function linesOf(look: TileLook, name: Line, {width, height}: Size): Line[] {
	// A long wording keeps its distance, or it would read as part of the name.
	const releases = releaseWords[look.release].map((text, index, all) => [
		{text: index < all.length - 1 ? ` ${text}` : text, isBold: look.release === 'new'},
	]);
	const states = stateTexts(look).map(text => [span(text)]);
	if (height === 1) {
		return [[...name, ...pipsAndMarks(look, Math.max(0, width - widthOf(name)), releases)]];
	}

	const heading = beside(name, releases, width);
	if (height === 2) {
		return [heading, onlyDetail(look, states, width)];
	}

	const pips = [span(pipText(look.pips, width))];
	const marks = fullest(markWordings(look.marks), width);
	if (height === 3) {
		const state = fullest(
			states.map(line => [...line, space(1)]),
			width + 1 - look.marks.length * 2,
		);
		return look.marks.some(({isMinor}) => !isMinor)
			? [heading, marks, beside([...pips, space(1)], states, width)]
			: [heading, beside(state, markWordings(look.marks), width), pips];
	}

	const latest = height > 5 ? [[span(look.latest ? `last: ${printable(look.latest)}` : '')]] : [];
	// The briefest word for the state may reach into the margin.
	const state = fullest(states, Math.max(width, Math.min(width + 1, widthOf(states.at(-1)!))));
	return [heading, state, pips, ...latest, marks];
}

/** The text of a tile needs this many columns. */
const textWidth = 22;

/** A tile with room to spare has its host's name in large letters, to the left of its text. */
function largeNameOf({name, nameWidth}: TileLook, {width, height}: Size, {isAscii}: Theme) {
	const needed = largeWidthOf(nameWidth) + 3;
	const hasRoom = height >= 4 && width - needed >= textWidth;
	return hasRoom && !isAscii && canBeLarge(name)
		? {rows: largeText(name), width: needed}
		: {rows: [], width: 0};
}

function styleOf(look: TileLook, {hasColour}: Theme): Style {
	const tone = look.isRestarting && look.state === 'in-service' ? 'area' : look.state;
	return {fill: hasColour || isInTrouble(look) ? tone : undefined};
}

/** Rings around tiles of one row would drown them, so those are marked by their names. */
export const canBeRinged = (height: number): boolean => height > 1;

/** A host's tile: a block of its state's colour, which says more the larger it is. */
export function tileFace(look: TileLook, {width, height}: Size, theme: Theme): Line[] {
	const style = styleOf(look, theme);
	const margin = width >= 26 ? 2 : 1;
	const inner = width - margin * 2;
	const name: Line = [
		bold(`${stateGlyphs[look.state]} `),
		{...bold(look.name), fill: look.isMarked && !canBeRinged(height) ? 'accent' : undefined},
		bold(look.isSelected ? ']' : ' '),
	];
	const large = largeNameOf(look, {width: inner, height}, theme);
	const textRoom = inner - large.width;
	const lines = linesOf(look, name, {width: textRoom, height});
	const above = Math.ceil((height - lines.length) / 2);
	// A tile with no colour needs edges, and one that restarts is hatched.
	const edge = look.isRestarting && margin > 1 ? '╱' : style.fill ? ' ' : '│';
	const largeTop = Math.ceil((height - large.rows.length) / 2);
	return Array.from({length: height}, (_, row) => {
		const line = lines[row - above];
		const letters = large.rows[row - largeTop];
		if (look.isRestarting && !line && !letters) {
			return [{text: '╱'.repeat(width), ...style}];
		}

		const start = (edge.padEnd(margin) + (letters ?? '')).padEnd(margin + large.width);
		const left =
			look.isSelected && row === above ? [span(start.slice(0, -1)), bold('[')] : [span(start)];
		// The space or bracket after a name that fills the tile lies in the margin.
		const right =
			line && widthOf(line) === textRoom + 1
				? [...line, space(margin - 1)]
				: [...fit(line ?? [], textRoom), span(edge.padStart(margin))];
		return [...left, ...right].map(part => ({...part, fill: part.fill ?? style.fill}));
	});
}
