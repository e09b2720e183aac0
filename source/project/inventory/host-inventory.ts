import type {Notice} from '../../base/input-error.js';
import {limits} from '../../base/limits.js';
import {didYouMean} from '../../base/suggest.js';
import {equal} from '../../template/convert.js';
import type {Variables} from '../../template/values.js';
import {cached} from '../../base/cached.js';
import {noVariables} from '../combine.js';
import {parseError, sourceText} from '../nodes.js';
import type {Host, Inventory} from '../project.js';
import type {Reader} from '../reader.js';
import {tooManyHosts} from './addresses.js';
import {GroupTree, Membership} from './group-tree.js';
import {termsOf} from './limit-file.js';
import {matchTerms, splitSubscript} from './patterns.js';
import type {VarsFolders} from './vars-folders.js';

export const localNames = new Set(['localhost', '127.0.0.1', '::1']);
const localVariables: Variables = new Map([['ansible_connection', 'local'], ['ansible_python_interpreter', '/usr/bin/python3']]);
const mostWarnings = 5;
const outside = new Membership();

export class HostInventory implements Inventory {
	hosts: Host[] = [];
	known: Host[] = [];
	tree = new GroupTree();
	private byName = new Map<string, Host>();
	/** By host id. The hosts of one range share their variables. */
	private variables: Array<Variables | undefined> = [];
	private sources: Array<string | undefined> = [];
	/** Worked out from who is in which group. */
	private selections?: {matches: Map<string, readonly Host[]>; members: Map<string, readonly Host[]>; groups?: Map<string, readonly Host[]>};
	/** Worked out from how the groups nest. */
	private inherited = new Map<Membership, {names: readonly string[]; byFolder: Map<string, Variables>}>();

	constructor(private readonly reader: Reader, private readonly folders: VarsFolders) {}

	host(name: string): Host {
		let host = this.byName.get(name);
		if (!host) {
			host = {id: this.known.length, name};
			this.known.push(host);
			this.byName.set(name, host);
		}

		return host;
	}

	has(host: Host): boolean {
		return this.tree.membershipOf(host) !== undefined;
	}

	match(pattern: string | readonly string[]): readonly Host[] {
		return cached(this.selected().matches, JSON.stringify(pattern), () => matchTerms(termsOf(pattern, this.reader), {
			hosts: this.hosts,
			groupNames: () => [...this.tree.groups.keys()],
			hostsOf: name => this.tree.groups.has(name) ? this.hostsOf(name) : undefined,
			named: name => this.named(name),
			localhost: name => localNames.has(name) ? this.localhost(name) : undefined,
		}));
	}

	unmatched(pattern: string | readonly string[]): Notice[] {
		return termsOf(pattern, this.reader)
			.map(term => splitSubscript(term.replace(/^[&!]/, '')).name)
			.filter(name => !this.tree.groups.has(name) && !this.named(name) && this.match([`${name},`]).length === 0)
			.slice(0, mostWarnings)
			.map(name => ({message: `No host or group matches "${name}".`, hint: didYouMean(name, [...this.tree.groups.keys(), ...this.hosts.map(host => host.name)])}));
	}

	groups(): ReadonlyMap<string, readonly Host[]> {
		const selections = this.selected();
		selections.groups ??= new Map([...this.tree.groups.keys()].map(name => [name, this.hostsOf(name)]));
		return selections.groups;
	}

	groupNames(host: Host): readonly string[] {
		return this.inheritedBy(host).names;
	}

	groupVariables(host: Host, folder: string): Variables {
		return cached(this.inheritedBy(host).byFolder, folder, () => {
			const groups = this.tree.lineage(this.tree.membershipOf(host) ?? outside);
			return this.reader.combine(
				this.tree.group('all').variables,
				...groups.map(group => group.variables),
				...this.folders.layers('group_vars', ['all'], folder),
				...this.folders.layers('group_vars', groups.map(group => group.name), folder),
			);
		});
	}

	hostVariables(host: Host, folder: string): Variables {
		const own = this.variables[host.id] ?? (!this.has(host) && localNames.has(host.name) ? localVariables : noVariables);
		const layers = this.folders.layers('host_vars', [host.name], folder);
		return layers.length > 0 ? this.reader.combine(own, ...layers) : own;
	}

	sourceOf(host: Host): string | undefined {
		return this.sources[host.id];
	}

