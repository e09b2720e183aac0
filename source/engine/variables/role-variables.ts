import {cached} from '../../base/cached.js';
import type {Release} from '../../base/releases/release.js';
import type {Role} from '../../project/playbook.js';
import {Unknown, type Value, type Variables} from '../../template/values.js';
import {magicLevel} from './magic.js';
import type {LiveLevel, Viewpoint} from './precedence.js';

/** The role, then those that led to it. */
export const lineageOf = (role: Role | undefined): Role[] =>
	role ? [role, ...lineageOf(role.parent)] : [];

/** What a role depends on, however indirectly, the last to run first. */
const dependenciesOf = (role: Role): Role[] =>
	role.dependencies.toReversed().flatMap(dependency => [dependency, ...dependenciesOf(dependency)]);

export const withDependencies = (roles: readonly Role[]): Role[] =>
	roles.flatMap(role => [...dependenciesOf(role).reverse(), role]);

// Each list of levels has the strongest first.

export const exportedDefaults = (role: Role): Variables[] =>
	[role, ...dependenciesOf(role)].map(({defaults}) => defaults);

export const exportedVariables = (role: Role, release: Release): Variables[] =>
	[role, ...dependenciesOf(role)].flatMap(({vars, entryVars}) =>
		release.has('exportsEntryVars') ? [vars, entryVars] : [vars],
	);

export const ownDefaults = (role: Role): Variables[] =>
	[...lineageOf(role), ...dependenciesOf(role)].map(({defaults}) => defaults);

export const ownVariables = (role: Role, release: Release): Variables[] => [
	...(release.has('exportsEntryVars') ? [] : [role.entryVars]),
	...exportedVariables(role, release),
	...lineageOf(role.parent).flatMap(({entryVars, vars}) => [vars, entryVars]),
];

export function roleMagic(role: Role): Variables {
	const parents = lineageOf(role.parent);
	return new Map<string, Value>([
		['role_name', role.name.split('.').at(-1)!],
		['ansible_role_name', role.label],
		['role_path', role.path],
		['role_uuid', new Unknown('lookup', 'role_uuid')],
		['ansible_collection_name', /^(\w+\.\w+)\.\w+$/.exec(role.label)?.[1] ?? null],
		...(parents.length > 0
			? ([
					['ansible_parent_role_names', parents.map(({label}) => label)],
					['ansible_parent_role_paths', parents.map(({path}) => path)],
				] as const)
			: []),
	]);
}

/** The roles that dynamic includes have brought into a batch, the latest first. */
export type JoinedRoles = {readonly roles: readonly Role[]; readonly earlier?: JoinedRoles};

/** The play's own roles and then those that have joined, in the order that they were loaded. */
export function rolesSoFar(listed: readonly Role[], joined?: JoinedRoles): Role[] {
	const included: Array<readonly Role[]> = [];
	for (let link = joined; link; link = link.earlier) {
		included.push(link.roles);
	}

	return [...listed, ...included.reverse().flat()];
}

type RoleNames = Record<'direct' | 'dependent' | 'all', readonly string[]>;

const knownNames = new WeakMap<JoinedRoles | readonly Role[], RoleNames>();

const roleNames = (listed: readonly Role[], joined?: JoinedRoles): RoleNames =>
	cached(knownNames, joined ?? listed, () => {
		const roles = rolesSoFar(listed, joined);
		const direct = roles.map(({label}) => label);
		const dependent = [
			...new Set(roles.flatMap(role => dependenciesOf(role)).map(({label}) => label)),
		];
		return {direct, dependent, all: [...new Set([...direct, ...dependent])]};
	});

/**
An included role counts from its include to the end of the batch, public or not
(found-included-role-names).
*/
export function roleNameLevel(listed: readonly Role[]): LiveLevel {
	const reader =
		(kind: keyof RoleNames) =>
		({batch}: Viewpoint) =>
			roleNames(listed, batch?.joinedRoles)[kind];
	return magicLevel({
		ansible_play_role_names: reader('direct'),
		role_names: reader('direct'),
		ansible_dependent_role_names: reader('dependent'),
		ansible_role_names: reader('all'),
	});
}
