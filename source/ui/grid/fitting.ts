import stringWidth from 'string-width';
import {largest} from '../largest.js';
import {memoizeRecent} from '../memoize-recent.js';
import type {Arrangement} from './arrangement.js';
import {layOutGrid, type GridLayout} from './layout.js';

/** A layout, and what is left out at the start and the end of every name to make it fit. */
export type Grid = {
	readonly layout: GridLayout & {readonly mostZoom: number};
	readonly start: string;
	readonly end: string;
	readonly nameWidth: number;
	readonly hasFullLabels: boolean;
};

const longestName = 28;
const longestLabel = 14;

/** Names that are not cut count most, then the size of the cells, then the shape of the groups. */
function meritOf({layout: {cell, flows, breaksGroups}, nameWidth}: Grid): number {
	const merits =
		cell.kind === 'glyph'
			? []
			: [true, nameWidth < longestName, cell.kind === 'tile', !flows, !breaksGroups];
	return merits.reduce((sum, merit) => sum * 2 + Number(merit), 0);
}

/**
Fits the fleet into a room. Names stay whole unless the tiles get better by leaving out the
domain, or also the start, that all names share.
*/
export const fitGrid = memoizeRecent(
	(arrangement: Arrangement, width: number, height: number, zoom: number): Grid => {
		const {groups, prefix, suffix} = arrangement;
		const labelWidth = (key: 'label' | 'shortLabel') =>
			Math.min(
				longestLabel,
				largest(groups, group => stringWidth(group[key])),
			) + 2;
		const fleet = {
			sizes: groups.map(({hosts}) => hosts.length),
			labelWidths: [labelWidth('label'), labelWidth('shortLabel')] as const,
		};
		const grids = [
			['', ''],
			['', suffix],
			[prefix.length > 2 ? prefix : '', suffix],
		].map(([start = '', end = '']): Grid => {
			const nameWidth = Math.min(longestName, arrangement.nameWidth - start.length - end.length);
			const layout = layOutGrid({...fleet, nameWidth}, {width, height}, zoom);
			return {
				start,
				end,
				nameWidth,
				layout,
				hasFullLabels: layout.labelWidth === fleet.labelWidths[0],
			};
		});
		return grids.toSorted((a, b) => meritOf(b) - meritOf(a))[0]!;
	},
	6,
);
