import type {Host} from '../../project/project.js';
import {clamp, type Direction} from '../../session/binding.js';
import {indexOfHost, type Arrangement} from './arrangement.js';
import type {GridLayout} from './layout.js';

/** The row that holds a place in the order. */
export const rowOf = ({rows}: GridLayout, index: number): number =>
	rows.findIndex(({runs}) => index < runs.at(-1)!.end);

/**
The host next to another on screen. Left and right go on into the next row. Hosts outside the
rollout come after the fleet.
*/
export function neighbourIn(
	grid: {arrangement: Arrangement; layout: GridLayout; others: readonly Host[]},
	host: Host,
	direction: Direction,
): Host | undefined {
	const {arrangement, layout, others} = grid;
	const {order} = arrangement;
	const index = indexOfHost(arrangement, host);
	const by = direction === 'left' || direction === 'up' ? -1 : 1;
	const isSideways = direction === 'left' || direction === 'right';
	if (index === -1) {
		return (
			(isSideways ? others[others.indexOf(host) + by] : undefined) ??
			(by === -1 ? order.at(-1) : undefined)
		);
	}

	const {cell, rows} = layout;
	const row = rowOf(layout, index);
	const run = rows[row]!.runs.find(({end}) => index < end)!;
	const column = Math.floor((index - run.start) / cell.hosts);
	if (isSideways) {
		const place =
			by === 1
				? Math.min(run.start + (column + 1) * cell.hosts, run.end)
				: run.start + column * cell.hosts - 1;
		return place === order.length ? others[0] : order[place];
	}

	const runs = rows[row + by]?.runs;
	if (!runs) {
		return by === 1 ? others[0] : undefined;
	}

	const target = runs.findLast(({x}) => x <= run.x) ?? runs[0]!;
	return order[clamp(target.start + column * cell.hosts, target.start, target.end - 1)];
}
