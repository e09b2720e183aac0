import {formatClock} from '../../analysis/sentences/words.js';
import {placeIn, statuses} from '../../analysis/tallies.js';
import type {Timeline} from '../../analysis/timeline.js';
import {printable} from '../../base/printable.js';
import {spansOf} from '../../engine/clock.js';
import type {PlayRun, Status, Step} from '../../engine/steps.js';
import type {Host} from '../../project/project.js';
import {shown} from '../../session/task-label.js';
import {glyphOf} from '../grid/cells.js';
import {arrangementOf, indexOfHost} from '../grid/groups.js';
import {remember} from '../remember.js';
import {
	rowsOf, type Scene, type Sheet, type Size,
} from '../sheet.js';
import {
	bold, fit, join, muted, restyle, space, span, widthOf, type Line, type Span,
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

function drawLane({moment}: Scene, bars: readonly Bar[], {width, columnOf, isRoomy}: {width: number; columnOf: (seconds: number) => number; isRoomy: boolean}): Line {
	const now = columnOf(moment.seconds);
	const [first, last] = [columnOf(bars[0]?.start ?? Infinity), columnOf(bars.at(-1)?.end ?? 0)];
	const cells = Array.from({length: width}, (_, column): Span => column === now ? span('┊', 'accent') : span(column >= first && column < last ? '─' : ' ', 'faint'));
	// What went wrong is drawn last, so that it is not covered.
	for (const {step, status, start, end} of bars.toSorted((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status))) {
		const from = Math.min(width - 1, columnOf(start));
		const length = Math.max(1, Math.min(width, columnOf(end)) - from);
		const size = length > 2 ? length - 1 : length;
		const isDone = step.index < moment.position;
		const words = shown(moment.timeline, step.name).replace(/^.* : /, '').split(' ');
		const label = [words.join(' '), words[0]!].find(text => text.length <= size && /^[ -~]*$/.test(text)) ?? '';
		const mark = {failed: '×', unreachable: '?'}[status as string];
		for (let offset = 0; offset < size; offset++) {
			cells[from + offset] = isRoomy || (mark && isDone)
				? {text: (isDone && mark ? `${mark} ${label}` : label)[offset] ?? ' ', ...isDone ? {fill: statusTones[status]} : {fill: 'surface', tone: 'muted'}}
				: span(isDone ? '▆' : '░', isDone ? statusTones[status] : 'faint');
		}
	}

	return cells;
}

/** A lane for each host on the virtual clock. A large fleet is shown a page at a time, in the current play only. */
export function lanesPane(scene: Scene, room: Size): Sheet {
	const {session, moment, theme} = scene;
	const {timeline} = moment;
	const arrangement = arrangementOf(moment, 'batch');
	const {order} = arrangement;
	const height = room.height - 1;
	const top = Math.floor(Math.max(0, indexOfHost(arrangement, session.selected)) / height) * height;
	const hosts = order.slice(top, top + height);
	const lanes = barsOf(timeline, timeline.steps.length, order.length > height ? moment.batch?.play : undefined, ...hosts);
	const from = Math.min(...lanes.map(bars => bars[0]?.start ?? Infinity), moment.seconds > 0 && order.length > height ? Infinity : 0);
	const to = Math.max(...lanes.map(bars => bars.at(-1)?.end ?? 0), from + 1);
	const nameWidth = Math.min(arrangement.nameWidth, 20) + 5;
	const width = room.width - nameWidth;
	const columnOf = (seconds: number) => Math.round((seconds - from) / (to - from) * width);
	const pitch = Math.max(1, Math.min(3, Math.floor((height + 1) / hosts.length)));
	const lines = hosts.flatMap((host, lane): Line[] => {
		const isSelected = host === session.selected;
		const name = fit([bold(isSelected ? '► ' : '  ', 'accent'), glyphOf(moment.stateOf(host)), {text: ` ${printable(host.name)}`, isBold: isSelected}], nameWidth - 1);
		const gap = [space(nameWidth), ...drawLane(scene, [], {width, columnOf, isRoomy: false})];
		return [[...name, space(1), ...drawLane(scene, lanes[lane]!, {width, columnOf, isRoomy: pitch > 1 && theme.hasColour})], ...Array.from({length: pitch - 1}, () => gap)];
	});
	const unit = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400].find(seconds => seconds / (to - from) * width >= 12) ?? (to - from) / 2;
	const ticks = Number.isFinite(from) ? Array.from({length: Math.ceil((to - from) / unit) + 1}, (_, index) => (Math.ceil(from / unit) + index) * unit) : [];
	const {strategy = 'linear'} = moment.batch?.play ?? {};
	const key = join((['ok', 'changed', 'failed', 'unreachable'] as const).map(status => [span('▆', statusTones[status]), muted(` ${status}`)]), space(2));
	return {
		title: order.length > height ? `Timeline, hosts ${top + 1} to ${top + hosts.length} of ${order.length}` : 'Timeline',
		note: [muted(`${strategy} · ${timeline.setup.options.forks ?? timeline.project.config.forks} forks`)],
		footnote: widthOf(key) + 20 < room.width ? [...key, space(2), ...restyle([span('─')], {tone: 'faint'}), muted(' waits')] : key,
		foot: [[space(nameWidth), ...ruler(ticks.map(seconds => ({at: columnOf(seconds), label: muted(formatClock(seconds))})), width)]],
		neighbour: (host, direction) => order[indexOfHost(arrangement, host) + (direction === 'up' || direction === 'left' ? -1 : 1)],
		...rowsOf(lines.slice(0, height)),
	};
}
