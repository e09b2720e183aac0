import {count, formatClock, formatNumber} from '../../analysis/sentences/words.js';
import {placeIn, statuses} from '../../analysis/tallies.js';
import type {Timeline} from '../../analysis/timeline.js';
import {printable} from '../../base/printable.js';
import {spansOf} from '../../engine/clock.js';
import type {PlayRun, Status, Step} from '../../engine/steps.js';
import type {Host} from '../../project/project.js';
import {clamp} from '../../session/binding.js';
import {shown} from '../../session/task-label.js';
import {glyphOf} from '../grid/cells.js';
import {arrangementOf, indexOfHost} from '../grid/groups.js';
import {remember} from '../remember.js';
import {
	rowsOf, type Scene, type Sheet, type Size,
} from '../sheet.js';
import {
	bold, fit, join, muted, space, span, type Line, type Span,
} from '../text/line.js';
import {ruler} from '../text/ruler.js';
import {statusTones} from '../theme.js';

type Bar = {readonly step: Step; readonly status: Status; readonly start: number; readonly end: number};

/** When each host ran what: in the whole run, or in one play. `known` is how many steps have been simulated. */
const barsOf = remember((timeline: Timeline, known: number, play: PlayRun | undefined, ...hosts: Host[]): Bar[][] => {
	const lanes = hosts.map((): Bar[] => []);
	const batches = new Set(timeline.simulation.batches.filter(batch => (!play || batch.play === play) && hosts.some(host => placeIn(batch.hosts, host) >= 0)).map(({index}) => index));
	for (const step of timeline.steps.slice(0, known).filter(({batch, kind}) => batches.has(batch.index) && kind !== 'meta')) {
		const places = hosts.map(host => placeIn(step.hosts, host));
		const spans = places.some(place => place >= 0) ? spansOf(step) : [];
		for (const [lane, place] of places.entries()) {
			const status = step.outcomes[place]?.status;
			lanes[lane]!.push(...status && status !== 'skipped' ? [{step, status, ...spans[place]!}] : []);
		}
	}

	return lanes;
});

/** Where a time falls among `width` columns. */
type Scale = {readonly width: number; readonly from: number; readonly to: number};

const columnOf = ({width, from, to}: Scale, seconds: number) => Math.round((seconds - from) / (to - from) * width);

/** Fleets up to this size are shown over the whole run, and larger ones over the current play. */
const mostForWholeRun = 40;

const marks: Partial<Record<Status, string>> = {failed: '×', unreachable: '?'};

function labelOf({moment}: Scene, {step, status}: Bar, size: number): string {
	const name = shown(moment.timeline, step.name).replace(/^.* : /, '');
	const mark = step.index < moment.position ? marks[status] : undefined;
	const wordings = [name, name.split(' ')[0]!].filter(text => /^[ -~]*$/.test(text)).map(text => mark ? `${mark} ${text}` : text);
	const label = [...wordings, mark ?? ''].find(text => text.length <= size)!;
	return label.padStart(Math.floor((size + label.length) / 2));
}

/** One line of a lane: a `thin` one stands alone, and a taller lane has one `labelled` line among `plain` ones. */
function drawLane(scene: Scene, bars: readonly Bar[], scale: Scale, style: 'thin' | 'labelled' | 'plain'): Line {
	const {moment} = scene;
	const {width} = scale;
	const [first, last] = [columnOf(scale, bars[0]?.start ?? Infinity), columnOf(scale, bars.at(-1)?.end ?? 0)];
	const cells = Array.from({length: width}, (_, column): Span => span(style !== 'plain' && column >= first && column < last ? '─' : ' ', 'faint'));
	const now = columnOf(scale, moment.seconds);
	// What went wrong is drawn last, so that it is not covered.
	for (const bar of bars.toSorted((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status))) {
		const from = Math.min(width - 1, columnOf(scale, bar.start));
		const length = Math.max(1, Math.min(width, columnOf(scale, bar.end)) - from);
		const size = length > 2 ? length - 1 : length;
		const isDone = bar.step.index < moment.position;
		const tone = statusTones[bar.status];
		const isFilled = style !== 'thin' || (isDone && bar.status in marks);
		const label = isFilled && style !== 'plain' ? labelOf(scene, bar, size) : '';
		const cell = (offset: number): Span => isFilled ? {text: label[offset] ?? ' ', ...isDone ? {fill: tone} : {fill: 'surface', tone: 'muted'}} : span(isDone ? '▆' : '░', isDone ? tone : 'faint');
		cells.splice(from, length, ...Array.from({length}, (_, offset) => offset < size ? cell(offset) : space(1)));
	}

	return cells.map((cell, column) => column === now && !cell.fill && cell.text !== '▆' ? span('┊', 'accent') : cell);
}

