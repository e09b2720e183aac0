import stringWidth from 'string-width';
import {printable} from '../../base/printable.js';
import type {Moment} from '../../timeline/moment.js';
import {placeIn, statuses} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import {spansOf, type PlayRun, type Status, type Step} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {memoizeRecent} from '../memoize-recent.js';
import type {Scene} from '../pane.js';
import {space, span, type Line, type Span} from '../text/line.js';
import {statusTones} from '../theme.js';

export type Bar = {
	readonly step: Step;
	readonly status: Status;
	readonly start: number;
	readonly end: number;
};

/**
When each host ran each task, in one play or in the whole run. `known` is how many steps have
been simulated.
*/
export const barsOf = memoizeRecent(
	(timeline: Timeline, known: number, play: PlayRun | undefined, ...hosts: Host[]): Bar[][] => {
		const lanes = hosts.map((): Bar[] => []);
		const theirs = timeline.source.batches.filter(
			batch =>
				(!play || batch.play === play) && hosts.some(host => placeIn(batch.hosts, host) >= 0),
		);
		const batches = new Set(theirs.map(({index}) => index));
		for (const step of timeline.steps
			.slice(0, known)
			.filter(({batch, kind}) => batches.has(batch.index) && kind !== 'meta')) {
			const places = hosts.map(host => placeIn(step.hosts, host));
			const spans = places.some(place => place >= 0) ? spansOf(step) : [];
			for (const [lane, place] of places.entries()) {
				const status = step.outcomes[place]?.status;
				lanes[lane]!.push(
					...(status && status !== 'skipped' ? [{step, status, ...spans[place]!}] : []),
				);
			}
		}

		return lanes;
	},
);

/** The seconds from `from` to `to`, over `width` columns. */
export type Scale = {readonly width: number; readonly from: number; readonly to: number};

export const columnOf = ({width, from, to}: Scale, seconds: number): number =>
	Math.round(((seconds - from) / (to - from)) * width);

const marks: Partial<Record<Status, string>> = {failed: '×', unreachable: '?'};

/** In a shorter bar so few names would fit that they would look like a mark. */
const shortestLabel = 6;

/**
As many words of the task's name as fit, centred. A name with wide characters is left out,
because a lane is drawn with one character in each cell.
*/
function labelOf(moment: Moment, {step, status}: Bar, size: number): string {
	const name = size >= shortestLabel ? printable(step.name).replace(/^.* : /, '') : '';
	const mark = step.index < moment.position ? marks[status] : undefined;
	const words = [
		...(mark ? [mark] : []),
		...(stringWidth(name) === name.length && !/[\uD800-\uDFFF]/.test(name) ? name.split(' ') : []),
	];
	const wordings = words.map((_, dropped) =>
		words
			.slice(0, words.length - dropped)
			.join(' ')
			.trim(),
	);
	// "Drain from the" says less than "Drain".
	const endsWell = (text: string, dropped: number) =>
		dropped === 0 || !/ \W*[a-z]{0,4}$/.test(text);
	const label =
		wordings.find((text, dropped) => text.length <= size && endsWell(text, dropped)) ?? '';
	return label.padStart(Math.floor((size + label.length) / 2));
}

/** A thin bar is three quarters high, so that lanes with no row between them stay apart. */
function barCells({moment, theme}: Scene, bar: Bar, size: number, isThin: boolean): Span[] {
	const isDone = bar.step.index < moment.position;
	const tone = statusTones[bar.status];
	const hasNoLabel = isDone ? isThin && !(bar.status in marks) : isThin || !theme.hasColour;
	if (hasNoLabel) {
		return Array.from({length: size}, () =>
			isDone
				? {text: '▆', tone, isBlock: true}
				: span(theme.hasColour && !theme.isAscii ? '▆' : '░', 'ahead'),
		);
	}

	const label = labelOf(moment, bar, size);
	return Array.from({length: size}, (_, offset) => ({
		text: label[offset] ?? ' ',
		...(isDone ? {fill: tone} : {fill: 'surface', tone: 'muted'}),
	}));
}

/** A host's tasks along the clock, one span for each column. */
export function drawLane(scene: Scene, bars: readonly Bar[], scale: Scale, isThin: boolean): Line {
	const {width} = scale;
	const [first, last] = [
		columnOf(scale, bars[0]?.start ?? Infinity),
		columnOf(scale, bars.at(-1)?.end ?? 0),
	];
	const cells = Array.from({length: width}, (_, column) =>
		span(column >= first && column < last ? '─' : ' ', 'faint'),
	);
	const inSight = bars.filter(({start, end}) => end > scale.from && start < scale.to);
	// What went wrong is drawn last, so that it is not covered.
	for (const bar of inSight.sort(
		(a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status),
	)) {
		const from = Math.max(0, Math.min(width - 1, columnOf(scale, bar.start)));
		const length = Math.max(1, Math.min(width, columnOf(scale, bar.end)) - from);
		const gap = length > 2 ? [space(1)] : [];
		cells.splice(from, length, ...barCells(scene, bar, length - gap.length, isThin), ...gap);
	}

	return cells;
}
