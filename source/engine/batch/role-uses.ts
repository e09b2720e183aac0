import {cached} from '../../base/cached.js';
import type {Role} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {noPublicRoles, withRoles, type PublicRoles} from '../play/play-context.js';
import {rolesSoFar, withDependencies, type JoinedRoles} from '../variables/role-variables.js';
import type {BatchState} from './batch-state.js';

/** What is known of the roles that a batch has loaded so far. It holds until another joins. */
type Loaded = {
	/** The public ones among the imported and the included. */
	readonly roles: readonly Role[];
	readonly usesByIdentity: ReadonlyMap<string, readonly Role[]>;
	/** The variables that some of those roles export together, by which of them they are. */
	readonly exports: Map<string, PublicRoles>;
};

const loaded = new WeakMap<JoinedRoles | readonly Role[], Loaded>();
const batchIndexes = new WeakMap<readonly Host[], ReadonlyMap<Host | undefined, number>>();

const loadedIn = ({play, joinedRoles}: BatchState): Loaded =>
	cached(loaded, joinedRoles ?? play.run.play.roles, () => {
		const roles = rolesSoFar(play.run.play.roles, joinedRoles);
		const usesByIdentity = new Map<string, Role[]>();
		for (const use of withDependencies(roles)) {
			cached(usesByIdentity, use.identity, (): Role[] => []).push(use);
		}

		const called = roles.filter(role => role.isPublic && !role.isListed);
		return {roles: called, usesByIdentity, exports: new Map()};
	});

/**
 * Whether a role runs again on a host that has run it. In old releases, one use decides for all.
 */
export function mayRepeat(role: Role, batch: BatchState): boolean {
	const isFirst = batch.release.has('firstUseDecidesDuplicates');
	if (!isFirst && !batch.release.has('latestUseDecidesDuplicates')) {
		return role.allowDuplicates;
	}

	const uses = loadedIn(batch).usesByIdentity.get(role.identity);
	return (uses?.at(isFirst ? 0 : -1) ?? role).allowDuplicates;
}

/** What a host sees of the roles whose variables the play did not have from its start. */
export function joinedVariables(batch: BatchState, host: Host | undefined): PublicRoles {
	if (!batch.release.has('exportsAfterRole')) {
		return batch.publicRoles;
	}

	const {hosts} = batch.record;
	const indexes = cached(
		batchIndexes,
		hosts,
		() => new Map(hosts.map((each, index) => [each, index])),
	);
	const runner = batch.runners[indexes.get(host) ?? -1];
	const {roles, exports} = loadedIn(batch);
	const isDone = roles.map(role => runner !== undefined && batch.roles.isDone(role, runner));
	return cached(exports, isDone.join(','), () =>
		withRoles(
			noPublicRoles,
			roles.filter((_role, index) => isDone[index]),
			batch.world.program,
		),
	);
}
