import {caveatsOf} from '../../analysis/check/caveats.js';
import {damageOf} from '../../analysis/check/damage-map.js';
import type {Finding} from '../../analysis/check/findings.js';
import {describeFault} from '../../analysis/sentences/inputs.js';
import {count, formatNumber} from '../../analysis/sentences/words.js';
import {faultOf} from '../../analysis/sweep/trials.js';
import {formatPosition} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {sweepViewOf, type SweepView} from '../../session/sweeping.js';
import {shown} from '../../session/task-label.js';
import {remember} from '../remember.js';
import {
	rowsOf, type Scene, type Sheet, type Size,
} from '../sheet.js';
import {
	bold, fit, join, muted, restyle, space, span, spread, widthOf, type Line,
} from '../text/line.js';
import {wrap} from '../text/wrap.js';
import {kindLabel} from './sweep-map.js';

const caveatsIn = remember(caveatsOf);

const placeOf = ({lines}: Finding) => printable(formatPosition(lines[0]!.at));
const possible = ({assumptions}: Finding) => assumptions.length > 0 ? [muted(' possible')] : [];

/** Where there is room, a finding's title has a line of its own. */
function findingLines(finding: Finding, width: number, hasTitle: boolean): Line[] {
	const label = [kindLabel(finding.kind), ...possible(finding)];
	const place = [placeOf(finding), placeOf(finding).split('/').at(-1)!].find(text => widthOf([...label, span(text)]) + 2 <= width);
	return [spread(label, place ? [muted(place)] : [], width), ...hasTitle ? [fit([space(2), span(printable(finding.title))], width)] : []];
}

export function findingsPane({session}: Scene, {width, height}: Size): Sheet {
	const {check: {findings, isFinished, healthy}, finding: chosen, cursor} = sweepViewOf(session);
	if (findings.length === 0) {
		const caveats = isFinished ? caveatsIn(healthy).map(({text}) => span(text, 'drained')) : [];
		const texts = isFinished ? (caveats.length > 0 ? caveats : [span('No single fault does harm.', 'in-service')]) : [muted('They come once every fault has been tried.')];
		return {title: 'Findings', ...rowsOf(texts.flatMap(text => wrap([text], width)))};
	}

	const hasTitles = findings.length * 2 <= height || height >= 14;
	const lines = findings.flatMap(finding => finding === chosen
		? findingLines(finding, width - 2, hasTitles).map((line, index) => restyle([bold(index === 0 ? '► ' : '  ', 'accent'), ...line], {fill: 'surface'}))
		: findingLines(finding, width - 2, hasTitles).map(line => [space(2), ...line]));
	return {
		title: 'Findings', note: [muted(formatNumber(findings.length))], ...rowsOf(lines), focus: cursor.finding * (hasTitles ? 2 : 1),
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

	const {worst: {trials, host}, verdict} = damage;
	const harms = verdict.map(({kind, count: hosts}) => [kindLabel(kind), span(hosts > 0 ? ` ${count(hosts, 'host')}` : '')]);
	const title = findingIn(view)?.title;
	return [
		[bold(`Batch ${formatNumber(trials.step.batch.number + 1)}: `), span(`if ${shown(session.timeline, describeFault(faultOf(trials, host.name)))}${harms.length > 0 ? ':' : ', no harm comes of it.'}`)],
		...harms.length > 0 ? [join(harms)] : [],
		...title ? [[muted(printable(`Why: ${title}.`))]] : [],
		...caveats,
	];
}
