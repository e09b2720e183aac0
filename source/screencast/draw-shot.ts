import {printable} from '../base/printable.js';
import type {Display} from '../ui/display.js';
import {renderFrame} from '../ui/render-frame.js';
import {bold, firstThatFits, fit, muted, span, type Line} from '../ui/text/line.js';
import {paint} from '../ui/text/paint.js';
import {keyRows, titleRows, type Shot} from './storyboard.js';

const arrows: Readonly<Record<string, string>> = {
	Up: '↑',
	Down: '↓',
	Left: '←',
	Right: '→',
};

/** The newest key stands out, at the right. */
function keysLine(keys: NonNullable<Shot['keys']>, width: number): Line {
	const caps = keys.map(({key, times}, index): Line => {
		const text = ` ${printable(arrows[key] ?? key)}${times > 1 ? ` ×${times}` : ''} `;
		return [index === keys.length - 1 ? {text, fill: 'accent', isBold: true} : muted(text)];
	});
	return fit(
		firstThatFits(
			caps.map((_, dropped) => [span('keys ', 'faint'), ...caps.slice(dropped).flat()]),
			width,
		),
		width,
		'right',
	);
}

/** The live screen without its controls, under any title, and above the keys that were pressed. */
export function drawShot({session, keys}: Shot, display: Display, title?: string): string[] {
	const {columns, theme} = display;
	const rows = display.rows - (keys ? keyRows : 0) - (title ? titleRows : 0);
	// A screencast has one background, so it keeps one theme.
	const screen = renderFrame(
		{...session, isThemeSwapped: false},
		{...display, rows, hasControls: false},
	);
	return [
		...(title ? [paint(fit([bold(title)], columns, 'centre'), theme), ''] : []),
		...screen.split('\n'),
		...(keys ? [paint(keysLine(keys, columns), theme)] : []),
	];
}
