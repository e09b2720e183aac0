import {InputError} from '../../base/input-error.js';
import {LimitError, limits} from '../../base/limits.js';
import type {Variables} from '../../template/values.js';
import {cached} from '../../base/cached.js';
import {noVariables} from '../combine-variables.js';
import {parseError} from '../playbook/nodes.js';
import type {Host} from '../project.js';
import {Membership} from './membership.js';

export type Group = {
	readonly name: string;
	/** Its own hosts, without its children's. */
	readonly hosts: Host[];
	readonly children: Set<string>;
	readonly parents: Set<string>;
	variables: Variables;
	priority: number;
};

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
		return (
			this.groups.get(name) ??
			cached(this.groups, name, () => ({
				name,
				hosts: [],
				children: new Set<string>(),
				parents: new Set<string>(),
				variables: noVariables,
				priority: 1,
			}))
		);
	}

	membershipOf(host: Host): Membership | undefined {
		return this.memberships[host.id];
	}

	addHost(name: string, host: Host): boolean {
		const membership = this.memberships[host.id] ?? this.noGroups;
		const extended = membership.with(name);
		if (extended === membership) {
			return false;
		}

		this.group(name).hosts.push(host);
		this.memberships[host.id] = extended;
		return true;
	}

	addChild(parent: string, child: string): boolean {
		if (this.group(parent).children.has(child)) {
			return false;
		}

		if (child === 'all') {
			throw new InputError(`The group all cannot be a child of ${parent}.`);
		}

		const couldLoop = parent === child || this.group(child).children.size > 0;
		if (couldLoop && this.reach([parent], 'parents').has(child)) {
			throw parseError(`The group ${child} would contain itself through ${parent}.`);
		}

		this.group(parent).children.add(child);
		this.group(child).parents.add(parent);
		this.depths = new Map();
		return true;
	}

	/** Puts a group that has no parent under `all`. */
	adopt(name: string): boolean {
		return name !== 'all' && this.group(name).parents.size === 0 && this.addChild('all', name);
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
		if (name !== 'ungrouped' && this.group(name).children.size === 0) {
			return [...this.group(name).hosts];
		}

		const seen = new Uint8Array(this.memberships.length);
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

	/**
	 * The groups of a host with this membership, without `all`, in the order of their precedence for
	 * variables: the last wins.
	 */
	lineage(membership: Membership): Group[] {
		const names = this.reach(
			membership.groups.filter(name => name !== 'ungrouped' || !membership.isGrouped),
			'parents',
		);
		names.delete('all');
		return [...names]
			.sort()
			.map(name => this.group(name))
			.sort((a, b) => this.depthOf(a.name) - this.depthOf(b.name) || a.priority - b.priority);
	}

	clone(): GroupTree {
		const copy = new GroupTree();
		copy.memberships = [...this.memberships];
		copy.noGroups = this.noGroups;
		for (const [name, group] of this.groups) {
			copy.groups.set(name, {
				...group,
				hosts: [...group.hosts],
				children: new Set(group.children),
				parents: new Set(group.parents),
			});
		}

		return copy;
	}

	private depthOf(name: string, below = 0): number {
		if (below > limits.nesting) {
			throw new LimitError(`The inventory's groups are nested more than ${limits.nesting} deep.`);
		}

		return cached(
			this.depths,
			name,
			() =>
				Math.max(
					-1,
					...[...this.group(name).parents].map(parent => this.depthOf(parent, below + 1)),
				) + 1,
		);
	}
}
