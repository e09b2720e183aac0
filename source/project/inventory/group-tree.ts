import {InputError} from '../../base/input-error.js';
import type {Variables} from '../../template/values.js';
import {cached} from '../../base/cached.js';
import {noVariables} from '../combine.js';
import {parseError} from '../nodes.js';
import type {Host} from '../project.js';

export type Group = {
	readonly name: string;
	/** Its own hosts, without its children's. */
	readonly hosts: Host[];
	readonly children: Set<string>;
	readonly parents: Set<string>;
	variables: Variables;
	priority: number;
};

/** The groups that name a host. Hosts with the same ones share one, and with it whatever is worked out from them. */
export class Membership {
	private readonly longer = new Map<string, Membership>();

	constructor(readonly groups: readonly string[] = []) {}

	with(group: string): Membership {
		return this.longer.get(group) ?? cached(this.longer, group, () => new Membership([...this.groups, group]));
	}

	get isGrouped(): boolean {
		return this.groups.some(name => name !== 'all' && name !== 'ungrouped');
	}
}

/** Groups, and which hosts and groups each holds. */
export class GroupTree {
	readonly groups = new Map<string, Group>();
	private depths = new Map<string, number>();
	/** By host id. A host outside the inventory has none. */
	private memberships: Array<Membership | undefined> = [];
	private noGroups = new Membership();

	constructor() {
		this.addChild('all', 'ungrouped');
	}

	group(name: string): Group {
		return this.groups.get(name) ?? cached(this.groups, name, () => ({
			name, hosts: [], children: new Set<string>(), parents: new Set<string>(), variables: noVariables, priority: 1,
		}));
	}

	membershipOf(host: Host): Membership | undefined {
		return this.memberships[host.id];
	}

	addHost(name: string, host: Host): boolean {
		const membership = this.memberships[host.id] ?? this.noGroups;
		if (membership.groups.includes(name)) {
			return false;
		}

		this.group(name).hosts.push(host);
		this.memberships[host.id] = membership.with(name);
		return true;
	}

	addChild(parent: string, child: string): boolean {
		if (this.group(parent).children.has(child)) {
			return false;
		}

		if (child === 'all') {
			throw new InputError(`The group all cannot be a child of ${parent}.`);
		}

		if (this.reach([parent], 'parents').has(child)) {
			throw parseError(`The group ${child} would contain itself through ${parent}.`);
		}

		this.group(parent).children.add(child);
		this.group(child).parents.add(parent);
		this.depths = new Map();
		return true;
	}

	/** Those groups and all above or below them, nearest first. */
	reach(names: readonly string[], direction: 'parents' | 'children'): Set<string> {
		const reached = new Set(names);
		for (const name of reached) {
			for (const next of this.group(name)[direction]) {
				reached.add(next);
			}
		}

		return reached;
	}

	/** A group's own hosts come before its children's, and theirs before its grandchildren's. */
	hostsOf(name: string): Host[] {
		const seen = new Uint8Array(this.group(name).children.size > 0 ? this.memberships.length : 0);
		const hosts: Host[] = [];
		for (const inner of this.reach([name], 'children')) {
			for (const host of this.group(inner).hosts) {
				if (!seen[host.id] && !(inner === 'ungrouped' && this.memberships[host.id]!.isGrouped)) {
					seen[host.id] = 1;
					hosts.push(host);
				}
			}
		}

		return hosts;
	}

	/** Every group that holds such a host but `all`, from the weakest claim on its variables to the strongest. */
	lineage(membership: Membership): Group[] {
		const names = this.reach(membership.groups.filter(name => name !== 'ungrouped' || !membership.isGrouped), 'parents');
		names.delete('all');
		return [...names].sort().map(name => this.group(name)).sort((a, b) => this.depthOf(a.name) - this.depthOf(b.name) || a.priority - b.priority);
	}

	clone(): GroupTree {
		const copy = new GroupTree();
		copy.memberships = [...this.memberships];
		copy.noGroups = this.noGroups;
		for (const [name, group] of this.groups) {
			copy.groups.set(name, {
				...group, hosts: [...group.hosts], children: new Set(group.children), parents: new Set(group.parents),
			});
		}

		return copy;
	}

	private depthOf(name: string): number {
		return cached(this.depths, name, () => Math.max(-1, ...[...this.group(name).parents].map(parent => this.depthOf(parent))) + 1);
	}
}