	clone(): HostInventory {
		const copy = new HostInventory(this.reader, this.folders);
		copy.hosts = [...this.hosts];
		copy.known = this.known;
		copy.byName = this.byName;
		copy.tree = this.tree.clone();
		copy.variables = [...this.variables];
		copy.sources = this.sources;
		copy.selections = this.selections;
		copy.inherited = this.inherited;
		return copy;
	}

	addHost(name: string, groups: readonly string[], variables: Variables): boolean {
		const host = this.host(name);
		const earlier = this.variables[host.id];
		const isNew = !this.has(host);
		const isChanged = isNew || [...variables].some(([key, value]) => !earlier?.has(key) || !equal(earlier.get(key)!, value));
		this.define(name, isNew ? 'all' : undefined, {variables});
		const joined = groups.filter(group => this.addToGroup(host, group, []));
		if (isNew && groups.length === 0) {
			this.tree.addHost('ungrouped', host);
		}

		return isChanged || joined.length > 0;
	}

	addToGroup(host: Host, group: string, parents: readonly string[]): boolean {
		// Created before its parents, which shows in the order of `groups`.
		this.tree.group(group);
		const links = parents.filter(parent => this.tree.addChild(parent, group));
		const adopted = [...parents, group].filter(name => this.adopt(name));
		const isNested = links.length + adopted.length > 0;
		const isChanged = this.tree.addHost(group, host) || isNested;
		if (isNested) {
			this.inherited = new Map();
		}

		if (isChanged) {
			this.selections = undefined;
		}

		return isChanged;
	}

	/** Adds what an inventory says of a host. Only its first mention gives the port and the source. */
	define(name: string, group: string | undefined, {variables, port, source}: {variables: Variables; port?: number; source?: string}) {
		const host = this.host(name);
		let earlier = this.variables[host.id];
		if (!this.has(host)) {
			if (this.hosts.push(host) > limits.hosts) {
				throw tooManyHosts();
			}

			this.sources[host.id] = source;
			earlier = port ? new Map([['ansible_port', port]]) : undefined;
		}

		this.variables[host.id] = earlier ? this.reader.combine(earlier, variables) : variables;
		if (group !== undefined && this.tree.addHost(group, host)) {
			this.selections = undefined;
		}
	}

	setGroupVariables(name: string, variables: Variables) {
		const group = this.tree.group(name);
		const others = new Map(variables);
		if (others.delete('ansible_group_priority')) {
			group.priority = Math.trunc(Number(sourceText(variables.get('ansible_group_priority'))));
			if (Number.isNaN(group.priority)) {
				throw parseError(`The ansible_group_priority of ${name} is not a number.`);
			}
		}

		group.variables = this.reader.combine(group.variables, others);
	}

	/** Once the sources are read: groups with no parent go under `all`, and hosts with no group into `ungrouped`. */
	settle() {
		for (const name of this.tree.groups.keys()) {
			this.adopt(name);
		}

		const inAll = new Set(this.tree.group('all').hosts);
		for (const host of inAll.size > 0 ? this.hosts : []) {
			if (inAll.has(host) && !this.tree.membershipOf(host)!.isGrouped) {
				this.tree.addHost('ungrouped', host);
			}
		}

		this.selections = undefined;
		this.inherited = new Map();
	}

	private adopt(name: string): boolean {
		return name !== 'all' && this.tree.group(name).parents.size === 0 && this.tree.addChild('all', name);
	}

	private named(name: string): Host | undefined {
		const host = this.byName.get(name);
		return host && this.has(host) ? host : undefined;
	}

	/** Any of its names gives the one in the inventory, or else the implicit one under the name that was first asked for. */
	private localhost(name: string): Host {
		const named = [...localNames].flatMap(other => this.byName.get(other) ?? []).sort((a, b) => a.id - b.id);
		return named.find(host => this.has(host)) ?? named[0] ?? this.host(name);
	}

	private selected() {
		this.selections ??= {matches: new Map(), members: new Map()};
		return this.selections;
	}

	private hostsOf(group: string): readonly Host[] {
		return cached(this.selected().members, group, () => this.tree.hostsOf(group));
	}

	private inheritedBy(host: Host) {
		const membership = this.tree.membershipOf(host) ?? outside;
		return this.inherited.get(membership) ?? cached(this.inherited, membership, () => ({
			names: this.tree.lineage(membership).map(group => group.name).sort(),
			byFolder: new Map<string, Variables>(),
		}));
	}
}
