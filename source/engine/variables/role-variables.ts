import type {Role} from '../../project/playbook.js';
import type {Value, Variables} from '../../template/values.js';

/** The role, then those that led to it. */
export const lineageOf = (role: Role | undefined): Role[] => role ? [role, ...lineageOf(role.parent)] : [];

/** What a role depends on, however indirectly, the last to run first. */
const dependenciesOf = (role: Role): Role[] => role.dependencies.toReversed().flatMap(dependency => [dependency, ...dependenciesOf(dependency)]);

// Each list of levels has the strongest first.

export const exportedDefaults = (role: Role): Variables[] => [role, ...dependenciesOf(role)].map(({defaults}) => defaults);

export const exportedVariables = (role: Role): Variables[] => [role, ...dependenciesOf(role)].map(({vars}) => vars);

export const ownDefaults = (role: Role): Variables[] => [...lineageOf(role), ...dependenciesOf(role)].map(({defaults}) => defaults);

export const ownVariables = (role: Role): Variables[] => [
	role.entryVars,
	...exportedVariables(role),
	...lineageOf(role.parent).flatMap(({entryVars, vars}) => [vars, entryVars]),
];

export function roleMagic(role: Role): Variables {
	const parents = lineageOf(role.parent);
	return new Map<string, Value>([
		['role_name', role.name.split('.').at(-1)!],
		['ansible_role_name', role.label],
		['role_path', role.path],
		...parents.length > 0
			? [['ansible_parent_role_names', parents.map(({label}) => label)], ['ansible_parent_role_paths', parents.map(({path}) => path)]] as const
			: [],
	]);
}

export function playRoleMagic(roles: readonly Role[]): Variables {
	const direct = roles.map(({label}) => label);
	const dependent = [...new Set(roles.flatMap(role => dependenciesOf(role)).map(({label}) => label))];
	return new Map([
		['ansible_play_role_names', direct],
		['role_names', direct],
		['ansible_dependent_role_names', dependent],
		['ansible_role_names', [...new Set([...direct, ...dependent])]],
	]);
}
