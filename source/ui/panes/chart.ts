import {isRunning} from '../../timeline/step-source.js';
import {formatNumber} from '../../explain/words.js';
import {clamp} from '../../session/binding.js';
import {armedFaults} from '../../session/inject.js';
import {type Service} from '../../timeline/services/service.js';
import type {Timeline} from '../../timeline/timeline.js';
import {showsFloor} from '../chrome/gauge.js';
import {runningGroup} from '../grid/host-looks.js';
import {memoizeRecent} from '../memoize-recent.js';
import {type Scene} from '../pane.js';
import {bold, fit, muted, span, type Line, type Span} from '../text/line.js';
import {ruler} from '../text/ruler.js';
import type {Tone} from '../theme.js';

const eighths = ' ▁▂▃▄▅▆▇█';

/** The chart has room for `length` positions and shows `known`. `reason` says why no more. */
type Extent = {
	readonly length: number;
	readonly known: number;
	readonly reason?: string;
	/** Whether it is about the whole run, and so picks out the shortfalls that are still to come. */
	readonly showsAhead: boolean;
};

/** How long the run would be with nothing going wrong, as far as the playbook tells. */
const plannedLength = ({plays, source}: Timeline) =>
	plays.reduce(
		(sum, {tasks}, index) =>
			sum + tasks.length * (source.plays.find(run => run.index === index)?.batches.length ?? 1),
		1,
	);

/**
How much of the run the chart shows. Unless `showsAhead`, it ends at the position while a fault
is armed or a lesson is told, so that it does not give the outcome away.
*/
export function extentOf({session, moment}: Scene, showsAhead: boolean): Extent {
	const {timeline, position, isEnd} = moment;
	const upTo = (known: number, reason?: string) => ({
		known,
		reason,
		showsAhead,
		length: Math.max(known + 1, plannedLength(timeline)),
	});
	if (!showsAhead && armedFaults(moment).length > 0) {
		return upTo(position + 1, session.guide ? undefined : 'a fault lies ahead');
	}

	if (!showsAhead && session.guide && !isEnd) {
		return upTo(position + 1);
	}

	const known = timeline.capacity().length;
	if (!timeline.isFinished) {
		return upTo(known, 'simulating…');
	}

	const reason = isRunning(timeline) ? 'running…' : 'stopped';
	return timeline.ending?.stop ? upTo(known, reason) : {known, length: known, showsAhead};
}

export function leastIn(capacity: readonly number[], from: number, to: number): number {
	let least = Infinity;
	for (let index = from; index < to; index++) {
		least = Math.min(least, capacity[index]!);
	}

	return least;
}

/** The least that served in each column's stretch of the run, so that no dip is lost. */
const columnsOf = memoizeRecent(
	(capacity: readonly number[], known: number, length: number, width: number) =>
		Array.from({length: Math.ceil((known * width) / length)}, (_, column) => {
			const from = Math.floor((column * length) / width);
			return leastIn(
				capacity,
				from,
				clamp(Math.floor(((column + 1) * length) / width), from + 1, known),
			);
		}),
	64,
);

/** Where each batch of the rollout starts, with the running one picked out. */
function batchAxis(
	scene: Scene,
	{known}: Extent,
	columnOf: (position: number) => number,
	width: number,
): Line {
	const {timeline, rollout} = scene.moment;
	const planned = rollout?.batches.length ?? 0;
	const stride = Math.ceil(planned / width);
	const running = runningGroup(scene);
	const marks = timeline.source.batches
		.filter(
			({firstStep, play}) => planned > 1 && play.index === rollout?.index && firstStep + 1 < known,
		)
		.filter(({number}) => number % stride === 0 || number === running)
		.map(({firstStep, number}) => ({at: columnOf(firstStep + 1), number}));
	const hasWords =
		planned * 10 < width && marks.every(({at}, index) => (marks[index + 1]?.at ?? width) - at > 8);
	const labelled = marks
		.sort((a, b) => Number(b.number === running) - Number(a.number === running))
		.map(({at, number}) => {
			const text = `${hasWords ? 'batch ' : ''}${number + 1}`;
			return {at, label: number === running ? bold(text, 'accent') : muted(text)};
		});
	return ruler(labelled, width);
}

