import {printable} from '../../base/printable.js';
import {outputOf, recapLines, type OutputLine} from '../../explain/playbook-output.js';
import type {Moment} from '../../timeline/moment.js';
import {memoizeRecent} from '../memoize-recent.js';
import {rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {bold, muted, span, type Line} from '../text/line.js';
import {wrap} from '../text/wrap.js';
import {statusTones} from '../theme.js';
import {printsRecap} from './recap.js';

/** How far back the pane scrolls, and how many hosts it lists for a task. */
const mostLines = 200;
const maxHosts = 12;

const styled = ({text, tone}: OutputLine): Line => [
	tone === 'heading'
		? bold(text)
		: tone === 'plain' || tone === 'skipped'
			? muted(text)
			: span(text, statusTones[tone]),
];

/** A line that is too long loses its padding first, which is enough for the recap. */
function fitted(line: OutputLine, width: number): Line[] {
	const isShort = line.text.length <= width || line.tone === 'heading';
	return isShort
		? [styled(line)]
		: wrap(
				styled({...line, text: line.text.slice(0, width * 4).replaceAll(/(?<=\S) {2,}/g, ' ')}),
				width,
				2,
			);
}

/** The recap, or else what ended the run before it. */
function lastLines(moment: Moment, options: Parameters<typeof recapLines>[1]): OutputLine[] {
	const {timeline} = moment;
	const stop = timeline.ending?.stop;
	if (stop?.rule === 'error') {
		return [{text: `[ERROR]: ${printable(stop.error.message)}`, tone: 'failed'}];
	}

	return printsRecap(timeline) ? recapLines(moment.recap(), options) : [];
}

const outputUpTo = memoizeRecent((moment: Moment, width: number): Line[] => {
	const {timeline, position, isEnd} = moment;
	const options = {width, maxHosts};
	let lines = isEnd ? lastLines(moment, options) : [];
	for (let index = position - 1; index >= 0 && lines.length < mostLines; index--) {
		lines = [...outputOf(timeline, timeline.steps[index]!, options).slice(-mostLines), ...lines];
	}

	const prompt = lines.length < mostLines ? [[muted('$ ansible-playbook …')]] : [];
	return [...prompt, ...lines.flatMap(line => fitted(line, width))];
});

export function outputPane({moment}: Scene, {width}: Size): PaneContent {
	const lines = outputUpTo(moment, width);
	return {title: 'As ansible-playbook prints it', focus: lines.length, ...rowsOf(lines)};
}
