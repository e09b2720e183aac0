import {assumptionsAt} from '../../analysis/assumptions.js';
import {faultStatuses} from '../../analysis/faults.js';
import {explainHost} from '../../analysis/sentences/host.js';
import {describePairs} from '../../analysis/sentences/inputs.js';
import {describeOutcome} from '../../analysis/sentences/outcome.js';
import {describeMoment} from '../../analysis/sentences/step.js';
import {count} from '../../analysis/sentences/words.js';
import {formatPosition} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {shown} from '../../session/task-label.js';
import {glyphOf} from '../grid/cells.js';
import {Lines} from '../lines.js';
import {rule} from '../panel.js';
import type {Scene, Size} from '../sheet.js';
import {
	bold, joinWhatFits, muted, space, span, widthOf, type Line,
} from '../text/line.js';
import {limitLines, wrap} from '../text/wrap.js';

/** Where room is short, the paragraphs that can be spared go first. */
type Paragraph = {readonly line: Line; readonly canBeSpared?: boolean};

export function messageLine({session: {message, timeline}}: Scene): Line | undefined {
	return message && [bold(`→ ${shown(timeline, message.text)}`, message.isError ? 'failed' : 'accent')];
}

export function paragraphsOf(scene: Scene): Paragraph[] {
	const {session: {guide, brokenSave, selected, showsRecap, overlay}, moment} = scene;
	const {timeline} = moment;
	const said = overlay?.kind === 'prompt' ? undefined : messageLine(scene);
	const broken = brokenSave && [brokenSave.at && `${formatPosition(brokenSave.at)}:`, brokenSave.message, brokenSave.hint].filter(Boolean).join(' ');
	const urgent = [...broken ? [{line: [bold('× The saved files do not load; this is the last good run. ', 'failed'), span(shown(timeline, broken), 'failed')]}] : [], ...said ? [{line: said}] : []];
	if (guide) {
		return [...urgent, ...guide.paragraphs.map(text => ({line: [span(printable(text))]}))];
	}

	const hasEnded = moment.isEnd && showsRecap;
	return [
		...urgent,
		...hasEnded ? [{line: [bold(describeOutcome(timeline))], canBeSpared: true}] : [],
		...hasEnded && !timeline.ending?.stop ? [] : [{line: [span(describeMoment(moment))]}],
		...moment.position === 0 ? [{line: [muted(describePairs(timeline))], canBeSpared: timeline.pairs.hasDrain}] : [],
		...selected ? [{line: [glyphOf(moment.stateOf(selected)), span(` ${explainHost(moment, selected)}`)], canBeSpared: urgent.length > 0 || moment.position === 0}] : [],
	];
}

/** Wraps paragraphs into `height` lines, shortening the longest where they do not fit. */
export function fitParagraphs(paragraphs: readonly Paragraph[], {width, height}: Size): Line[] {
	let blocks = paragraphs.map(({line, canBeSpared}) => ({lines: wrap(line, width) as readonly Line[], canBeSpared}));
	const length = () => blocks.reduce((sum, {lines}) => sum + lines.length, 0);
	while (length() > height && blocks.some(({canBeSpared}) => canBeSpared)) {
		blocks = blocks.toSpliced(blocks.findLastIndex(({canBeSpared}) => canBeSpared), 1);
	}

	const shares = blocks.map(({lines}) => Math.min(lines.length, height));
	while (shares.reduce((sum, share) => sum + share, 0) > Math.max(height, shares.length)) {
		shares[shares.indexOf(Math.max(...shares))]!--;
	}

	return blocks.flatMap(({lines}, index) => limitLines(lines, width, shares[index]!));
}

/** What is easy to forget: faults that wait, guards that are off, and assumptions. */
export function reminders({session, moment}: Scene): Line[] {
	const statuses = faultStatuses(moment);
	const faults = (['armed', 'fired', 'never-fired'] as const).map(status => ({status, size: statuses.filter(each => each.status === status).length})).filter(({size}) => size > 0);
	const assumptions = assumptionsAt(moment).length;
	return [
		...faults.map(({status, size}) => [status === 'armed' ? bold(`◆ ${count(size, 'fault')} armed`, 'failed') : muted(`${count(size, 'fault')} ${status.replace('-', ' ')}`)]),
		...moment.guardsOff().map(({name, hosts}) => [span(printable(`${name} off${hosts.length > 0 ? ` on ${count(hosts.length, 'host')}` : ''}`), 'drained')]),
		...assumptions > 0 ? [[muted(`${count(assumptions, 'assumption')} (a)`)]] : [],
		...session.marked.size > 0 ? [[span(`${session.marked.size} marked`, 'accent')]] : [],
	];
}

/** What just happened and why the selected host is as it is, or a lesson's narration. */
export function Sentences({scene, width, height}: Size & {readonly scene: Scene}) {
	const {guide} = scene.session;
	const title = guide ? [bold(printable(guide.title), 'accent'), muted(guide.note ? `  ${printable(guide.note)}` : '')] : [];
	const lines = fitParagraphs(paragraphsOf(scene), {width: width - 4, height: height - 1});
	const top = rule(title, joinWhatFits(reminders(scene), width - widthOf(title) - 10), width, guide ? 'accent' : 'faint');
	return <Lines width={width} height={height} lines={[top, ...lines.map(line => [space(2), ...line])]}/>;
}
