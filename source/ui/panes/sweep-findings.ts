import {harmsOfCell} from '../../check/sweep-map.js';
import {describeTrial} from '../../check/example-faults.js';
import type {Finding} from '../../check/finding.js';
import {count, formatNumber} from '../../explain/words.js';
import {formatPosition} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {findingIn, checkOf, sweepViewOf} from '../../session/sweep-view.js';
import {largest} from '../largest.js';
import {rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {
	bold,
	clickable,
	cursor,
	fit,
	join,
	muted,
	restyle,
	space,
	span,
	spread,
	widthOf,
	type Line,
} from '../text/line.js';
import {meter} from '../text/meter.js';
import {centred, limitLines, spaced, wrap} from '../text/wrap.js';
import {passageContent, sourcePane} from './source.js';
import {kindLabel} from './sweep-map.js';

const placeOf = ({lines}: Finding) => printable(formatPosition(lines[0]!.at));
const standing = ({assumptions, note}: Finding) =>
	note ? [muted(assumptions.length > 0 ? ' possible' : ' note')] : [];

const indented = (lines: readonly Line[], width: number) =>
	lines.map(line => fit([space(2), ...line], width));

/** With no rows for its title, a finding is told by its place. */
function findingLines(finding: Finding, width: number, titleRows: number): Line[] {
	const label = [kindLabel(finding.kind), ...standing(finding)];
	const shortPlace = placeOf(finding).split('/').at(-1)!;
	if (titleRows === 0) {
		return [fit(label, width), ...indented([[muted(shortPlace)]], width)];
	}

	const place = [placeOf(finding), shortPlace].find(
		text => widthOf([...label, span(text)]) + 2 <= width,
	);
	const title = limitLines(wrap([span(printable(finding.title))], width - 2), width - 2, titleRows);
	return [spread(label, place ? [muted(place)] : [], width), ...indented(title, width)];
}

/**
The lines of each finding. Spare rows go first to the titles and then to the examples. A narrow
pane shows places instead, as one row would hold too little of a title.
*/
function findingBlocks(findings: readonly Finding[], {width, height}: Size): Line[][] {
	const spare = Math.floor(height / findings.length) - 1;
	const titleRows = width < 20 || (width < 28 && spare < 2) ? 0 : Math.max(spare, 1);
	const brief = findings.map(finding => findingLines(finding, width, titleRows));
	const full = brief.map((lines, index) => [
		...lines,
		...indented(wrap([muted(findings[index]!.why)], width - 2), width),
	]);
	return spaced(full).length <= height ? full : brief;
}

export function findingsPane({session}: Scene, {width, height}: Size): PaneContent {
	const {
		check: {findings: all, isFinished, caveats, progress},
		findings,
		finding: chosen,
		cursor: {finding: last},
	} = sweepViewOf(session);
	if (!isFinished) {
		const bar = meter(
			[{value: progress.done, tone: 'accent'}],
			Math.max(progress.total, 1),
			Math.min(width, 30),
		);
		return {
			title: 'Findings',
			...rowsOf(centred([[muted('Trying every fault…')], bar], {width, height})),
		};
	}

	if (all.length === 0) {
		const doubts = caveats.map(({text}) => span(text, 'caution'));
		const texts = doubts.length > 0 ? doubts : [span('No single fault does harm.', 'in-service')];
		return {title: 'Findings', ...rowsOf(texts.flatMap(text => wrap([text], width)))};
	}

	const folded = all.length - findings.length;
	const opener = [muted(`▸ ${count(folded, 'note')}, `), bold('o', 'accent'), muted(' opens')];
	const foot = folded > 0 ? [clickable(opener, {kind: 'key', key: 'o'})] : [];
	if (findings.length === 0) {
		const texts = [
			span('Nothing here fails the build.'),
			...caveats.map(({text}) => span(text, 'caution')),
		];
		return {title: 'Findings', foot, ...rowsOf(texts.flatMap(text => wrap([text], width)))};
	}

	const room = {width: width - 2, height: height - foot.length};
	const blocks = findingBlocks(findings, room).map((lines, place) =>
		lines.map((line, index) =>
			clickable(
				findings[place] === chosen
					? restyle([cursor(index === 0), ...line], {fill: 'surface'})
					: [space(2), ...line],
				{kind: 'sweep', cursor: {isOnFindings: true, finding: place}},
			),
		),
	);
	const stack = (some: Line[][]) =>
		spaced(blocks).length <= room.height ? spaced(some) : some.flat();
	return {
		title: 'Findings',
		note: [muted(formatNumber(findings.length))],
		foot,
		...rowsOf(stack(blocks)),
		focus: stack(blocks.slice(0, last)).length,
	};
}

/** The line to mend, or else the chosen task. */
export function causePane(scene: Scene, room: Size): PaneContent {
	const view = sweepViewOf(scene.session);
	const line = findingIn(view)?.lines[0];
	const task = view.rows[view.cursor.row]?.step.task;
	return line
		? passageContent(scene, room, {at: line.at}, {title: 'The line to mend'})
		: task
			? passageContent(scene, room, task)
			: sourcePane(scene, room);
}

const fixLines = (finding: Finding, width: number) =>
	spaced([
		wrap([span(finding.fix)], width),
		wrap([bold('The catch: ', 'caution'), span(finding.catch)], width),
	]);

/** Room for the longest, so that the layout holds still. */
export const fixHeight = ({session}: Scene, width: number): number =>
	Math.max(
		2,
		largest(checkOf(session).findings, finding => fixLines(finding, width).length),
	);

export function fixPane({session}: Scene, {width}: Size): PaneContent {
	const finding = findingIn(sweepViewOf(session));
	const lines = finding
		? fixLines(finding, width)
		: wrap([muted('Choose a finding, or a cell that does harm.')], width);
	return {title: 'The usual fix', note: finding && [kindLabel(finding.kind)], ...rowsOf(lines)};
}

/** What the chosen cell or finding means. */
export function sweepSentences({session}: Scene): Line[] {
	const view = sweepViewOf(session);
	const {check, cell, finding} = view;
	if (finding) {
		return [
			[span(finding.why)],
			...finding.assumptions.slice(0, 1).map(text => [muted(`Only possible. ${text}`)]),
			[bold('Fix: '), span(finding.fix)],
		];
	}

	const caveats = check.caveats.map(({text}) => [span(text, 'caution')]);
	const cellHarms = cell && harmsOfCell(cell);
	if (!cellHarms) {
		return check.isFinished
			? caveats
			: [
					[
						muted(
							'Failing each task, and taking each host and delegate down, ' +
								'at every step of the healthy run.',
						),
					],
				];
	}

	const {worst} = cellHarms;
	const harms = cellHarms.harms.map(({kind, count: hosts}) => [
		kindLabel(kind),
		span(hosts > 0 ? ` ${count(hosts, 'host')}` : ''),
	]);
	const title = findingIn(view)?.title;
	const outcome = check.hasHarmAnyway ? 'no further harm' : 'no harm';
	const premise = `if ${describeTrial(worst)}`;
	return [
		[
			bold(`Batch ${formatNumber(worst.trials.step.batch.number + 1)}: `),
			span(harms.length > 0 ? `${premise}:` : `${premise}, ${outcome} comes of it.`),
		],
		...(harms.length > 0 ? [join(harms)] : []),
		...(title ? [[muted(printable(`Why: ${title}.`))]] : []),
		...caveats,
	];
}
