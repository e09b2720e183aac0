import {faultStatuses} from '../../analysis/faults.js';
import {formatNumber} from '../../analysis/sentences/words.js';
import type {Timeline} from '../../analysis/timeline.js';
import {clamp} from '../../session/binding.js';
import {remember} from '../remember.js';
import {
	rowsOf, type Scene, type Sheet, type Size,
} from '../sheet.js';
import {
	bold, fit, muted, space, span, type Line,
} from '../text/line.js';
import {ruler} from '../text/ruler.js';

const eighths = ' ▁▂▃▄▅▆▇█';

/** How long the run would be with nothing going wrong, as far as the playbook tells. */
const plannedLength = ({plays, simulation}: Timeline) =>
	plays.reduce((sum, {tasks}, index) => sum + (tasks.length * (simulation.plays.find(run => run.index === index)?.batches.length ?? 1)), 1);

function leastIn(capacity: readonly number[], from: number, to: number): number {
	let least = Infinity;
	for (let index = from; index < to; index++) {
		least = Math.min(least, capacity[index]!);
	}

	return least;
}

/** The least that served in each column's stretch of the run, so that no dip is lost. */
const columnsOf = remember((capacity: readonly number[], known: number, length: number, width: number) => Array.from({length: width}, (_, column) => {
	const from = Math.floor(column * length / width);
	return from < known ? leastIn(capacity, from, clamp(Math.floor((column + 1) * length / width), from + 1, known)) : undefined;
}), 2);

/** Serving capacity over the run. Unless `showsAhead`, it stops at the position while a fault is armed or a lesson is told. */
export function capacityPane({session, moment, theme}: Scene, room: Size, showsAhead = false): Sheet {
	const {timeline, position, gauge: {total}} = moment;
	const capacity = timeline.capacity();
	const isSecret = !showsAhead && ((session.guide !== undefined && !moment.isEnd) || faultStatuses(moment).some(({status}) => status === 'armed'));
	const known = isSecret ? position + 1 : capacity.length;
	const length = isSecret || !timeline.isFinished ? Math.max(known + 1, plannedLength(timeline)) : known;
	const axisWidth = formatNumber(total).length + 2;
	const width = room.width - axisWidth;
	const height = room.height - 1;
	const columns = columnsOf(capacity, known, length, width);
	const columnOf = (index: number) => Math.min(width - 1, Math.ceil(index * width / length));
	const firstNow = columnOf(position);
	const lastDone = Math.max(firstNow, Math.ceil((position + 1) * width / length) - 1);
	const chart = Array.from({length: height}, (_, row): Line => {
		const label = {0: total, [height - 1]: 0}[row];
		const bars = columns.map((serving, column) => {
			// A loss of one host in thousands still shows as an eighth.
			const level = serving === undefined ? 0 : Math.max(Math.sign(serving), Math.floor(serving / Math.max(1, total) * height * 8));
			const glyph = eighths[Math.max(0, Math.min(8, level - ((height - 1 - row) * 8)))]!;
			if (column > lastDone) {
				return theme.hasColour ? span(glyph, 'surface') : span(glyph === '█' ? '░' : glyph);
			}

			return span(glyph, column >= firstNow ? 'in-service' : 'area');
		});
		return [...fit([muted(label === undefined ? '' : formatNumber(label))], axisWidth - 2, 'right'), span(label === undefined ? ' │' : ' ┤', 'faint'), ...bars];
	});

	const {rollout} = moment;
	const planned = rollout?.batches.length ?? 0;
	const stride = Math.ceil(planned / width);
	const batches = planned > 1 ? timeline.simulation.batches.filter(({firstStep, play, number}) => number % stride === 0 && firstStep + 1 < known && play.index === rollout?.index) : [];
	const marks = [
		{at: Math.floor((firstNow + lastDone) / 2), label: bold('↑', 'accent')},
		...batches.map(({firstStep, number}) => ({at: columnOf(firstStep + 1), label: muted(planned * 12 < width ? `batch ${number + 1}` : String(number + 1))})),
	];
	const lowest = leastIn(capacity, 0, showsAhead ? known : position + 1);
	return {
		title: room.width < 50 ? 'Capacity' : 'Serving capacity',
		note: [muted(`lowest${showsAhead || moment.isEnd || room.width < 50 ? '' : ' so far'} ${formatNumber(lowest)} of ${formatNumber(total)}`)],
		...rowsOf([...chart, [space(axisWidth), ...ruler(marks, width)]]),
	};
}
