import {count, formatClock, formatNumber} from '../../explain/words.js';
import {printable} from '../../base/printable.js';
import type {Host} from '../../project/project.js';
import {clamp} from '../../session/binding.js';
import {glyphOf} from '../grid/cells.js';
import {arrangementOf, indexOfHost, type Arrangement} from '../grid/arrangement.js';
import {rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {cursor, fit, join, muted, separator, space, span, type Line} from '../text/line.js';
import {ruler} from '../text/ruler.js';
import {middleOf, thicken} from '../text/thick-lines.js';
import {statusTones} from '../theme.js';
import {barsOf, columnOf, drawLane, type Bar, type Scale} from './lane-bars.js';

/** Fleets up to this size are shown over the whole run, and larger ones over the current play. */
const mostForWholeRun = 40;

/** Zooming in ends once a second has the columns for a task's name. */
const columnsForName = 12;

const tickUnits = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400];

function timeAxis(scale: Scale): Line {
	const {width, from, to} = scale;
	const unit = tickUnits.find(seconds => (seconds / (to - from)) * width >= 12) ?? (to - from) / 2;
	const ticks = Array.from(
		{length: Math.ceil((to - from) / unit) + 1},
		(_, index) => (Math.ceil(from / unit) + index) * unit,
	);
	return ruler(
		ticks.map(seconds => ({at: columnOf(scale, seconds), label: muted(formatClock(seconds))})),
		width,
	);
}

const colourKey = (['ok', 'changed', 'failed', 'unreachable'] as const).map(status => [
	{text: '■', tone: statusTones[status], isBlock: true},
	muted(` ${status}`),
]);

/**
The index of the first host on show. The selected host's batch is centred or, if it is too long
for that, shown a page at a time.
*/
function firstOnShow(arrangement: Arrangement, selected: Host | undefined, size: number): number {
	const place = Math.max(0, indexOfHost(arrangement, selected));
	const batch =
		arrangement.groups.findLast(({hosts}) => indexOfHost(arrangement, hosts[0]) <= place)?.hosts ??
		[];
	const start = Math.max(0, indexOfHost(arrangement, batch[0]));
	const before = Math.max(0, Math.floor((size - batch.length) / 2));
	return clamp(place - ((place - start) % size) - before, 0, arrangement.order.length - size);
}

/** Each step of zoom halves the time on show, around `centre`. */
function scaleOf(
	lanes: readonly Bar[][],
	width: number,
	zoom: number,
	centre: number,
): Scale & {mostZoom: number} {
	const busy = lanes.filter(bars => bars.length > 0);
	const start = busy.length > 0 ? Math.min(...busy.map(bars => bars[0]!.start)) : 0;
	const whole = Math.max(1, ...busy.map(bars => bars.at(-1)!.end - start));
	const mostZoom = Math.max(0, Math.ceil(Math.log2((whole * columnsForName) / width)));
	const perSecond = (width / whole) * 2 ** Math.min(zoom, mostZoom);
	// With whole columns to a second, tasks that take as long look as long.
	const seconds = width / (perSecond >= 2 ? Math.floor(perSecond) : perSecond);
	const from = clamp(Math.round(centre - seconds / 2), start, Math.ceil(start + whole - seconds));
	return {
		width,
		from,
		to: from + seconds,
		mostZoom,
	};
}

/** A lane for each host on the virtual clock, a page of hosts at a time. */
export function lanesPane(scene: Scene, room: Size): PaneContent {
	const {
		session: {selected, timeZoom},
		moment,
		theme,
	} = scene;
	const {timeline} = moment;
	const arrangement = arrangementOf(moment, 'batch');
	const {order} = arrangement;
	const height = room.height - 1;
	const top = firstOnShow(arrangement, selected, height);
	const hosts = order.slice(top, top + height);
	const lanes = barsOf(
		timeline,
		timeline.steps.length,
		order.length > mostForWholeRun ? moment.batch?.play : undefined,
		...hosts,
	);
	const nameWidth = Math.min(arrangement.nameWidth, 20) + 5;
	const ownBar = lanes[hosts.indexOf(selected!)]?.find(({step}) => step === moment.step);
	const scale = scaleOf(lanes, room.width - nameWidth, timeZoom, ownBar?.end ?? moment.seconds);
	// `pitch` is the rows for each lane. An even one ends in a gap, which the last lane can omit.
	const pitch =
		[5, 4, 3, 2].find(rows => rows * order.length - Number(rows % 2 === 0) <= height) ?? 1;
	const now = columnOf(scale, moment.seconds);
	const withNow = (cells: Line): Line =>
		cells[now] && !cells[now].fill && /[ ─]/.test(cells[now].text)
			? cells.with(now, span('┊', 'accent'))
			: cells;

	const lines = hosts
		.flatMap((host, lane) => {
			const isSelected = host === selected;
			const name = [
				cursor(isSelected),
				glyphOf(moment.stateOf(host)),
				{text: ` ${printable(host.name)}`, isBold: isSelected},
			];
			return thicken(drawLane(scene, lanes[lane]!, scale, pitch === 1), pitch, theme).map(
				(cells, row): Line => [
					...fit(row === middleOf(pitch) ? name : [], nameWidth - 1),
					space(1),
					...withNow(cells),
				],
			);
		})
		.slice(0, height);
	const margin = Array.from({length: (height - lines.length) / 2}, (): Line => []);
	const range = `${formatNumber(top + 1)} to ${formatNumber(top + hosts.length)}`;
	const page = `hosts ${range} of ${formatNumber(order.length)}`;
	return {
		title: order.length > height ? `Timeline, ${page}` : 'Timeline',
		note: [
			muted(moment.batch?.play.strategy ?? 'linear'),
			separator,
			muted(count(timeline.setup.options.forks ?? timeline.project.config.forks, 'fork')),
		],
		footnote: join(
			[...(theme.hasColour ? colourKey : []), [span('─', 'faint'), muted(' waiting')]],
			space(2),
		),
		mostZoom: scale.mostZoom,
		neighbour: (host, direction) =>
			order[indexOfHost(arrangement, host) + (direction === 'up' || direction === 'left' ? -1 : 1)],
		...rowsOf([...margin, ...lines, [space(nameWidth), ...timeAxis(scale)]]),
	};
}
