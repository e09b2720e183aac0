import {path} from '../base/platform.js';
import {isDict} from '../template/convert.js';
import {Template, type Dict, type Value} from '../template/values.js';
import type {LoadContext, Loader} from './playbook/context.js';
import {findRole, roleFolders} from './playbook/find-role.js';
import {isDynamicInclude, includeTarget} from './playbook/include-arguments.js';
import type {Includes} from './playbook/includes.js';
import {namesMatching} from './inventory/name-matching.js';
import {everyTask, sectionsOf, taskFolders} from './playbook/load-blocks.js';
import {sourceText, unlessBroken} from './playbook/nodes.js';
import type {Play, Task} from './playbook.js';
import {isVaultText} from './files/yaml-reader.js';

const deepestFolder = 3;
const foldersWithoutTasks = new Set([
	...'roles collections node_modules molecule'.split(' '),
	...'group_vars host_vars vars defaults meta files templates'.split(' '),
]);

/** The YAML files under a folder that could hold tasks, by relative name. */
function yamlFiles(folder: string, context: LoadContext, depth = 0): string[] {
	const {disk} = context.loader.reader;
	return disk
		.list(folder)
		.filter(name => !name.startsWith('.') && !foldersWithoutTasks.has(name))
		.flatMap(name => {
			const location = path.join(folder, name);
			if (disk.kindOf(location) === 'folder') {
				return depth < deepestFolder
					? yamlFiles(location, context, depth + 1).map(inner => path.join(name, inner))
					: [];
			}

			return /\.ya?ml$/.test(name) && !isVaultText(disk.read(location).text) ? [name] : [];
		});
}

/** The roles in a folder, and those that it keeps one level down, as in `engines/containerd`. */
function roleNames(folder: string, context: LoadContext): string[] {
	const {disk} = context.loader.reader;
	const isRole = (name: string) => disk.kindOf(path.join(folder, name, 'tasks')) === 'folder';
	return disk.list(folder).flatMap(name => [
		name,
		...disk
			.list(path.join(folder, name))
			.map(inner => `${name}/${inner}`)
			.filter(inner => isRole(inner)),
	]);
}

/** The name as written, or those of the choices that a templated name could come to. */
function possibleNames(written: Value | undefined, choices: () => string[]): string[] {
	if (!(written instanceof Template)) {
		return [sourceText(written) ?? ''];
	}

	const wildcard = written.source
		.trim()
		.replace(/{[{%].*[%}]}/s, '*')
		.replace(/^\*\/(?:tasks\/)?/, '*')
		.replace(/^\.\//, '');
	return namesMatching(wildcard, [...new Set(choices())], name => name);
}

function possibleArguments(task: Task, args: Dict, context: LoadContext): Dict[] {
	if (task.module === 'include_tasks') {
		const folders = taskFolders(context, true).filter(folder =>
			folder.startsWith(context.role?.path ?? ''),
		);
		return possibleNames(includeTarget(args), () =>
			folders.flatMap(folder => yamlFiles(folder, context)),
		).map(file => new Map([['file', file]]));
	}

	const fixed = [...args].filter(([, value]) => !(value instanceof Template));
	return possibleNames(includeTarget(args), () =>
		roleFolders(context)
			.slice(0, -1)
			.flatMap(folder => roleNames(folder, context)),
	).flatMap(
		name =>
			unlessBroken(() => {
				const files = () =>
					yamlFiles(path.join(findRole(name, task.at, context).path, 'tasks'), context).flatMap(
						file => [file, file.replace(/\.ya?ml$/, '')],
					);
				const entryPoints = args.has('tasks_from')
					? possibleNames(args.get('tasks_from'), files)
					: [null];
				return entryPoints.map(file => new Map([...fixed, ['name', name], ['tasks_from', file]]));
			}) ?? [],
	);
}

/**
 * Every task of the plays and of whatever they could include. A file that several includes name is
 * followed once.
 */
export function allTasks(plays: readonly Play[], includes: Includes, loader: Loader): Task[] {
	const tasks = plays.flatMap(play => [
		play.gatherFacts,
		...everyTask(sectionsOf(play)),
		...play.handlers,
	]);
	const followed = new Set<string>();
	for (const task of tasks) {
		const {args} = task;
		if (!isDynamicInclude(task.module) || !isDict(args)) {
			continue;
		}

		const {context} = loader.origins.get(task)!;
		const place =
			task.module === 'include_role' ? context.play.folder : taskFolders(context, true).join('\0');
		for (const possible of unlessBroken(() => possibleArguments(task, args, context)) ?? []) {
			const key = JSON.stringify([
				place,
				[...possible].map(pair => pair.map(part => sourceText(part))),
			]);
			const included = followed.has(key)
				? undefined
				: unlessBroken(() => includes.load(task, possible));
			followed.add(key);
			const isLoaded = included && 'blocks' in included;
			for (const inner of isLoaded ? [...everyTask(included.blocks), ...included.handlers] : []) {
				tasks.push(inner);
			}
		}
	}

	return tasks;
}
