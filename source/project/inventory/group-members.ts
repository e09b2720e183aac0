import {cached} from '../../base/cached.js';
import type {Host} from '../project.js';
import type {Roster} from './roster.js';

/** The lists of hosts worked out from a roster as it stands. */
export class Selections {
	/**
	 * By pattern. A Map would compare a pattern that lists thousands of hosts with its equal at each
	 * look-up, letter by letter. The keys of an object are compared once.
	 */
	readonly matches = Object.create(null) as Record<string, readonly Host[]>;
	private readonly members = new Map<string, readonly Host[]>();
	private everyGroup?: Map<string, readonly Host[]>;

	constructor(readonly roster: Roster) {}

	get groups(): ReadonlyMap<string, readonly Host[]> {
		this.everyGroup ??= new Map(
			[...this.roster.tree.groups.keys()].map(name => [name, this.hostsOf(name)!]),
		);
		return this.everyGroup;
	}

	hostsOf(group: string): readonly Host[] | undefined {
		const {tree} = this.roster;
		return tree.groups.has(group)
			? cached(this.members, group, () => tree.hostsOf(group))
			: undefined;
	}
}
