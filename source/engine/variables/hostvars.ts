import {localNames} from '../../project/inventory/roster.js';
import {ownedBy} from '../../template/symbolic/owners.js';
import {LazyDict, type Scope, type Value, type Variables} from '../../template/values.js';
import {hostNames} from '../../project/inventory/host-lists.js';
import type {World} from '../run/world.js';
import {VariableScope, type VariableSource} from './scope.js';

/** The unknowns that it gives are those of its host, wherever they are taken. */
class ScopeOfOtherHost extends VariableScope {
	override defined(name: string): Value | undefined {
		const value = super.defined(name);
		return value && ownedBy(value, this.viewpoint.host!.name);
	}
}

/** One host's variables as others see them: without those of the play, its roles and its tasks. */
export class HostView extends LazyDict {
	constructor(override readonly scope: Scope) {
		super();
	}

	get(name: string): Value | undefined {
		return name === 'hostvars' ? undefined : this.scope.get(name);
	}

	keys(): Iterable<string> {
		this.scope.get('*');
		return this.scope.names();
	}
}

/**
`hostvars`. The world makes a new one after each change, so that the same object always gives the
same answers. With a `reader`, that scope is told of each variable that is read through it.
*/
export class Hostvars extends LazyDict {
	constructor(
		private readonly world: World,
		private readonly source: VariableSource,
		private readonly reader?: VariableScope,
		private readonly assumed?: Variables,
	) {
		super();
	}

	/** The same, with a value for the hosts that lack a variable. Nothing if it has one already. */
	assuming(name: string, value: Value): Hostvars | undefined {
		const {world, source, reader} = this;
		const assumed = new Map(this.assumed).set(name, value);
		return this.assumed?.has(name) ? undefined : new Hostvars(world, source, reader, assumed);
	}

	get(name: string): Value | undefined {
		const {world} = this;
		const host = world.inventory.host(name);
		if (!world.inventory.has(host) && !localNames.has(name)) {
			return undefined;
		}

		const peeks = this.reader?.peeksAt(host, 'hostvars') ?? world.program.peeked;
		const scope = new ScopeOfOtherHost(this.source, {world, host}, peeks);
		scope.fallback = this.assumed;
		return new HostView(scope);
	}

	readBy(reader: VariableScope): Hostvars {
		return new Hostvars(this.world, this.source, reader, this.assumed);
	}

	/** A variable as its host holds it, before its unknowns are marked as that host's. */
	asHeld(hostName: string, name: string): Value | undefined {
		const {world} = this;
		return this.source.precedence.read(name, {world, host: world.inventory.host(hostName)});
	}

	keys(): Iterable<string> {
		return hostNames(this.world.inventory.hosts);
	}
}
