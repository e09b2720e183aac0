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
import {limitLines, wrap} from '../text/wrap.js';
import {kindLabel} from './sweep-map.js';

const caveatsIn = remember(caveatsOf);

const placeOf = ({lines}: Finding) => printable(formatPosition(lines[0]!.at));
const possible = ({assumptions}: Finding) => assumptions.length > 0 ? [muted(' possible')] : [];

function findingLines(finding: Finding, width: number, titleRows: number): Line[] {
	const label = [kindLabel(finding.kind), ...possible(finding)];
	const place = [placeOf(finding), placeOf(finding).split('/').at(-1)!].find(text => widthOf([...label, span(text)]) + 2 <= width);
	const title = limitLines(wrap([span(printable(finding.title))], width - 2), width - 2, titleRows);
	return [spread(label, place ? [muted(place)] : [], width), ...title.map(line => fit([space(2), ...line], width))];
}

export function findingsPane({session}: Scene, {width, height}: Size): Sheet {
	const {check: {findings, isFinished, healthy}, finding: chosen, cursor} = sweepViewOf(session);
	if (findings.length === 0) {
		const caveats = isFinished ? caveatsIn(healthy).map(({text}) => span(text, 'drained')) : [];
		const texts = isFinished ? (caveats.length > 0 ? caveats : [span('No single fault does harm.', 'in-service')]) : [muted('They come once every fault has been tried.')];
		return {title: 'Findings', ...rowsOf(texts.flatMap(text => wrap([text], width)))};
	}

	// Titles get the rows that are spare. In a narrow pane, one row would hold too little of them.
	const spare = Math.floor(height / findings.length) - 1;
	const titleRows = width < 30 ? (spare < 2 ? 0 : spare) : Math.max(spare, 1);
	const blocks = findings.map(finding => findingLines(finding, width - 2, titleRows).map((line, index) => finding === chosen
		? restyle([bold(index === 0 ? '► ' : '  ', 'accent'), ...line], {fill: 'surface'})
		: [space(2), ...line]));
	return {
		title: 'Findings', note: [muted(formatNumber(findings.length))], ...rowsOf(blocks.flat()), focus: blocks.slice(0, cursor.finding).flat().length,
	};
}

/** The chosen finding, or else the worst one of the chosen cell. */
function findingIn({check, cell, finding}: SweepView): Finding | undefined {
	const worst = cell && damageOf(cell)?.verdict[0];
	return finding ?? check.findings.find(({kind, cause}) => kind === worst?.kind && cause === worst.cause);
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
