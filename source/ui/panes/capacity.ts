import {printable} from '../../base/printable.js';
import {describeNeed, describeShare} from '../../explain/services.js';
import {formatNumber} from '../../explain/words.js';
import {clamp} from '../../session/binding.js';
import {worstFirst, type ServiceLevel} from '../../timeline/services/service.js';
import {showsFloor, toneOfLevel} from '../chrome/gauge.js';
import {largest} from '../largest.js';
import {memoizeRecent} from '../memoize-recent.js';
import {lazyRows, rowsOf, type PaneContent, type Scene, type Size} from '../pane.js';
import {bold, fit, muted, space, span, widthOf, type Line} from '../text/line.js';
import {chartRows, chartWithAxis, columnsIn, extentOf, leastIn} from './chart.js';

/** The chart of the only service or, where there is none, of the fleet. */
function soleChart(scene: Scene, room: Size, showsAhead: boolean): PaneContent {
	const {timeline, position, isEnd, gauge} = scene.moment;
	const [service] = timeline.services;
	const total = service?.hosts.length ?? gauge.total;
	const values = service ? timeline.seriesOf(service) : timeline.capacity();
	const extent = extentOf(scene, showsAhead);
	const lowest = leastIn(values, 0, showsAhead ? extent.known : position + 1);
	const axisWidth = formatNumber(total).length + 2;
	const columns = columnsIn(scene, extent, room.width - axisWidth);
	const chart = chartWithAxis(scene, {values, total, service}, columns, {
		height: room.height - 1,
		lowest,
		axisWidth,
	});
	const isNarrow = room.width < 50;
	const share = `${formatNumber(lowest)} of ${formatNumber(total)}`;
	const soFar = isNarrow ? `low so far ${formatNumber(lowest)}` : `lowest so far ${share}`;
	return {
		title: isNarrow ? 'Capacity' : 'Serving capacity',
		note: [muted(showsAhead || isEnd ? `lowest ${share}` : soFar)],
		footnote:
			service && showsFloor(service) ? [span('╌ ', 'strong'), muted(describeNeed(service))] : [],
		...rowsOf([...chart, [space(axisWidth), ...columns.axis]]),
	};
}

/** A chart for each service, the one that falls lowest first. With many, each is one row. */
function serviceCharts(scene: Scene, room: Size, showsAhead: boolean): PaneContent {
	const {timeline, position} = scene.moment;
	const extent = extentOf(scene, showsAhead);
	const worst = timeline.services
		.map(service => timeline.lowestOf(service, showsAhead ? extent.known - 1 : position))
		.sort(worstFirst);
	const height = clamp(Math.floor(room.height / worst.length) - 1, 1, room.width < 40 ? 1 : 8);
	const pitch = height > 1 ? height + 1 : 1;
	const labelsOf = (level: ServiceLevel): Line[] => {
		const [name, tone] = [printable(level.service.name), toneOfLevel(level)];
		const need = formatNumber(level.service.needs);
		return height > 1
			? [
					[bold(name, tone)],
					[span(`lowest ${describeShare(level)}`, tone ?? 'muted')],
					[muted(`needs ${need}`)],
				]
			: [[bold(name, tone)]];
	};

	const figureOf = (level: ServiceLevel): Line => {
		const need = room.width >= 60 ? `, needs ${formatNumber(level.service.needs)}` : '';
		return height > 1 ? [] : [span(describeShare(level), toneOfLevel(level)), muted(`${need} `)];
	};

	const widest = (lines: (level: ServiceLevel) => Line[]) =>
		largest(
			worst.flatMap(level => lines(level)),
			widthOf,
		);
	const nameWidth = Math.min(widest(labelsOf) + 1, Math.floor(room.width / 3));
	const figureWidth = widest(level => [figureOf(level)]);
	const axisWidth =
		height > 1 ? formatNumber(largest(worst, ({service}) => service.hosts.length)).length + 2 : 0;
	const margin = nameWidth + figureWidth + axisWidth;
	const columns = columnsIn(scene, extent, Math.max(1, room.width - margin));
	const chartOf = memoizeRecent((level: ServiceLevel) => {
		const {service, counted: lowest} = level;
		const series = {values: timeline.seriesOf(service), total: service.hosts.length, service};
		return height > 1
			? chartWithAxis(scene, series, columns, {height, lowest, axisWidth})
			: chartRows(scene, series, columns, 1).map(bars =>
					bars.map(bar => ({...bar, text: bar.text.replace('█', '▇')})),
				);
	});
	const draw = (row: number): Line => {
		const level = worst[Math.floor(row / pitch)]!;
		const line = row % pitch;
		return line < height
			? [
					...fit(labelsOf(level)[line] ?? [], nameWidth),
					...fit(figureOf(level), figureWidth),
					...chartOf(level)[line]!,
				]
			: [];
	};

	return {
		title: 'Services',
		note: [muted(showsAhead || scene.moment.isEnd ? 'at their lowest' : 'lowest so far')],
		foot: [[space(margin), ...columns.axis]],
		...lazyRows(worst.length * pitch - (pitch - height), draw),
	};
}

/** How many hosts serve, over the run. The column of the position is the bright one. */
export const capacityPane = (scene: Scene, room: Size, showsAhead = false): PaneContent =>
	(scene.moment.timeline.services.length > 1 ? serviceCharts : soleChart)(scene, room, showsAhead);
