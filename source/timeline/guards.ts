import {cached} from '../base/cached.js';
import {printable} from '../base/printable.js';
import type {Host} from '../project/project.js';
import {pairLabel, parsePair} from '../pairs/half.js';
import {fleetSlot, openPairsOf, slotOf} from './fleet-state.js';
import type {GuardOff} from './host-states.js';
import type {Timeline} from './timeline.js';

function findGuards(timeline: Timeline, position: number): GuardOff[] {
	const {
		model: {openPairs},
		project,
	} = timeline;
	const state = timeline.stateAt(position);
	const openIn = (slot: number) => openPairs.get(openPairsOf(state.get(slot)));
	const hostsByPair = new Map<string, Host[]>();
	for (const host of project.inventory.known) {
		for (const {pair, affects} of openIn(slotOf(host))) {
			if (affects === 'guard') {
				cached(hostsByPair, pair, () => []).push(host);
			}
		}
	}

	const nameOf = (pair: string) => printable(pairLabel(parsePair(pair)));
	return [
		...[...hostsByPair].map(([pair, hosts]) => ({
			pair,
			name: nameOf(pair),
			isFleetWide: false,
			hosts,
		})),
		...openIn(fleetSlot).map(({pair}) => ({
			pair,
			name: nameOf(pair),
			isFleetWide: true,
			hosts: [],
		})),
	];
}

const latest = new WeakMap<
	Timeline,
	{readonly count: number; readonly guards: readonly GuardOff[]}
>();

/**
 * The guards that are off at a position. The fleet is searched again only when a guard step lies
 * between this position and the last one asked for.
 */
export function guardsOffAt(timeline: Timeline, position: number): readonly GuardOff[] {
	const count = timeline.stateLog.guardCounts[position]!;
	if (latest.get(timeline)?.count !== count) {
		latest.set(timeline, {count, guards: count === 0 ? [] : findGuards(timeline, position)});
	}

	return latest.get(timeline)!.guards;
}
