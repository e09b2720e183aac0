import {cached} from '../../base/cached.js';
import type {Host} from '../project.js';

const sets = new WeakMap<readonly Host[], ReadonlySet<Host>>();
const nameLists = new WeakMap<readonly Host[], readonly string[]>();
const singletons = new WeakMap<Host, readonly Host[]>();

// Each function gives the same object for the same argument, so callers can compare by identity.

export const membersOf = (hosts: readonly Host[]): ReadonlySet<Host> =>
	cached(sets, hosts, () => new Set(hosts));

export const hostNames = (hosts: readonly Host[]): readonly string[] =>
	cached(nameLists, hosts, () => hosts.map(host => host.name));

export const alone = (host: Host): readonly Host[] => cached(singletons, host, () => [host]);
