import {formatPosition, type Position} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {indentOf} from '../../mends/editing/lines.js';
import {glyphs} from '../glyphs.js';
import {lazyRows, rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {fit, muted, restyle, span, type Line} from '../text/line.js';
import {largest} from '../largest.js';
import type {Tone} from '../theme.js';
import {wrap} from '../text/wrap.js';
import {maskedLines} from '../../secrets/source-lines.js';

export type SourceRange = {readonly at: Position; readonly lastLine?: number};

/** Enough colour to read YAML by: keys, comments and templates. */
function highlight(text: string): Line {
	const [, start = '', key = '', rest = ''] = /^([\s-]*)([\w.]+:(?= |$))?(.*)$/s.exec(text)!;
	if (key === '' && rest.startsWith('#')) {
		return [muted(text)];
	}

	return [
		muted(start),
		span(key, 'accent'),
		...rest
			.split(/({{.*?}})/)
			.map((part, index) => span(part, index % 2 === 1 ? 'strong' : undefined)),
	];
}

/** A file with some of its lines pointed out. */
export function passageContent(
	{moment: {timeline}}: Scene,
	{width, height}: Size,
	{at, lastLine = at.line}: SourceRange,
	{title = 'Source', wraps = true} = {},
): PaneContent {
	const lines = maskedLines(timeline.project, at.file);
	const gutter = String(lines.length).length;
	const margin = (number: number, isPointedAt: boolean) =>
		span(
			`${number === at.line ? glyphs.cursor : ' '} ${String(number || '').padStart(gutter)} `,
			isPointedAt ? 'accent' : 'faint',
		);
	const code = (number: number) => highlight(printable((lines[number - 1] ?? '').slice(0, 2000)));
	// Only the lines pointed at are wrapped. The others are there for their shape.
	const rowsOfLine = (number: number) =>
		wraps
			? wrap(code(number), width - gutter - 3, indentOf(lines[number - 1]!) + 2)
			: [code(number)];
	const passage = Array.from(
		{length: Math.min(lastLine, lines.length) - at.line + 1},
		(_, index) => at.line + index,
	).flatMap(number =>
		rowsOfLine(number).map((line, part) =>
			restyle(fit([margin(part === 0 ? number : 0, true), ...line], width), {fill: 'surface'}),
		),
	);
	const added = Math.max(0, passage.length - (lastLine - at.line + 1));
	const draw = (row: number): Line => {
		const number = row < at.line ? row + 1 : row + 1 - added;
		return passage[row + 1 - at.line] ?? [margin(number, false), ...code(number)];
	};

	const place = printable(formatPosition(at));
	const room = width - title.length - 7;
	return {
		title,
		note: [muted(place.length > room ? `…${place.slice(1 - room)}` : place)],
		focus: at.line - 1 + Math.floor((Math.min(passage.length, height) - 1) / 2),
		...lazyRows(lines.length + added, draw),
	};
}

/** The lines that a lesson points at, or else the task just done. */
function currentPassage({
	session: {guide},
	moment: {step, next, timeline},
}: Scene): SourceRange | undefined {
	const file =
		guide?.source && timeline.project.filesRead().find(({name}) => name === guide.source!.file);
	if (file) {
		return {at: {file, line: guide.source.from, column: 1}, lastLine: guide.source.to};
	}

	return step?.task ?? next?.batch.play.play ?? timeline.project.plays[0];
}

/**
The line numbers of a passage that fit a height. The most deeply nested lines go first, which leaves
its outline. Its first and last lines are what was pointed at, and stay.
*/
function outlineOf(lines: readonly string[], from: number, to: number, height: number): number[] {
	let kept = Array.from({length: to - from + 1}, (_, index) => from + index);
	const depthOf = (number: number) =>
		number === from || number === to ? -1 : indentOf(lines[number - 1]!);
	while (kept.length > Math.max(2, height)) {
		const deepest = largest(kept, depthOf);
		kept = kept.filter(number => depthOf(number) < deepest);
	}

	return kept;
}

/**
A lesson's lines in a small pane: moved to the left, and cut down to their outline if need be.
*/
function quoteContent(scene: Scene, room: Size, passage: SourceRange): PaneContent {
	const {at, lastLine = at.line} = passage;
	const lines = maskedLines(scene.moment.timeline.project, at.file);
	const last = Math.min(lastLine, lines.length);
	const numbers = outlineOf(lines, at.line, last, room.height);
	const margin = Math.min(
		...numbers.map(number =>
			lines[number - 1]!.trim() === '' ? Infinity : indentOf(lines[number - 1]!),
		),
	);
	const gutter = String(last + room.height).length;
	const width = room.width - gutter - 1;
	const codeOf = (number: number) => printable(lines[number - 1]!.slice(margin, 2000));
	const numbered = (text: string, code: Line, tone: Tone) => [
		span(`${text.padStart(gutter)} `, tone),
		...code,
	];
	const quoteAs = (rowsFor: (code: string) => readonly Line[]) =>
		numbers.flatMap(number =>
			rowsFor(codeOf(number)).map((code, part) =>
				restyle(fit(numbered(part === 0 ? String(number) : '', code, 'accent'), room.width), {
					fill: 'surface',
				}),
			),
		);
	const wrapped = quoteAs(code => wrap(highlight(code), width, indentOf(code) + 2));
	const quoted = wrapped.length <= room.height ? wrapped : quoteAs(code => [highlight(code)]);

	/** The lines next to the quote, as far as they are within it. */
	const context = (start: number, by: 1 | -1, most: number): Line[] => {
		const line = lines[start - 1];
		const isWithin = line !== undefined && indentOf(line) >= margin;
		return isWithin && most > 0
			? [
					numbered(String(start), highlight(codeOf(start)), 'faint'),
					...context(start + by, by, most - 1),
				]
			: [];
	};

	const spare = room.height - quoted.length;
	const above = context(at.line - 1, -1, Math.floor(spare / 2)).reverse();
	return {
		...passageContent(scene, room, passage),
		focus: 0,
		...rowsOf([...above, ...quoted, ...context(last + 1, 1, spare - above.length)]),
	};
}

export function sourcePane(scene: Scene, room: Size): PaneContent {
	const passage = currentPassage(scene);
	if (!passage) {
		return {title: 'Source', ...rowsOf([[muted('The playbook has no plays.')]])};
	}

	const {guide, view, scroll} = scene.session;
	const isCramped = view === 'hosts' && room.width < 60;
	const isTooLong = (passage.lastLine ?? 0) - passage.at.line >= room.height;
	const isQuote = guide?.source !== undefined && (isCramped || isTooLong) && scroll === undefined;
	// Wrapping every step's lines in a narrow pane would break up the shape of the file.
	return isQuote
		? quoteContent(scene, room, passage)
		: passageContent(scene, room, passage, {wraps: !isCramped});
}
