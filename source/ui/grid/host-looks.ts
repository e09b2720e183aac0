import {hostStates, type HostState} from '../../timeline/host-states.js';
import {printable} from '../../base/printable.js';
import {hostsNamed} from '../../project/check-references.js';
import type {Fault} from '../../engine/index.js';
import type {Host, Inventory} from '../../project/project.js';
import {armedFaults} from '../../session/inject.js';
import {memoizeRecent} from '../memoize-recent.js';
import type {Scene} from '../pane.js';
import {releaseOf} from '../../timeline/deployed-release.js';
import {isHostFailure} from '../../timeline/event-index.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import {isOnScript} from '../../session/lesson/keys.js';
import type {Session} from '../../session/session.js';
import type {HostLook} from './cells.js';
import {marks, marksOf, pickMark} from './marks.js';
import {tasksOfHost} from './pips.js';
import type {TileLook} from './tile-face.js';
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

/** A slow task, or a host that comes back, is nothing to warn of. */
export const isHarmful = ({kind}: Fault): boolean => kind !== 'slow' && kind !== 'reachable';

/** The hosts that a fault is waiting for. */
export function armedHosts({moment}: Scene): ReadonlySet<Host> {
	const armed = armedFaults(moment).filter(fault => isHarmful(fault));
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

/**
A lesson points at hosts by itself, so it shows the selection only once the user has moved it.
*/
export const shownSelection = (session: Session): Host | undefined =>
	isOnScript(session) && session.attention !== 'host' && session.lesson?.draft === undefined
		? undefined
		: session.selected;

/** Tells how the hosts from one place in the order to another look as one cell. */
export function looksIn(
	scene: Scene,
	arrangement: Arrangement,
	{layout, nameOf}: Grid,
	pointedAt?: ReadonlySet<string>,
): (from: number, to: number) => HostLook {
	const {session, moment} = scene;
	const {marked, guide} = session;
	const armed = armedHosts(scene);
	const selectedPlace = indexOfHost(arrangement, shownSelection(session));
	const running = layout.flows ? (arrangement.groups[runningGroup(scene) ?? -1]?.hosts ?? []) : [];
	const firstRunning = indexOfHost(arrangement, running[0]);
	const hasRestarts = moment.timeline.stateLog.restarted.has(moment.position);
	const hasMarks = marked.size > 0 || pointedAt !== undefined || guide?.picks !== undefined;
	const standsOut = (host: Host) =>
		marked.has(host) || Boolean(pointedAt?.has(host.name)) || Boolean(guide?.picks?.has(host.name));
	return (from, to) => {
		let state: HostState = 'pending';
		let isMarked = false;
		let isArmed = false;
		let isRestarting = false;
		for (let index = from; index < to; index++) {
			const host = arrangement.order[index]!;
			const own = moment.stateOf(host);
			state = ranks[own] < ranks[state] ? own : state;
			isMarked ||= hasMarks && standsOut(host);
			isRestarting ||= hasRestarts && moment.isRestarting(host);
			isArmed ||= armed.size > 0 && armed.has(host);
		}

		const first = arrangement.order[from]!;
		return {
			name: layout.cell.kind === 'glyph' ? '' : printable(nameOf(first.name)),
			state,
			isArmed,
			isMarked,
			isRestarting,
			isSelected: selectedPlace >= from && selectedPlace < to,
			isCurrent: from < firstRunning + running.length && to > firstRunning,
		};
	};
}

/** A host's look, with what only a tile has room for. */
export function tileLookOf(
	{session, moment}: Scene,
	host: Host,
	look: HostLook,
	{nameWidth}: Grid,
): TileLook {
	const outcome = look.isRestarting ? outcomeOf(moment.step!, host) : undefined;
	const isRestarting = look.isRestarting && !(outcome && isHostFailure(outcome));
	const isPicked = session.guide?.onPick && session.marked.has(host);
	const pick = isPicked ? 'picked' : session.guide?.picks?.get(host.name);
	return {
		...look,
		nameWidth,
		isRestarting,
		...tasksOfHost(moment, host),
		release: releaseOf(moment, host).release,
		isServing: moment.isServing(host) && !moment.isDown(host),
		marks: [
			...(pick ? [pickMark(pick)] : []),
			...(isRestarting ? [marks.restarting] : []),
			...(look.isArmed ? [marks.armed] : []),
			...marksOf(moment, host),
			...(session.marked.has(host) && !pick ? [marks.marked] : []),
		],
	};
}
