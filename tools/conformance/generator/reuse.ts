import {when} from './conditions.js';
import type {Draft, Entry, Place} from './draft.js';
import {handlers} from './handlers.js';
import {inheritedKeywords, tags, tier} from './keywords.js';
import {tasks} from './tasks.js';

/** The keywords of a dynamic include, what goes among its arguments, and the place of its tasks. */
function dynamic(draft: Draft, place: Place): {keywords: Entry; apply?: Entry; inner: Place} {
	const round = draft.sometimes(draft.has('loops') ? 0.45 : 0.1, () => `round${draft.number()}`);
	const items = draft.dice.pick([
		['a', 'b'],
		['a', 'b'],
		"{{ ['b', 'a'][:1 + shard | default(0) | int] }}",
		[],
	]);
	// Ansible refuses the others on an include.
	const {ignore_errors, run_once} = draft.sometimes(0.4, () => inheritedKeywords(draft)) ?? {};
	const inner = {...place, round: round ?? place.round};
	return {
		keywords: {
			ignore_errors,
			run_once,
			when: when(draft, inner, 0.35),
			tags: tags(draft, 0.5),
			vars: tier(draft, 0.3),
			...(round ? {loop: items, loop_control: {loop_var: round}} : {}),
		},
		apply: draft.sometimes(0.3, () => ({
			...inheritedKeywords(draft, {fatalOdds: 0.3}),
			when: when(draft, place, 0.2),
		})),
		inner,
	};
}

function fixed(draft: Draft, place: Place): Entry {
	return {
		when: when(draft, place, 0.3),
		vars: tier(draft, 0.3),
		...draft.sometimes(0.6, () => inheritedKeywords(draft, {fatalOdds: 0.2})),
	};
}

function writeTasks(draft: Draft, place: Place, file = `part${draft.number()}.yml`): string {
	const folder = place.role && !place.isHandler ? `${place.role}/tasks/` : '';
	draft.write(folder + file, tasks(draft, {...place, depth: place.depth + 1}, 3));
	return file;
}

/** An import_tasks or an include_tasks, with its file. */
export function taskFile(draft: Draft, place: Place): Entry {
	const name = `Bring in ${draft.number()}`;
	if (draft.dice.chance(0.35)) {
		return {name, ...fixed(draft, place), 'ansible.builtin.import_tasks': writeTasks(draft, place)};
	}

	const {keywords, apply, inner} = dynamic(draft, place);
	const file = draft.dice.weighted([
		[16, () => writeTasks(draft, inner)],
		[1, () => 'missing.yml'],
	]);
	return {name, 'ansible.builtin.include_tasks': {file, apply}, ...keywords};
}

/** A new role's name and folder: beside the playbook, on roles_path or in a collection. */
function roleHome(draft: Draft): [name: string, folder: string] {
	const name = `role${draft.number()}`;
	const layout = draft.maybe('layouts', 0.7, () => draft.dice.pick(['path', 'collection']));
	if (layout === 'collection') {
		return [`acme.site.${name}`, `collections/ansible_collections/acme/site/roles/${name}`];
	}

	if (layout === 'path') {
		draft.settings.add('roles_path = vendor');
	}

	return [name, `${layout ? 'vendor' : 'roles'}/${name}`];
}

function writeRole(draft: Draft, outer: Place): string {
	const [name, role] = roleHome(draft);
	// A role may be used again elsewhere, so it leans on nothing but the play's handlers.
	const place = {
		depth: outer.depth + 1,
		topics: outer.topics.filter(topic => draft.playTopics.includes(topic)),
		role,
	};
	const write = (folder: string, content: unknown) =>
		content && draft.write(`${role}/${folder}/main.yml`, content);

	const dependencies =
		place.depth < 3
			? draft.sometimes(0.3, () => draft.dice.times(1, 2, () => roleEntry(draft, place)))
			: undefined;
	const allow_duplicates = draft.sometimes(0.12, () => true);
	const argument_specs = draft.sometimes(0.08, () => ({
		main: {options: {tier: {type: 'int', required: draft.has('variables')}}},
	}));
	write(
		'meta',
		(dependencies ?? allow_duplicates ?? argument_specs) && {
			allow_duplicates,
			dependencies,
			argument_specs,
		},
	);
	write('defaults', tier(draft, 0.6));
	write('vars', tier(draft, 0.3));
	const own = draft.maybe('handlers', 0.4, () => handlers(draft, place));
	write('handlers', own?.list);
	write('tasks', tasks(draft, {...place, topics: [...place.topics, ...(own?.topics ?? [])]}, 3));
	// Only now may others use it, so that none depends on itself.
	draft.roles.set(name, role);
	return name;
}

function someRole(draft: Draft, place: Place): string {
	return draft.roles.size > 0 && draft.dice.chance(draft.tasksLeft > 0 ? 0.35 : 0.8)
		? draft.dice.pick([...draft.roles.keys()])
		: writeRole(draft, place);
}

/** An entry of `roles` or of `dependencies`. */
export function roleEntry(draft: Draft, place: Place): Entry {
	return {
		...draft.sometimes(0.55, () => fixed(draft, place)),
		...tier(draft, 0.2),
		role: someRole(draft, place),
	};
}

/** An import_role or an include_role. */
export function roleTask(draft: Draft, place: Place): Entry {
	const name = `Bring in ${draft.number()}`;
	const allow_duplicates = draft.sometimes(0.12, () => false);
	if (draft.dice.chance(0.4)) {
		return {
			name,
			...fixed(draft, place),
			'ansible.builtin.import_role': {name: someRole(draft, place), allow_duplicates},
		};
	}

	const {keywords, apply} = dynamic(draft, place);
	const earlier = new Map(draft.roles);
	const role = someRole(draft, place);
	// A fault may name any task, so no main.yml is left that nothing includes.
	const tasks_from = draft.sometimes(earlier.has(role) ? 0.3 : 0, () =>
		writeTasks(draft, {depth: 4, topics: [], role: earlier.get(role)}),
	);
	return {
		name,
		'ansible.builtin.include_role': {
			name: role,
			tasks_from,
			apply,
			allow_duplicates,
			public: draft.maybe('variables', 0.3, () => true),
		},
		...keywords,
	};
}
