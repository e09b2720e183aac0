import {caveatsOf} from '../../analysis/check/caveats.js';
import {damageOf} from '../../analysis/check/damage-map.js';
import {describeHit} from '../../analysis/check/examples.js';
import type {Finding} from '../../analysis/check/findings.js';
import {count, formatNumber} from '../../analysis/sentences/words.js';
import {formatPosition} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {sweepViewOf, type SweepView} from '../../session/sweeping.js';
import {remember} from '../remember.js';
import {
	rowsOf, type Scene, type Sheet, type Size,
} from '../sheet.js';
import {
	bold, fit, join, muted, restyle, space, span, spread, widthOf, type Line,
} from '../text/line.js';
import {meter} from '../text/meter.js';
import {centred, limitLines, wrap} from '../text/wrap.js';
import {passageSheet, sourcePane} from './source.js';
import {kindLabel} from './sweep-map.js';

const caveatsIn = remember(caveatsOf);

const placeOf = ({lines}: Finding) => printable(formatPosition(lines[0]!.at));
const possible = ({assumptions}: Finding) => assumptions.length > 0 ? [muted(' possible')] : [];

/** With no rows for its title, a finding is told by its place. */
function findingLines(finding: Finding, width: number, titleRows: number): Line[] {
	const label = [kindLabel(finding.kind), ...possible(finding)];
	const places = [placeOf(finding), placeOf(finding).split('/').at(-1)!];
	const place = places.find(text => widthOf([...label, span(text)]) + 2 <= width);
	const below = titleRows > 0 ? limitLines(wrap([span(printable(finding.title))], width - 2), width - 2, titleRows) : [[muted(places[1]!)]];
	return [spread(label, place && titleRows > 0 ? [muted(place)] : [], width), ...below.map(line => fit([space(2), ...line], width))];
}

export function findingsPane({session}: Scene, {width, height}: Size): Sheet {
	const {check: {findings, isFinished, healthy, progress}, finding: chosen, cursor} = sweepViewOf(session);
	if (!isFinished) {
		const bar = meter([{value: progress.done, tone: 'accent'}], Math.max(progress.total, 1), Math.min(width, 30));
		return {title: 'Findings', ...rowsOf(centred([[muted('Trying every fault…')], bar], {width, height}))};
	}

	if (findings.length === 0) {
		const caveats = caveatsIn(healthy).map(({text}) => span(text, 'drained'));
		const texts = caveats.length > 0 ? caveats : [span('No single fault does harm.', 'in-service')];
		return {title: 'Findings', ...rowsOf(texts.flatMap(text => wrap([text], width)))};
	}

	// Titles get the rows that are spare. In a narrow pane, one row would hold too little of them.
	const spare = Math.floor(height / findings.length) - 1;
	const titleRows = width < 30 ? (spare < 2 ? 0 : spare) : Math.max(spare, 1);
	const brief = findings.map(finding => findingLines(finding, width - 2, titleRows));
	const whyOf = ({why}: Finding) => wrap([muted(why)], width - 4).map(line => fit([space(2), ...line], width - 2));
	const full = spare > 3 ? brief.map((lines, index) => [...lines, ...whyOf(findings[index]!)]) : brief;
	const blocks = (full.flat().length + full.length <= height ? full : brief).map((lines, place) => lines.map((line, index) => findings[place] === chosen
		? restyle([bold(index === 0 ? '► ' : '  ', 'accent'), ...line], {fill: 'surface'})
		: [space(2), ...line]));
	const spaced = blocks.flat().length + blocks.length - 1 <= height ? blocks.map((block, index) => index === 0 ? block : [[], ...block]) : blocks;
	return {
		title: 'Findings', note: [muted(formatNumber(findings.length))], ...rowsOf(spaced.flat()), focus: spaced.slice(0, cursor.finding).flat().length,
	};
}

/** The chosen finding, or else the worst one of the chosen cell. */
function findingIn({check, cell, finding}: SweepView): Finding | undefined {
	const worst = cell && damageOf(cell)?.verdict[0];
	return finding ?? check.findings.find(({kind, cause}) => kind === worst?.kind && cause === worst.cause);
}

/** The line to mend, or else the chosen task. */
export function causePane(scene: Scene, room: Size): Sheet {
	const view = sweepViewOf(scene.session);
	const line = findingIn(view)?.lines[0];
	const task = view.rows[view.cursor.row]?.step.task;
	return line ? passageSheet(scene, room, {at: line.at}, 'The line to mend') : (task ? passageSheet(scene, room, task) : sourcePane(scene, room));
}

export function fixPane({session}: Scene, {width}: Size): Sheet {
	const finding = findingIn(sweepViewOf(session));
	const paragraphs: Line[] = finding ? [[span(finding.fix)], [], [bold('The catch: ', 'drained'), span(finding.catch)]] : [[muted('Choose a finding, or a cell that does harm.')]];
	return {title: 'The usual fix', note: finding && [kindLabel(finding.kind)], ...rowsOf(paragraphs.flatMap(line => wrap(line, width)))};
}

/** What the chosen cell or finding means. */
export function sweepSentences({session}: Scene): Line[] {
	const view = sweepViewOf(session);
	const {check, cell, finding} = view;
	if (finding) {
		return [[span(finding.why)], ...finding.assumptions.slice(0, 1).map(text => [muted(`Only possible. ${text}`)]), [bold('Fix: '), span(finding.fix)]];
	}

	const caveats = check.isFinished ? caveatsIn(check.healthy).map(({text}) => [span(text, 'drained')]) : [];
	const damage = cell && damageOf(cell);
	if (!damage) {
		return check.isFinished ? caveats : [[muted('Failing each task, and taking each host and delegate down, at every step of the healthy run.')]];
	}

	const {worst, verdict} = damage;
	const harms = verdict.map(({kind, count: hosts}) => [kindLabel(kind), span(hosts > 0 ? ` ${count(hosts, 'host')}` : '')]);
	const title = findingIn(view)?.title;
	return [
		[bold(`Batch ${formatNumber(worst.trials.step.batch.number + 1)}: `), span(`if ${describeHit(check.healthy, worst)}${harms.length > 0 ? ':' : ', no harm comes of it.'}`)],
		...harms.length > 0 ? [join(harms)] : [],
		...title ? [[muted(printable(`Why: ${title}.`))]] : [],
		...caveats,
	];
}
