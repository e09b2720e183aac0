import {formatNumber} from '../../explain/words.js';
import type {Timeline} from '../../timeline/timeline.js';
import {clamp} from '../../session/binding.js';
import {armedFaults} from '../../session/inject.js';
import {runningGroup} from '../grid/looks.js';
import {memoizeRecent} from '../memoize-recent.js';
import {rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {bold, fit, muted, space, span, type Line} from '../text/line.js';
import {ruler} from '../text/ruler.js';

const eighths = ' ▁▂▃▄▅▆▇█';

/** The chart has room for `length` positions and shows `known`. `reason` says why no more. */
type Extent = {readonly length: number; readonly known: number; readonly reason?: string};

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
function extentOf({session, moment}: Scene, showsAhead: boolean): Extent {
	const {timeline, position, isEnd} = moment;
	const upTo = (known: number, reason?: string) => ({
		known,
		reason,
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

	return timeline.ending?.stop ? upTo(known, 'stopped') : {known, length: known};
}

function leastIn(capacity: readonly number[], from: number, to: number): number {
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
	2,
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

/** How many hosts serve, over the run. The column of the position is the bright one. */
export function capacityPane(scene: Scene, room: Size, showsAhead = false): PaneContent {
	const {moment, theme} = scene;
	const {
		timeline,
		position,
		gauge: {total},
	} = moment;
	const extent = extentOf(scene, showsAhead);
	const {known, length, reason = ''} = extent;
	const lowest = leastIn(timeline.capacity(), 0, showsAhead ? known : position + 1);
	const axisWidth = formatNumber(total).length + 2;
	const width = room.width - axisWidth;
	const height = room.height - 1;
	const columnOf = (index: number) =>
		Math.min(Math.ceil((known * width) / length) - 1, Math.ceil((index * width) / length));
	const firstNow = columnOf(position);
	const lastDone = Math.max(firstNow, Math.ceil(((position + 1) * width) / length) - 1);
	// A loss of one host in thousands still shows as an eighth.
	const levelOf = (serving: number) =>
		Math.max(Math.sign(serving), Math.floor((serving / Math.max(1, total)) * height * 8));
	const levels = columnsOf(timeline.capacity(), known, length, width).map(serving =>
		levelOf(serving),
	);
	const ticks = new Map([
		[height - Math.ceil(levelOf(lowest) / 8), lowest],
		[height - 1, 0],
		[0, total],
	]);

	const chart = Array.from({length: height}, (_, row): Line => {
		const bars = levels.map((level, column) => {
			const glyph = eighths[clamp(level - (height - 1 - row) * 8, 0, 8)]!;
			if (level === 0 && total > 0 && row === height - 1) {
				return span('▂', column > lastDone ? 'ahead' : 'failed');
			}

			if (glyph === ' ' && column === Math.floor((firstNow + lastDone) / 2)) {
				return span('┊', 'accent');
			}

			if (column > lastDone) {
				return theme.hasColour ? span(glyph, 'ahead') : span(glyph === '█' ? '░' : glyph);
			}

			return span(glyph, column >= firstNow ? 'in-service' : 'area');
		});
		const tick = ticks.get(row);
		const spare = width - bars.length;
		const words =
			row === Math.floor(height / 2) && reason.length + 2 <= spare
				? fit([muted(reason)], spare, 'centre')
				: [];
		const axis =
			tick === undefined
				? [space(axisWidth - 1), span('│', 'faint')]
				: [muted(formatNumber(tick).padStart(axisWidth - 2)), span(' ┤', 'faint')];
		return [...axis, ...bars, ...words];
	});

	const isNarrow = room.width < 50;
	const soFar = showsAhead || moment.isEnd || isNarrow ? '' : ' so far';
	return {
		title: isNarrow ? 'Capacity' : 'Serving capacity',
		note: [muted(`lowest${soFar} ${formatNumber(lowest)} of ${formatNumber(total)}`)],
		...rowsOf([...chart, [space(axisWidth), ...batchAxis(scene, extent, columnOf, width)]]),
	};
}
