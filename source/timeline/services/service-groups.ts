import {cached} from '../../base/cached.js';
import type {Host, Inventory} from '../../project/project.js';
import {isCommonRole, isNonVoter, isPartOf, isPlace, isQuorumName} from './group-names.js';

/** Tells the groups of an inventory whose hosts do one job from those that only sort them. */
export class ServiceGroups {
	private readonly overlaps = new Map<string, ReadonlyMap<string, number>>();
	private readonly verdicts = new Map<string, boolean>();
	private readonly found = new Map<string, readonly string[]>();

	/** `isGrouping` picks out the groups that are known, apart from their names, to be no service. */
	constructor(
		private readonly inventory: Inventory,
		private readonly isGrouping: (group: string) => boolean,
	) {}

	hostsOf(group: string): readonly Host[] {
		return this.inventory.groups().get(group) ?? [];
	}

	/** Whether the group says what its hosts do, and is not a mere part of another that does. */
	isRole(group: string): boolean {
		return cached(this.verdicts, group, () => {
			const isPart = () =>
				this.groupsAround(group).some(whole => this.namesRole(whole) && isPartOf(group, whole));
			return this.namesRole(group) && !isPart() && !this.cutsAcrossRoles(group);
		});
	}

	/** The services that make up a group: its child groups where they divide it, or else itself. */
	under(group: string): readonly string[] {
		return cached(this.found, group, () => {
			const children = this.inventory.childrenOf(group);
			const inner = [...new Set(children.flatMap(child => this.under(child)))];
			if (!this.isRole(group)) {
				return inner;
			}

			const isOneQuorum = this.isQuorum(group) && !inner.some(name => isNonVoter(name));
			const covered = new Set(inner.flatMap(name => this.hostsOf(name)));
			if (isOneQuorum || inner.length === 0) {
				return [group];
			}

			return covered.size === this.hostsOf(group).length
				? inner
				: [group, ...inner.filter(name => this.isQuorum(name))];
		});
	}

	private isQuorum(group: string): boolean {
		return isQuorumName(group, {size: this.hostsOf(group).length, isKubernetesPlaybook: false});
	}

	private namesRole(group: string): boolean {
		const isBuiltIn = group === 'all' || group === 'ungrouped';
		return (
			!isBuiltIn && this.hostsOf(group).length > 0 && !isPlace(group) && !this.isGrouping(group)
		);
	}

	/** The larger groups that hold all of its hosts. */
	private groupsAround(group: string): string[] {
		const {length} = this.hostsOf(group);
		return [...this.overlapsOf(group)]
			.filter(([other, shared]) => shared === length && this.hostsOf(other).length > length)
			.map(([other]) => other);
	}

	/** No list has every city. One shows itself by holding some of the web hosts and some others. */
	private cutsAcrossRoles(group: string): boolean {
		const {length} = this.hostsOf(group);
		const isCut = ([other, shared]: [string, number]) =>
			isCommonRole(other) && shared < length && shared < this.hostsOf(other).length;
		return (
			!isCommonRole(group) &&
			!this.isQuorum(group) &&
			[...this.overlapsOf(group)].some(overlap => isCut(overlap))
		);
	}

	/** How many of its hosts each group has. */
	private overlapsOf(group: string): ReadonlyMap<string, number> {
		return cached(this.overlaps, group, () => {
			const alike = new Map<readonly string[], number>();
			for (const host of this.hostsOf(group)) {
				const names = this.inventory.groupNames(host);
				alike.set(names, (alike.get(names) ?? 0) + 1);
			}

			const shared = new Map<string, number>();
			for (const [names, hosts] of alike) {
				for (const name of names) {
					shared.set(name, (shared.get(name) ?? 0) + hosts);
				}
			}

			return shared;
		});
	}
}
