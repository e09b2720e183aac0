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

function codesOf({tone, fill, isBlock, isBold, isUnderlined}: Style, theme: Theme): string {
	const emphasis = `${isBold ? ';1' : ''}${isUnderlined ? ';4' : ''}`;
	const isSolid = fill !== undefined && fill !== 'surface';
	if (!theme.hasColour) {
		return isSolid ? `${emphasis};7` : emphasis;
	}

	const palette = palettes[theme.name];
	const own = tone && palette[tone][isBlock ? 'fill' : 'text'];
	const front = own ?? (isSolid ? palette[fill].onFill : undefined);
	const foreground = front ? `;38;5;${front}` : '';
	const background = fill ? `;48;5;${palette[fill].fill}` : '';
	return emphasis + foreground + background;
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
