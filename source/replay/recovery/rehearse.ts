import type {Fault} from '../../engine/index.js';
import {isController} from '../../project/inventory/roster.js';
import type {Host} from '../../project/project.js';
import type {LeftOpen} from '../../setup/setup.js';
import {isShort, worstFirst, type ServiceLevel} from '../../timeline/services/service.js';
import {leftOpenAt} from '../../timeline/starting-state.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import {secondRun, type Aftermath} from './aftermath.js';

/** One way to go on: runs on these hosts in turn, with some work by hand before them. */
export type Approach = {
	readonly rounds: ReadonlyArray<readonly Host[]>;
	/** Hosts that are put back in service by hand. */
	readonly returned: readonly Host[];
	/** Machines that are left as they are. All others that were down are brought back by hand. */
	readonly leftDown: readonly Host[];
};

export type Rerun = {
	readonly limit: string;
	readonly hosts: readonly Host[];
	readonly timeline: Timeline;
};

/** An approach, simulated. */
export type Rehearsal = Approach & {
	readonly reruns: readonly Rerun[];
	/** The lowest that a rerun itself takes any service, and which does. */
	readonly lowest?: {readonly level: ServiceLevel; readonly timeline: Timeline};
	readonly isShort: boolean;
	/** What is still in force after the last rerun. */
	readonly leftOpen: readonly LeftOpen[];
};

/** Past this many, hosts are better named by those that are left out. */
const mostListed = 50;

function limitFor(hosts: readonly Host[], {fleet, plays, setup}: Timeline): string {
	// A limit that left the controller out would skip its plays, which often prepare the rollout.
	const controllers = plays
		.flatMap(play => (play.hosts.length === 1 ? play.hosts : []))
		.filter(host => isController(host));
	const wanted = new Set([...hosts, ...controllers]);
	const others = hosts.length > mostListed ? fleet.filter(host => !wanted.has(host)) : hosts;
	const isByExclusion = others.length < hosts.length && setup.options.limit === undefined;
	const names = isByExclusion
		? ['all', ...new Set(controllers.map(({name}) => name)), ...others.map(({name}) => `!${name}`)]
		: [...wanted].map(({name}) => name);
	// With a comma, Ansible does not split the pattern at colons or spaces.
	return names.length === 1 && /[\s:]/.test(names[0]!) ? `${names[0]!},` : names.join(',');
}

/** Only what a rerun takes out counts against it: a service may be short before it starts. */
function lowestIn(timeline: Timeline): Array<Rehearsal['lowest']> {
	return timeline.services.flatMap(service => {
		const levels = timeline.levelsOf(service).filter(({isTakenOut}) => isTakenOut);
		return levels
			.sort(worstFirst)
			.slice(0, 1)
			.map(level => ({level, timeline}));
	});
}

/** Simulates each round from where the one before leaves the fleet, as `--after` does. */
export function rehearse(approach: Approach, aftermath: Aftermath): Rehearsal {
	const {playbook} = aftermath;
	const returned = new Set(approach.returned.map(({name}) => name));
	const faults = approach.leftDown.map(({name}): Fault => ({kind: 'unreachable', host: name}));
	const reruns: Rerun[] = [];
	let leftOpen = aftermath.leftOpen.filter(
		({host, effect}) => effect.affects !== 'serving' || !returned.has(host!),
	);
	for (const hosts of approach.rounds.filter(({length}) => length > 0)) {
		const limit = limitFor(hosts, playbook);
		const setup = secondRun(playbook.setup, leftOpen);
		const timeline = openTimeline(
			{...setup, faults, options: {...setup.options, limit}},
			playbook.project,
		);
		leftOpen = leftOpenAt(timeline.at(Infinity));
		reruns.push({limit, hosts, timeline});
	}

	const [lowest] = reruns
		.flatMap(({timeline}) => lowestIn(timeline))
		.sort((a, b) => worstFirst(a!.level, b!.level));
	return {
		...approach,
		reruns,
		lowest,
		isShort: lowest !== undefined && isShort(lowest.level),
		leftOpen,
	};
}
