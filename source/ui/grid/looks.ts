import {hostStates, type HostState} from '../../timeline/host-states.js';
import {printable} from '../../base/printable.js';
import {hostsNamed} from '../../project/check-references.js';
import type {Fault} from '../../engine/index.js';
import type {Host, Inventory} from '../../project/project.js';
import {armedFaults} from '../../session/inject.js';
import {memoizeRecent} from '../memoize-recent.js';
import type {Scene} from '../pane.js';
import type {HostLook} from './cells.js';
import type {Grid} from './fitting.js';
import {indexOfHost, type Arrangement} from './arrangement.js';

const ranks = Object.fromEntries(hostStates.map((state, rank) => [state, rank])) as Record<
	HostState,
	number
>;

const hostsOfFaults = memoizeRecent(
	(inventory: Inventory, ...faults: Fault[]) =>
		new Set(faults.flatMap(fault => hostsNamed(fault.host, inventory))),
);

/** The hosts that a fault is waiting for. */
export function armedHosts({moment}: Scene): ReadonlySet<Host> {
	const armed = armedFaults(moment).filter(({kind}) => kind !== 'slow');
	return armed.length === 0 ? new Set() : hostsOfFaults(moment.timeline.source.inventory, ...armed);
}

/** The place among the groups of the batch that is running, or that the run stopped in. */
export function runningGroup({
	session,
	moment: {batch, rollout, isEnd, timeline},
}: Scene): number | undefined {
	const isOver = isEnd && !timeline.ending?.stop;
	return session.grouping === 'batch' && batch?.play.index === rollout?.index && !isOver
		? batch?.number
		: undefined;
}

/** Tells how the hosts from one place in the order to another look as one cell. */
export function looksIn(
	scene: Scene,
	arrangement: Arrangement,
	{layout, start, end}: Grid,
	pointedAt?: ReadonlySet<string>,
): (from: number, to: number) => HostLook {
	const {
		session: {marked, selected},
		moment,
	} = scene;
	const armed = armedHosts(scene);
	const selectedPlace = indexOfHost(arrangement, selected);
	const running = layout.flows ? (arrangement.groups[runningGroup(scene) ?? -1]?.hosts ?? []) : [];
	const firstRunning = indexOfHost(arrangement, running[0]);
	return (from, to) => {
		let state: HostState = 'pending';
		let isMarked = false;
		let isArmed = false;
		for (let index = from; index < to; index++) {
			const host = arrangement.order[index]!;
			const own = moment.stateOf(host);
			state = ranks[own] < ranks[state] ? own : state;
			isMarked ||= (marked.size > 0 && marked.has(host)) || (pointedAt?.has(host.name) ?? false);
			isArmed ||= armed.size > 0 && armed.has(host);
		}

		const first = arrangement.order[from]!;
		return {
			name:
				layout.cell.kind === 'glyph'
					? ''
					: printable(first.name.slice(start.length, first.name.length - end.length)),
			state,
			isArmed,
			isMarked,
			isDown: moment.isDown(first),
			isServing: moment.isServing(first),
			isSelected: selectedPlace >= from && selectedPlace < to,
			isCurrent: from < firstRunning + running.length && to > firstRunning,
		};
	};
}
