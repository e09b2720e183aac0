import {inside, visibleLines, type PaneContent, type Size} from './pane.js';
import {bold, clip, fit, muted, space, span, widthOf, type Line} from './text/line.js';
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

/** A pane's content in a border, as exactly `size.height` lines. */
export function panelLines(content: PaneContent, size: Size, scroll?: number): Line[] {
	const {title, subtitle, note = [], footnote = [], tone = 'faint', isFlush} = content;
	const room = inside(size);
	const {lines, more} = visibleLines(content, room, scroll);
	const heading = [
		bold(title, tone === 'faint' ? 'accent' : tone),
		muted(subtitle ? ` ${subtitle}` : ''),
	];
	const padding = isFlush ? '' : ' ';
	const width = size.width - 2;
	return [
		[span('╭', tone), ...rule(heading, note, width, tone), span('╮', tone)],
		...lines
			.slice(0, room.height)
			.map(line => [
				span(`│${padding}`, tone),
				...fit(line, width - padding.length * 2),
				span(`${padding}│`, tone),
			]),
		[span('╰', tone), ...rule(footnote, more, width, tone), span('╯', tone)],
	];
}
