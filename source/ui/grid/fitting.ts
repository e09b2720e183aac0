import stringWidth from 'string-width';
import {printable} from '../../base/printable.js';
import {largest} from '../largest.js';
import {memoizeRecent} from '../memoize-recent.js';
import type {Arrangement} from './arrangement.js';
import {layOutGrid, type GridLayout} from './layout.js';
import type {Fleet} from './plans.js';

/** A way to write the hosts' names. `note` tells the reader what is left out. */
type Naming = {
	readonly nameOf: (name: string) => string;
	readonly nameWidth: number;
	readonly note: string;
};

export type Grid = Naming & {
	readonly layout: GridLayout & {readonly mostZoom: number};
	readonly hasFullLabels: boolean;
};

const longestName = 28;
const longestLabel = 14;

/** No screen has room for the names of more hosts than this. */
const mostNamed = 2000;

const without = ({nameWidth}: Arrangement, start: string, end: string): Naming => ({
	nameOf: name => name.slice(start.length, name.length - end.length),
	nameWidth: Math.min(longestName, nameWidth - start.length - end.length),
	note: start + end === '' ? '' : `${start}*${end}`,
});

/** Each word of a name cut to its first letter, as in `we12` for web-east-12, if all still differ. */
function initials({order, suffix}: Arrangement): Naming[] {
	const nameOf = (name: string) =>
		name.slice(0, name.length - suffix.length).replaceAll(/([a-z])[a-z]*[-_.]?/gi, '$1');
	const names = new Set(order.length > mostNamed ? [] : order.map(({name}) => nameOf(name)));
	const nameWidth = Math.min(
		longestName,
		largest(names, name => stringWidth(printable(name))),
	);
	return names.size === order.length ? [{nameOf, nameWidth, note: 'by initials'}] : [];
}

function fleetOf({groups}: Arrangement, nameWidth: number): Fleet {
	const labelWidth = (key: 'label' | 'shortLabel') =>
		Math.min(
			longestLabel,
			largest(groups, group => stringWidth(group[key])),
		) + 2;
	return {
		sizes: groups.map(({hosts}) => hosts.length),
		labelWidths: [labelWidth('label') + 1, labelWidth('shortLabel')],
		nameWidth,
	};
}

/** Names that are not cut count most, then the size of the cells, then the shape of the groups. */
function meritOf({layout: {cell, flows, breaksGroups}, nameWidth}: Grid): number {
	const merits =
		cell.kind === 'glyph'
			? []
			: [true, nameWidth < longestName, cell.kind === 'tile', !flows, !breaksGroups];
	return merits.reduce((sum, merit) => sum * 2 + Number(merit), 0);
}

/**
Fits the fleet into a room. Names stay whole unless the tiles get better by leaving out the domain,
or also the start, that all names share. Initials are the last resort before no names at all.
*/
export const fitGrid = memoizeRecent(
	(
		arrangement: Arrangement,
		width: number,
		height: number,
		zoom: number,
		...peers: Arrangement[]
	): Grid => {
		const {prefix, suffix} = arrangement;
		const gridWith = (naming: Naming): Grid => {
			const fleet = fleetOf(arrangement, naming.nameWidth);
			const others = peers.map(peer => fleetOf(peer, naming.nameWidth));
			const layout = layOutGrid(fleet, {width, height}, zoom, others);
			return {...naming, layout, hasFullLabels: layout.labelWidth >= fleet.labelWidths[0]};
		};

		const best = [
			without(arrangement, '', ''),
			without(arrangement, '', suffix),
			without(arrangement, prefix.length > 2 ? prefix : '', suffix),
		]
			.map(naming => gridWith(naming))
			.toSorted((a, b) => meritOf(b) - meritOf(a))[0]!;
		const isNamed = ({layout}: Grid) => layout.cell.kind !== 'glyph';
		return isNamed(best)
			? best
			: (initials(arrangement)
					.map(naming => gridWith(naming))
					.find(grid => isNamed(grid)) ?? best);
	},
	12,
);
