import stringWidth from 'string-width';
import {printable} from '../../base/printable.js';
import {largest} from '../largest.js';
import {memoizeRecent} from '../memoize-recent.js';
import type {Arrangement} from './arrangement.js';
import {layOutGrid, type GridLayout} from './layout.js';
import type {Fleet} from './grid-plans.js';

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

const letters = /[a-z]+[-_.]?/gi;
const wordOf = (match: string) => match.replace(/[-_.]$/, '');

/** The shortest start of each word that tells it from the others. A word in every name goes. */
function shortWords(names: readonly string[]): Map<string, string> {
	const uses = new Map<string, number>();
	for (const word of names.flatMap(name => [
		...new Set(name.match(letters)?.map(each => wordOf(each))),
	])) {
		uses.set(word, (uses.get(word) ?? 0) + 1);
	}

	const words = [...uses.keys()].filter(word => uses.get(word)! < names.length).sort();
	const shared = (word: string, other = '') => {
		const index = [...word].findIndex((letter, place) => letter !== other[place]);
		return index === -1 ? word.length : index;
	};

	return new Map(
		words.map((word, index) => [
			word,
			word.slice(0, Math.max(shared(word, words[index - 1]), shared(word, words[index + 1])) + 1),
		]),
	);
}

/**
Names cut to what tells them apart, as `w12` for web-eu-12 beside db-eu-01, if all still differ.
*/
const abbreviated = memoizeRecent(({order}: Arrangement): Naming[] => {
	const whole = order.length > mostNamed ? [] : order.map(({name}) => name);
	const short = shortWords(whole);
	const nameOf = (name: string) =>
		name.replaceAll(letters, match => short.get(wordOf(match)) ?? '');
	const names = new Set(whole.map(name => nameOf(name)));
	const nameWidth = Math.min(
		longestName,
		largest(names, name => stringWidth(printable(name))),
	);
	return names.size === order.length ? [{nameOf, nameWidth, note: 'names shortened'}] : [];
}, 2);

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
Fits the first arrangement into a room, with tiles that suit the others too. Names stay whole unless
the tiles get better by leaving out the domain, or also the start, that all names share.
Abbreviations are the last resort before no names at all.
*/
export const fitGrid = memoizeRecent(
	(width: number, height: number, zoom: number, ...arrangements: Arrangement[]): Grid => {
		const [arrangement, ...peers] = arrangements as [Arrangement, ...Arrangement[]];
		const {prefix, suffix} = arrangement;
		const room = {width, height};
		const gridOf = (shown: Arrangement, naming: Naming): Grid => {
			const fleet = fleetOf(shown, naming.nameWidth);
			const others = peers.map(peer => fleetOf(peer, naming.nameWidth));
			const layout = layOutGrid(fleet, room, zoom, others);
			return {...naming, layout, hasFullLabels: layout.labelWidth >= fleet.labelWidths[0]};
		};

		const gridWith = (naming: Naming) => gridOf(arrangement, naming);
		// Peers must agree on the names, so each way is judged by the peer that it suits least.
		const judged = peers.length > 0 ? peers : [arrangement];
		const [winner] = [
			without(arrangement, '', ''),
			without(arrangement, '', suffix),
			without(arrangement, prefix.length > 2 ? prefix : '', suffix),
		]
			.map(naming => ({
				naming,
				merit: Math.min(...judged.map(each => meritOf(gridOf(each, naming)))),
			}))
			.sort((a, b) => b.merit - a.merit);
		const best = gridWith(winner!.naming);
		const isNamed = ({layout}: Grid) => layout.cell.kind !== 'glyph';
		return isNamed(best)
			? best
			: (abbreviated(arrangement)
					.map(naming => gridWith(naming))
					.find(grid => isNamed(grid)) ?? best);
	},
	12,
);
