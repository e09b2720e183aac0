import {cached} from '../../base/cached.js';
import type {Host} from '../project.js';
import type {Roster} from './roster.js';

/** The lists of hosts worked out from a roster as it stands. */
export class Selections {
	readonly matches = new Map<string, readonly Host[]>();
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