/** What one chart shows: how many of `total` hosts serve at each position. */
type Series = {
	readonly values: readonly number[];
	readonly total: number;
	readonly service?: Service;
};

/**
The columns of the charts, which all have the same. Those of the position are `now` to `done`.
*/
type Columns = Extent & {readonly width: number; readonly now: number; readonly done: number};

const block = (text: string, tone: Tone): Span => ({text, tone, isBlock: true});

/** A bar's height in eighths of a row. A loss of one host in thousands still shows as an eighth. */
const eighthsOf = (serving: number, total: number, height: number) =>
	Math.max(Math.sign(serving), Math.floor((serving / Math.max(1, total)) * height * 8));

/** The row that the top of a bar is in. */
const rowOf = (serving: number, total: number, height: number) =>
	Math.min(height - 1, height - Math.ceil(eighthsOf(serving, total, height) / 8));

function toneOfBar(
	serving: number,
	service: Service | undefined,
	column: number,
	{now, done, showsAhead}: Columns,
): Tone {
	if (serving < (service?.needs ?? 1) && (showsAhead || column <= done)) {
		return serving < (service?.defaultNeed ?? 1) ? 'failed' : 'caution';
	}

	return column > done ? 'ahead' : column >= now ? 'in-service' : 'area';
}

/** The rows of a chart, with a dashed line at the floor and a dotted one at the position. */
export function chartRows(
	{theme}: Scene,
	{values, total, service}: Series,
	columns: Columns,
	height: number,
): Line[] {
	const {known, length, width, now, done} = columns;
	const least = columnsOf(values, known, length, width);
	const floorRow =
		service && showsFloor(service) && height > 1 ? rowOf(service.needs, total, height) : -1;
	return Array.from({length: height}, (_, row) =>
		least.map((serving, column): Span => {
			const tone = toneOfBar(serving, service, column, columns);
			const glyph =
				eighths[clamp(eighthsOf(serving, total, height) - (height - 1 - row) * 8, 0, 8)]!;
			if (serving === 0 && total > 0) {
				// A solid column would pass for a full one, so only its foot is filled.
				return row === height - 1 ? {text: '░', fill: tone} : block('░', tone);
			}

			if (row === floorRow && (glyph === ' ' || glyph === '█')) {
				return {text: '╌', tone: 'strong', fill: glyph === '█' ? tone : undefined};
			}

			if (glyph === ' ' && column === Math.floor((now + done) / 2)) {
				return span('┊', 'accent');
			}

			return block(tone === 'ahead' && !theme.hasColour && glyph === '█' ? '░' : glyph, tone);
		}),
	);
}

/** A chart with its axis, which marks the total, the floor and the lowest point. */
export function chartWithAxis(
	scene: Scene,
	series: Series,
	columns: Columns,
	{height, lowest, axisWidth}: {height: number; lowest: number; axisWidth: number},
): Line[] {
	const {total, service} = series;
	const floor =
		service && showsFloor(service)
			? [[rowOf(service.needs, total, height), service.needs] as const]
			: [];
	const ticks = new Map([
		[height - 1, 0],
		[rowOf(lowest, total, height), lowest],
		...floor,
		[0, total],
	]);
	return chartRows(scene, series, columns, height).map((bars, row) => {
		const {reason = '', width} = columns;
		const tick = ticks.get(row);
		const spare = width - bars.length;
		const hasReason = row === Math.floor(height / 2) && reason.length + 2 <= spare;
		return [
			muted((tick === undefined ? '' : formatNumber(tick)).padStart(axisWidth - 2)),
			span(tick === undefined ? ' │' : ' ┤', 'faint'),
			...bars,
			...(hasReason ? fit([muted(reason)], spare, 'centre') : []),
		];
	});
}

export function columnsIn(scene: Scene, extent: Extent, width: number): Columns & {axis: Line} {
	const {known, length} = extent;
	const {position} = scene.moment;
	const columnOf = (index: number) =>
		Math.min(Math.ceil((known * width) / length) - 1, Math.ceil((index * width) / length));
	const now = columnOf(position);
	const done = Math.max(now, Math.ceil(((position + 1) * width) / length) - 1);
	return {...extent, width, now, done, axis: batchAxis(scene, extent, columnOf, width)};
}
