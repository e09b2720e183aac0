import {assumptionsAt} from '../../timeline/assumptions.js';
import {faultStatuses, type FaultStatus} from '../../timeline/fault-status.js';
import {suggestAnswers} from '../../explain/hints.js';
import {explainHost} from '../../explain/host.js';
import {describePairs} from '../../explain/inputs.js';
import {noticeInBrief} from '../../explain/notice.js';
import {describeOutcome} from '../../explain/outcome.js';
import {describeMoment} from '../../explain/step.js';
import {count} from '../../explain/words.js';
import {warningsAt} from '../../timeline/warnings.js';
import {printable} from '../../base/printable.js';
import {glyphOf} from '../grid/cells.js';
import {narrationLine} from '../lesson/narration.js';
import {Lines} from '../lines.js';
import {rule} from '../panel.js';
import {sweepSentences} from '../panes/sweep-findings.js';
import type {Scene, Size} from '../pane.js';
import {bold, joinWhatFits, muted, space, span, widthOf, type Line} from '../text/line.js';
import {limitLines, wrap} from '../text/wrap.js';

/** Where room is short, the paragraphs of the lowest rank get theirs first. */
type Paragraph = {readonly line: Line; readonly rank: number};

export function messageLine({session: {message}}: Scene): Line | undefined {
	return message && [bold(`→ ${printable(message.text)}`, message.isError ? 'failed' : 'accent')];
}

function urgentLines(scene: Scene): Line[] {
	const {brokenSave, overlay} = scene.session;
	const said = overlay?.kind === 'prompt' ? undefined : messageLine(scene);
	const broken = brokenSave && noticeInBrief(brokenSave);
	const warning = broken
		? [
				bold('× The save does not load, so this is the last good run. ', 'failed'),
				span(printable(broken), 'failed'),
			]
		: undefined;
	return [warning, said].filter(line => line !== undefined);
}

/** The run's first warning. There is room for only one, so the others are printed on quitting. */
function warningLines({moment}: Scene): Line[] {
	const [first, ...rest] = warningsAt(moment);
	const label = rest.length > 0 ? `Warning 1 of ${rest.length + 1} (q prints all): ` : 'Warning: ';
	return first ? [[bold(label, 'drained'), span(printable(noticeInBrief(first)), 'drained')]] : [];
}

export function paragraphsOf(scene: Scene): Paragraph[] {
	const {
		session: {guide, selected, showsRecap, attention},
		moment,
	} = scene;
	const {timeline} = moment;
	const urgent = urgentLines(scene).map(line => ({line, rank: 0}));
	if (scene.session.view === 'sweep') {
		return [...urgent, ...sweepSentences(scene).map((line, index) => ({line, rank: index + 1}))];
	}

	if (guide) {
		return [...urgent, ...guide.paragraphs.map(text => ({line: narrationLine(text), rank: 1}))];
	}

	const hasEnded = moment.isEnd && showsRecap;
	return [
		...urgent,
		...(moment.position === 0 || hasEnded ? warningLines(scene) : []).map(line => ({
			line,
			rank: moment.position === 0 ? 1 : 3,
		})),
		...(hasEnded
			? [{line: [bold(describeOutcome(timeline))], rank: timeline.ending?.stop ? 5 : 2}]
			: []),
		...(hasEnded && !timeline.ending?.stop
			? []
			: [{line: [span(describeMoment(moment))], rank: 2}]),
		...(moment.isEnd ? suggestAnswers(timeline) : []).map(text => ({
			line: [span(text, 'drained')],
			rank: 3,
		})),
		...(moment.position === 0 ? [{line: [muted(describePairs(timeline))], rank: 3}] : []),
		...(selected
			? [
					{
						line: [glyphOf(moment.stateOf(selected)), span(` ${explainHost(moment, selected)}`)],
						rank: attention === 'host' ? 1 : 4,
					},
				]
			: []),
	];
}

/**
As many whole sentences of a paragraph as fit. The most important paragraph is cut short instead,
so that it is never left out.
*/
function fitParagraph(line: Line, {width, height}: Size, isFirst: boolean): readonly Line[] {
	const last = line.at(-1)!;
	const sentences = last.text.split(/(?<=\.) /);
	for (let kept = sentences.length; kept > 0; kept--) {
		const lines = wrap(line.with(-1, {...last, text: sentences.slice(0, kept).join(' ')}), width);
		if (lines.length <= height && (kept === sentences.length || !isFirst)) {
			return lines;
		}
	}

	return isFirst ? limitLines(wrap(line, width), width, height) : [];
}

/** Wraps paragraphs into `height` lines. */
function fitParagraphs(paragraphs: readonly Paragraph[], {width, height}: Size): Line[] {
	const ranked = paragraphs.toSorted((a, b) => a.rank - b.rank);
	const fitted = new Map<Paragraph, readonly Line[]>();
	let room = height;
	for (const paragraph of ranked) {
		fitted.set(
			paragraph,
			fitParagraph(paragraph.line, {width, height: room}, paragraph.rank === ranked[0]!.rank),
		);
		room -= fitted.get(paragraph)!.length;
	}

	return paragraphs.flatMap(paragraph => fitted.get(paragraph)!);
}

/** What is easy to forget: faults that wait, guards that are off, and assumptions. */
export function reminders({session, moment}: Scene): Line[] {
	// A lesson's durations are slow faults, but nothing that went wrong.
	const statuses = faultStatuses(moment).filter(
		({fault}) => fault.kind !== 'slow' || !session.guide,
	);
	const faultsThatAre = (status: FaultStatus['status']): Line[] => {
		const size = statuses.filter(each => each.status === status).length;
		const text = `${count(size, 'fault')} ${status.replace('-', ' ')}`;
		return size === 0 ? [] : [[status === 'armed' ? bold(`◆ ${text}`, 'failed') : muted(text)]];
	};

	const assumptions = assumptionsAt(moment).length;
	return [
		...faultsThatAre('armed'),
		...faultsThatAre('fired'),
		...faultsThatAre('never-fired'),
		...moment
			.guardsOff()
			.map(({name, hosts}) => [
				span(
					printable(`${name} off${hosts.length > 0 ? ` on ${count(hosts.length, 'host')}` : ''}`),
					'drained',
				),
			]),
		...(assumptions > 0 ? [[muted(`${count(assumptions, 'assumption')} (a)`)]] : []),
		...(session.marked.size > 0 ? [[span(`${session.marked.size} marked`, 'accent')]] : []),
	];
}

/** What just happened and why the selected host is as it is, or a lesson's narration. */
export function Sentences({scene, width, height}: Size & {readonly scene: Scene}) {
	const {guide} = scene.session;
	const title = guide
		? [
				bold(printable(guide.title), 'accent'),
				muted(guide.note ? `  ${printable(guide.note)}` : ''),
			]
		: [];
	const lines = fitParagraphs(paragraphsOf(scene), {width: width - 4, height: height - 1});
	const top = rule(
		title,
		joinWhatFits(reminders(scene), width - widthOf(title) - 10),
		width,
		guide ? 'accent' : 'faint',
	);
	return (
		<Lines width={width} height={height} lines={[top, ...lines.map(line => [space(2), ...line])]} />
	);
}
