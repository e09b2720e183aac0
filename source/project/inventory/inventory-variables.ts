import {cached} from '../../base/cached.js';
import type {Variables} from '../../template/values.js';
import type {Host} from '../project.js';
import type {Reader} from '../files/yaml-reader.js';
import type {Membership} from './membership.js';
import type {Roster} from './roster.js';
import type {VarsFolders} from './vars-folders.js';

/**
 * What the inventory gives each host under a playbook in `folder`. A run asks at every variable
 * that it reads, so answers are kept by host id.
 */
export class InventoryVariables {
	private readonly byMembership = new Map<Membership, Variables>();
	private readonly fromGroups: Array<Variables | undefined>;
	private readonly own: Array<Variables | undefined>;

	constructor(
		readonly folder: string,
		private readonly roster: Roster,
		private readonly folders: VarsFolders,
		private readonly reader: Reader,
	) {
		// At full length from the start, since an array that is first filled far from its start becomes
		// a slow dictionary.
		this.fromGroups = roster.known.map(() => undefined);
		this.own = [...this.fromGroups];
	}

	ofGroups(host: Host): Variables {
		this.fromGroups[host.id] ??= this.combineGroups(this.roster.membershipOf(host));
		return this.fromGroups[host.id]!;
	}

	ofHost(host: Host): Variables {
		this.own[host.id] ??= this.reader.combine(
			this.roster.variablesOf(host),
			...this.folders.layers('host_vars', [host.name]),
			...this.folders.layers('host_vars', [host.name], this.folder),
		);
		return this.own[host.id]!;
	}

	forget(host: Host) {
		this.fromGroups[host.id] = undefined;
		this.own[host.id] = undefined;
	}

	/** By default files beat the inventory itself, and among files any group beats `all`. */
	private combineGroups(membership: Membership): Variables {
		const {tree} = this.roster;
		return cached(this.byMembership, membership, () => {
			const groups = tree.lineage(membership);
			const names = groups.map(group => group.name);
			const layers = new Map<string, () => Variables[]>([
				['all_inventory', () => [tree.group('all').variables]],
				['groups_inventory', () => groups.map(group => group.variables)],
				['all_plugins_inventory', () => this.folders.layers('group_vars', ['all'])],
				['all_plugins_play', () => this.folders.layers('group_vars', ['all'], this.folder)],
				['groups_plugins_inventory', () => this.folders.layers('group_vars', names)],
				['groups_plugins_play', () => this.folders.layers('group_vars', names, this.folder)],
			]);
			const {precedence} = this.reader.config;
			return this.reader.combine(...precedence.flatMap(name => layers.get(name)?.() ?? []));
		});
	}
}
