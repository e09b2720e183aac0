import type {Host} from '../project/project.js';

const sets = new WeakMap<readonly Host[], ReadonlySet<Host>>();
const nameLists = new WeakMap<readonly Host[], readonly string[]>();

/** A list of hosts as a set, made once. */
export function membersOf(hosts: readonly Host[]): ReadonlySet<Host> {
	let members = sets.get(hosts);
	if (!members) {
		members = new Set(hosts);
		sets.set(hosts, members);
	}

	return members;
}

/** Their names: always the same array, which templates and the memo rely on. */
export function namesOf(hosts: readonly Host[]): readonly string[] {
	let names = nameLists.get(hosts);
	if (!names) {
		names = hosts.map(host => host.name);
		nameLists.set(hosts, names);
	}

	return names;
}
