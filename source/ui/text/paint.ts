import {glyphsByAscii} from '../glyphs.js';
import {palettes, type Style, type Theme} from '../theme.js';
import {separator, type Line, type Span} from './line.js';

const asciiOf = new Map(
	Object.entries(glyphsByAscii).flatMap(([ascii, glyphs]) =>
		[...glyphs].map(glyph => [glyph, ascii]),
	),
);
const toAscii = ({text}: Span) =>
	text === separator.text
		? ' | '
		: text.replaceAll(/[^ -~]/g, glyph => asciiOf.get(glyph) ?? glyph);

const isSolid = (fill: Style['fill']) => fill !== undefined && fill !== 'surface';

/** A style's entries of the xterm palette. Without one, the paper's own colour applies. */
export function coloursOf(
	{tone, fill, isBlock}: Style,
	theme: Theme,
): {front?: number; back?: number} {
	const palette = palettes[theme.name];
	const own = tone && palette[tone][isBlock ? 'fill' : 'text'];
	return {
		front: own ?? (isSolid(fill) ? palette[fill].onFill : undefined),
		back: fill && palette[fill].fill,
	};
}

function codesOf(style: Style, theme: Theme): string {
	const emphasis = `${style.isBold ? ';1' : ''}${style.isUnderlined ? ';4' : ''}`;
	if (!theme.hasColour) {
		return isSolid(style.fill) ? `${emphasis};7` : emphasis;
	}

	const {front, back} = coloursOf(style, theme);
	return emphasis + (front ? `;38;5;${front}` : '') + (back ? `;48;5;${back}` : '');
}

/** A line as a terminal takes it. */
export function paint(line: Line, theme: Theme): string {
	let painted = '';
	let current = '';
	for (const part of line) {
		const codes = part.text === '' ? current : codesOf(part, theme);
		if (codes !== current) {
			painted += `\u001B[0${codes}m`;
			current = codes;
		}

		painted += theme.isAscii ? toAscii(part) : part.text;
	}

	return current === '' ? painted : `${painted}\u001B[0m`;
}
