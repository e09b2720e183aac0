import {formatPosition, type Position} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {lazyRows, rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {fit, muted, restyle, span, widthOf, type Line} from '../text/line.js';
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
			.map((part, index) => span(part, index % 2 === 1 ? 'drained' : undefined)),
	];
}

/** A file with some of its lines pointed out. */
export function passageContent(
	{moment: {timeline}}: Scene,
	{width, height}: Size,
	{at, lastLine = at.line}: SourceRange,
	title = 'Source',
): PaneContent {
	const lines = maskedLines(timeline.project, at.file);
	const gutter = String(lines.length).length;
	const margin = (number: number, isPointedAt: boolean) =>
		span(
			`${number === at.line ? '►' : ' '} ${String(number || '').padStart(gutter)} `,
			isPointedAt ? 'accent' : 'faint',
		);
	const code = (number: number) => highlight(printable((lines[number - 1] ?? '').slice(0, 2000)));
	// Only the lines pointed at are wrapped. The others are there for their shape.
	const passage = Array.from(
		{length: Math.min(lastLine, lines.length) - at.line + 1},
		(_, index) => at.line + index,
	).flatMap(number =>
		wrap(code(number), width - gutter - 3, lines[number - 1]!.search(/\S|$/) + 2).map(
			(line, part) =>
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

/** The rows around the focus, as far as they fit whole. */
function excerptOf(content: PaneContent, {width, height}: Size): PaneContent {
	const top = Math.max(0, content.focus! - height);
	const rows = content.rows(top, Math.min(height * 2, content.length - top));
	const cuts = [...rows.keys()].filter(row => widthOf(rows[row]!) > width);
	const focus = content.focus! - top;
	const start = (cuts.findLast(row => row < focus) ?? -1) + 1;
	return {
		...content,
		...rowsOf(
			rows.slice(
				start,
				cuts.find(row => row > focus),
			),
		),
		focus: focus - start,
	};
}

export function sourcePane(scene: Scene, room: Size): PaneContent {
	const passage = currentPassage(scene);
	// Beside the grid, a lesson quotes its lines with no clipped ones around them.
	const isQuote = scene.session.guide?.source !== undefined && scene.session.view === 'hosts';
	if (passage && isQuote && room.width < 60) {
		return excerptOf(passageContent(scene, room, passage), room);
	}

	return passage
		? passageContent(scene, room, passage)
		: {title: 'Source', ...rowsOf([[muted('The playbook has no plays.')]])};
}
