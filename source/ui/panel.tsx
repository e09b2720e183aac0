import {Lines} from './lines.js';
import {inside, visibleLines, type PaneContent, type Size} from './pane.js';
import {bold, clip, fit, space, span, widthOf, type Line} from './text/line.js';
import type {Tone} from './theme.js';

/** A horizontal rule with words at either end. Where both do not fit, `right` is left out. */
export function rule(left: Line, right: Line, width: number, tone: Tone = 'faint'): Line {
	const inset = (words: Line): Line =>
		widthOf(words) > 0 ? [span('─', tone), space(1), ...words, space(1), span('─', tone)] : [];
	const start = inset(clip(left, width - 4));
	const end = widthOf(start) + widthOf(right) + 4 > width ? [] : inset(right);
	return [
		...start,
		span('─'.repeat(Math.max(0, width - widthOf(start) - widthOf(end))), tone),
		...end,
	];
}

export function Panel({
	content,
	scroll,
	tone = 'faint',
	...size
}: Size & {readonly content: PaneContent; readonly scroll?: number; readonly tone?: Tone}) {
	const room = inside(size);
	const {lines, more} = visibleLines(content, room, scroll);
	const framed = [
		[
			span('╭', tone),
			...rule([bold(content.title, 'accent')], content.note ?? [], size.width - 2, tone),
			span('╮', tone),
		],
		...lines
			.slice(0, room.height)
			.map(line => [span('│ ', tone), ...fit(line, room.width), span(' │', tone)]),
		[span('╰', tone), ...rule(content.footnote ?? [], more, size.width - 2, tone), span('╯', tone)],
	];
	return <Lines lines={framed} {...size} />;
}
