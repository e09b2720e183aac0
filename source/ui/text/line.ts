import stringWidth from 'string-width';
import type {Target} from '../../session/binding.js';
import {glyphs} from '../glyphs.js';
import type {Style, Tone} from '../theme.js';

export type Span = Style & {
	readonly text: string;
	/** What a click on the text means. */
	readonly target?: Target;
	/** It is wrapped as one word, although it has spaces. */
	readonly isOneWord?: boolean;
};

/** One row of the screen. Its text holds no control codes: colour is added when it is painted. */
export type Line = readonly Span[];

export const span = (text: string, tone?: Tone): Span => ({text, tone});
export const bold = (text: string, tone?: Tone): Span => ({text, tone, isBold: true});
export const muted = (text: string): Span => ({text, tone: 'muted'});
export const space = (width: number): Span => ({text: ' '.repeat(Math.max(0, width))});
export const cursor = (isHere: boolean): Span =>
	bold(isHere ? `${glyphs.cursor} ` : '  ', 'accent');
export const separator: Span = muted(' · ');

export const widthOf = (line: Line): number =>
	line.reduce((sum, {text}) => sum + stringWidth(text), 0);
export const lineText = (line: Line): string => line.map(({text}) => text).join('');
export const restyle = (line: Line, style: Style): Line => line.map(part => ({...part, ...style}));
export const clickable = (line: Line, target: Target): Line =>
	line.map(part => ({...part, target}));
export const join = (parts: readonly Line[], between: Span = separator): Line =>
	parts.flatMap((part, index) => (index === 0 ? part : [between, ...part]));

let segmenter: Intl.Segmenter | undefined;

/** The longest start of `text` that is at most `width` cells wide. */
export function takeCells(text: string, width: number): string {
	if (/^[ -~]*$/.test(text)) {
		return text.slice(0, Math.max(0, width));
	}

	segmenter ??= new Intl.Segmenter();
	let room = width;
	for (const {segment, index} of segmenter.segment(text)) {
		room -= stringWidth(segment);
		if (room < 0) {
			return text.slice(0, index);
		}
	}

	return text;
}

/** Cuts a line that is too long, and says so with an ellipsis. */
export function clip(line: Line, width: number): Line {
	if (widthOf(line) <= width) {
		return line;
	}

	const kept: Span[] = [];
	let room = width - 1;
	for (const part of width > 0 ? line : []) {
		const partWidth = stringWidth(part.text);
		if (partWidth > room) {
			kept.push({...part, text: `${takeCells(part.text, room).trimEnd()}…`});
			break;
		}

		kept.push(part);
		room -= partWidth;
	}

	return kept;
}

/** Exactly `width` cells wide. */
export function fit(line: Line, width: number, align: 'left' | 'centre' | 'right' = 'left'): Line {
	const kept = clip(line, width);
	const spare = width - widthOf(kept);
	const before = {left: 0, centre: Math.floor(spare / 2), right: spare}[align];
	return spare === 0 ? kept : [space(before), ...kept, space(spare - before)];
}

/** `left` and `right` at the two ends of a line. Where both do not fit, `left` gives way. */
export function spread(left: Line, right: Line, width: number): Line {
	const tail = clip(right, width);
	const tailWidth = widthOf(tail);
	return tailWidth === 0
		? fit(left, width)
		: [...fit(clip(left, width - tailWidth - 2), width - tailWidth), ...tail];
}

/** The first of several wordings that fits, or else the last one, cut. */
export const firstThatFits = (wordings: readonly Line[], width: number): Line =>
	wordings.find(line => widthOf(line) <= width) ?? clip(wordings.at(-1) ?? [], width);

/** As many whole parts as fit, from the first. */
export function joinWhatFits(
	parts: readonly Line[],
	width: number,
	between: Span = separator,
): Line {
	return firstThatFits(
		parts.map((_, dropped) => join(parts.slice(0, parts.length - dropped), between)),
		width,
	);
}

/** The span that covers a column. */
export function spanAt(line: Line, column: number): Span | undefined {
	let end = 0;
	return line.find(({text}) => {
		end += stringWidth(text);
		return column < end;
	});
}