function timeAxis(scale: Scale): Line {
	const {width, from, to} = scale;
	const unit = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400].find(seconds => seconds / (to - from) * width >= 12) ?? (to - from) / 2;
	const ticks = Array.from({length: Math.ceil((to - from) / unit) + 1}, (_, index) => (Math.ceil(from / unit) + index) * unit);
	return ruler(ticks.map(seconds => ({at: columnOf(scale, seconds), label: muted(formatClock(seconds))})), width);
}

const colourKey = join([
	...(['ok', 'changed', 'failed', 'unreachable'] as const).map(status => [span('■', statusTones[status]), muted(` ${status}`)]), [span('─', 'faint'), muted(' waiting')],
], space(2));

/** A lane for each host on the virtual clock, a page of hosts at a time. */
export function lanesPane(scene: Scene, room: Size): Sheet {
	const {session, moment, theme} = scene;
	const {timeline} = moment;
	const arrangement = arrangementOf(moment, 'batch');
	const {order} = arrangement;
	const height = room.height - 1;
	const top = Math.floor(Math.max(0, indexOfHost(arrangement, session.selected)) / height) * height;
	const hosts = order.slice(top, top + height);
	const lanes = barsOf(timeline, timeline.steps.length, order.length > mostForWholeRun ? moment.batch?.play : undefined, ...hosts);
	const busy = lanes.filter(bars => bars.length > 0);
	const from = busy.length > 0 ? Math.min(...busy.map(bars => bars[0]!.start)) : 0;
	const nameWidth = Math.min(arrangement.nameWidth, 20) + 5;
	const scale = {width: room.width - nameWidth, from, to: Math.max(from + 1, ...busy.map(bars => bars.at(-1)!.end))};
	const pitch = order.length > height ? 1 : clamp(Math.floor((height + 1) / order.length), 1, 6);
	const lines = hosts.flatMap((host, lane): Line[] => Array.from({length: pitch}, (_, row) => {
		const isSelected = host === session.selected;
		const isMiddle = row === Math.max(0, Math.floor((pitch - 2) / 2));
		const name = [bold(isSelected ? '► ' : '  ', 'accent'), glyphOf(moment.stateOf(host)), {text: ` ${printable(host.name)}`, isBold: isSelected}];
		const style = pitch > 1 && theme.hasColour ? (isMiddle ? 'labelled' : 'plain') : 'thin';
		return [...fit(isMiddle ? name : [], nameWidth - 1), space(1), ...drawLane(scene, row > 0 && row === pitch - 1 ? [] : lanes[lane]!, scale, style)];
	}));
	return {
		title: order.length > height ? `Timeline, hosts ${formatNumber(top + 1)} to ${formatNumber(top + hosts.length)} of ${formatNumber(order.length)}` : 'Timeline',
		note: [muted(`${moment.batch?.play.strategy ?? 'linear'} · ${count(timeline.setup.options.forks ?? timeline.project.config.forks, 'fork')}`)],
		footnote: colourKey,
		foot: [[space(nameWidth), ...timeAxis(scale)]],
		neighbour: (host, direction) => order[indexOfHost(arrangement, host) + (direction === 'up' || direction === 'left' ? -1 : 1)],
		...rowsOf(lines.slice(0, height)),
	};
}
