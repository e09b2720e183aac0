import type {Tone} from '../theme.js';
import {span, type Line} from './line.js';

/**
A bar of `width` cells. Each part that is not zero gets at least one cell, and so does any
shortfall from the total, so that a small loss is never rounded away.
*/
export function meter(
	parts: ReadonlyArray<{readonly value: number; readonly tone: Tone}>,
	total: number,
	width: number,
): Line {
	const shown = parts.filter(part => part.value > 0);
	const isFull = shown.reduce((sum, part) => sum + part.value, 0) >= total;
	let room = isFull ? width : width - 1;
	const bar = shown.map(({value, tone}, index) => {
		const later = shown.length - 1 - index;
		const wanted = isFull && later === 0 ? room : Math.max(1, Math.round((value / total) * width));
		const cells = Math.max(0, Math.min(wanted, room - later));
		room -= cells;
		return {text: '■'.repeat(cells), tone, isBlock: true};
	});
	return [...bar, span('□'.repeat(isFull ? room : room + 1), 'faint')];
}

/** A meter with a line at the least that is needed, which is `share` of the whole. */
export function withFloor(bar: Line, share: number): Line {
	const cells = bar.flatMap(part => [...part.text].map(text => ({...part, text})));
	const place = Math.max(1, Math.round(share * cells.length));
	return cells.toSpliced(place, 0, span('┃', 'strong'));
}
