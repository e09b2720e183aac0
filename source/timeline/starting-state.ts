import {checkHost, hostsNamed} from '../project/check-references.js';
import type {Host} from '../project/project.js';
import type {LeftOpen, Setup} from '../setup/setup.js';
import {fleetSlot, openPairsOf} from './fleet-state.js';
import type {Moment} from './moment.js';
import type {OpenPair} from './open-pairs.js';
import type {RolloutModel} from './state-log.js';

/** A drain or a guard that is in force before the first step. A fleet-wide guard has no host. */
export type Inherited = {readonly host?: Host; readonly out: OpenPair};

export function startingStateOf(
	{drained = [], leftOpen = []}: Setup,
	{project, pairs}: RolloutModel,
): Inherited[] {
	const {inventory, plays} = project;
	// A drained host is out in the playbook's own way, so that its return step brings it back.
	const onlyStopsServices = pairs.hasDrain && !plays.some(play => pairs.hasPoolIn(play));
	const out: OpenPair = {
		pair: onlyStopsServices ? 'service' : 'named',
		direction: 'out',
		affects: 'serving',
		cause: 'inherited',
	};
	for (const pattern of drained) {
		checkHost(pattern, project);
	}

	return [
		...drained.flatMap(pattern => hostsNamed(pattern, inventory)).map(host => ({host, out})),
		...leftOpen.map(({host, effect}) => ({
			host: host === undefined ? undefined : inventory.host(host),
			out: {...effect, cause: 'inherited' as const},
		})),
	];
}

/** The drains and guards in force at a moment, as a later run's `leftOpen` takes them. */
export function leftOpenAt(moment: Moment): LeftOpen[] {
	const {timeline, position} = moment;
	const fleetWord = timeline.stateAt(position).get(fleetSlot);
	const plain = ({pair, direction, affects}: OpenPair) => ({pair, direction, affects});
	return [
		...timeline.model.openPairs.get(openPairsOf(fleetWord)).map(out => ({effect: plain(out)})),
		...timeline.project.inventory.known.flatMap(host =>
			moment.openPairsOf(host).map(out => ({host: host.name, effect: plain(out)})),
		),
	];
}
