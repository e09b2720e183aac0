import {cached} from '../base/cached.js';
import {placeOf} from '../project/tasks/outline.js';
import {pairKey, type Family, type Half} from './half.js';
import type {Sighting} from './survey.js';

type Sighted = Pick<Sighting, 'task' | 'play'> & {readonly half: Half};

/** Of these, only the out half means anything alone. */
const oneWay = new Set<Family>(['cassandra', 'rabbitmq', 'ceph', 'shards', 'patroni']);

function standsAlone({family, direction, detail}: Half): boolean {
	if (family === 'service') {
		// Only a marked return step names no service.
		return direction === 'back' && detail === undefined;
	}

	return family !== 'alerts' && (direction === 'out' || !oneWay.has(family));
}

/** A service whose name is an expression may be any that the expression quotes: `{{ is_server | ternary('k3s', 'k3s-agent') }}`. */
function kinshipsOf(half: Half): string[] {
	if (half.family !== 'service') {
		return [half.family];
	}

	const quoted = half.detail?.startsWith('{{')
		? [...half.detail.matchAll(/["']([\w@.-]+)["']/g)]
		: [];
	return [pairKey(half), ...quoted.map(([, detail]) => pairKey({...half, detail}))];
}

/** Those that have their other half among their kin. A service must be started after it is stopped, where the order is known. */
function partnered(all: readonly Sighted[]): Sighted[] {
	const isOut = ({half}: Sighted) => half.direction === 'out';
	// An uninstall stops and disables a service, and neither a restart handler nor a role that may never be included is a sign that it comes back.
	const isStartedAfter = (stop: Sighted) =>
		all.some(
			each =>
				!isOut(each) &&
				!each.task.isHandler &&
				(each.play !== undefined || stop.play === undefined),
		);
	const kin = all.filter(each => !isOut(each) || !each.half.isRetired || isStartedAfter(each));
	const firstOut = kin.findIndex(each => isOut(each));
	const lastBack = kin.findLastIndex(each => !isOut(each));
	if (firstOut === -1 || lastBack === -1) {
		return [];
	}

	const isOrdered = kin.every(({half, play}) => half.family === 'service' && play !== undefined);
	return kin.filter(
		(each, index) => !isOrdered || (isOut(each) ? index < lastBack : index > firstOut),
	);
}

/**
The halves, by their task's place, that are no part of a pair after all: a service that is stopped for good or merely started,
a guard that is only ever turned on, and alerts that are left to come back by themselves.
*/
export function findUnpaired(sightings: readonly Sighting[]): Map<string, Set<string>> {
	const kin = new Map<string, Sighted[]>();
	const loners = new Map<string, Set<string>>();
	for (const {task, play, reading} of sightings) {
		for (const half of reading.halves) {
			for (const key of kinshipsOf(half)) {
				cached(kin, key, () => []).push({task, play, half});
			}

			if (!standsAlone(half)) {
				cached(loners, placeOf(task), () => new Set<string>()).add(pairKey(half));
			}
		}
	}

	for (const {task, half} of [...kin.values()].flatMap(list => partnered(list))) {
		loners.get(placeOf(task))?.delete(pairKey(half));
	}

	return loners;
}
