import stringWidth from 'string-width';
import {cached} from '../../base/cached.js';
import type {Lesson} from '../../session/lesson/lesson.js';
import type {Moment} from '../../timeline/moment.js';
import {printable} from '../../base/printable.js';
import type {PlayRun} from '../../engine/index.js';
import type {Host, Inventory} from '../../project/project.js';
import type {Session} from '../../session/session.js';
import {largest} from '../largest.js';
import {memoizeRecent} from '../memoize-recent.js';

export type TileGroup = {
	readonly label: string;
	readonly shortLabel: string;
	readonly hosts: readonly Host[];
};

/** The fleet in the order that the grid shows it. */
export type Arrangement = {
	readonly groups: readonly TileGroup[];
	readonly order: readonly Host[];
	/** Each host's place in `order` plus one, by its id. */
	readonly places: Int32Array;
	/** What all the names start and end with, which the grid may leave out. */
	readonly prefix: string;
	readonly suffix: string;
	readonly nameWidth: number;
};

function sharedStart(
	names: readonly string[],
	part: (name: string, length: number) => string,
): string {
	let shared = names[0] ?? '';
	for (const name of names) {
		while (part(name, shared.length) !== shared) {
			shared = part(shared, shared.length - 1);
		}
	}

	return shared;
}

function arrange(groups: readonly TileGroup[]): Arrangement {
	const kept = groups.filter(({hosts}) => hosts.length > 0);
	const order = kept.flatMap(({hosts}) => hosts);
	const places = new Int32Array(largest(order, ({id}) => id + 1));
	let nameWidth = 1;
	for (const [index, {id, name}] of order.entries()) {
		places[id] = index + 1;
		nameWidth = Math.max(nameWidth, stringWidth(printable(name)));
	}

	const names = order.length > 1 ? order.map(({name}) => name) : [];
	const suffix =
		/\.[a-z][\w.-]*$/i.exec(
			sharedStart(names, (name, length) => name.slice(name.length - length)),
		)?.[0] ?? '';
	const start = /^[\w.-]*/.exec(sharedStart(names, (name, length) => name.slice(0, length)))![0];
	const leavesNothing = names.some(name => name.length <= start.length + suffix.length);
	return {
		groups: kept,
		order,
		places,
		suffix,
		nameWidth,
		prefix: leavesNothing ? '' : start,
	};
}

function withRest(
	groups: readonly TileGroup[],
	fleet: readonly Host[],
	label: string,
): TileGroup[] {
	const unplaced = new Set(fleet);
	const claimed = groups.map(group => ({
		...group,
		hosts: group.hosts.filter(host => unplaced.delete(host)),
	}));
	return [...claimed, {label, shortLabel: label, hosts: [...unplaced]}];
}

const byBatches = new WeakMap<
	readonly unknown[],
	{fleet: readonly Host[]; arrangement: Arrangement}
>();

function byBatch(fleet: readonly Host[], batches: PlayRun['batches'] | undefined): Arrangement {
	const key = batches ?? fleet;
	if (byBatches.get(key)?.fleet !== fleet) {
		const groups = (batches ?? []).map((hosts, index) => ({
			label: `batch ${index + 1}`,
			shortLabel: String(index + 1),
			hosts,
		}));
		byBatches.set(key, {
			fleet,
			arrangement: arrange(withRest(groups, fleet, batches ? 'rest' : 'all')),
		});
	}

	return byBatches.get(key)!.arrangement;
}

/** A host is shown once, in the smallest group that has it. */
const byGroup = memoizeRecent((fleet: readonly Host[], inventory: Inventory) => {
	const named = [...inventory.groups()]
		.filter(([name]) => name !== 'all')
		.map(([name, hosts]) => ({label: printable(name), shortLabel: printable(name), hosts}));
	const groups = withRest(
		named.toSorted((a, b) => a.hosts.length - b.hosts.length),
		fleet,
		'all',
	);
	const places = new Map(named.map(({label}, index) => [label, index]));
	return arrange(
		groups.toSorted(
			(a, b) => (places.get(a.label) ?? Infinity) - (places.get(b.label) ?? Infinity),
		),
	);
}, 2);

export function arrangementOf(
	{timeline, rollout}: Moment,
	grouping: Session['grouping'],
): Arrangement {
	return grouping === 'batch'
		? byBatch(timeline.fleet, rollout?.batches)
		: byGroup(timeline.fleet, timeline.source.inventory);
}

/** A host's place in the order, or -1. */
export const indexOfHost = ({places}: Arrangement, host: Host | undefined): number =>
	host ? (places[host.id] ?? 0) - 1 : -1;

const lessonArrangements = new WeakMap<Lesson['stops'], Arrangement[]>();

function arrangementsIn(stops: Lesson['stops']): Arrangement[] {
	const all = stops.map(({timeline, position}) => arrangementOf(timeline.at(position), 'batch'));
	const shapeOf = ({groups}: Arrangement) => groups.map(({hosts}) => hosts.length).join(',');
	return [...new Map(all.map(each => [shapeOf(each), each])).values()];
}

/** The arrangements whose tiles are to be of one size: those of a comparison, or of a lesson. */
export function peersOf({view, previous, timeline, lesson, grouping}: Session): Arrangement[] {
	if (view === 'compare' && previous) {
		return [previous.timeline, timeline].map(each => arrangementOf(each.at(Infinity), grouping));
	}

	return lesson && grouping === 'batch'
		? cached(lessonArrangements, lesson.stops, () => arrangementsIn(lesson.stops))
		: [];
}
