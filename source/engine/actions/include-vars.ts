import {InputError} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import {combineVariables} from '../../project/combine-variables.js';
import {toText} from '../../template/convert.js';
import {holds} from '../../template/render.js';
import {Unknown, type Dict, type Surroundings, type Variables} from '../../template/values.js';
import {argument, renderArguments, toNames} from '../task/arguments.js';
import type {Attempt, Evaluation} from '../task/execution.js';
import {toNumber} from '../task/keywords.js';
import {includedName} from './guess-included-file.js';
import {taskError} from './debug-fail-assert.js';

/** A folder's files in order of name, then those of its subfolders. */
function filesUnder(folder: string, depth: number, surroundings: Surroundings): string[] {
	const entries = surroundings
		.listFiles(folder)
		.toSorted()
		.map(name => path.join(folder, name));
	const isFolder = (entry: string) => surroundings.listFiles(entry).length > 0;
	return [
		...entries.filter(entry => !isFolder(entry)),
		...(depth === 1
			? []
			: entries
					.filter(entry => isFolder(entry))
					.flatMap(entry => filesUnder(entry, depth - 1, surroundings))),
	];
}

function chooseFiles(folder: string, args: Dict, evaluation: Evaluation): string[] {
	const matchesPattern = (name: string, pattern: string) =>
		holds(
			'name is search(pattern)',
			evaluation.scope.with([
				['name', name],
				['pattern', pattern],
			]),
		) === true;
	const extensions = toNames(args.get('extensions') ?? ['yaml', 'yml', 'json']);
	const wanted = toText(args.get('files_matching') ?? '');
	const ignored = toNames(args.get('ignore_files'));
	return filesUnder(
		folder,
		toNumber('depth', args.get('depth'), evaluation) ?? 0,
		evaluation.scope.surroundings,
	).filter(file => {
		const name = path.basename(file);
		return (
			extensions.includes(path.extname(name).slice(1)) &&
			matchesPattern(name, wanted) &&
			!ignored.some(pattern => matchesPattern(name, `${pattern}$`))
		);
	});
}

function read(files: readonly string[], evaluation: Evaluation): Variables {
	const {project} = evaluation.world.program;
	try {
		return combineVariables(files.map(file => project.readVariables(file)));
	} catch (error) {
		throw error instanceof InputError ? taskError(error.message, evaluation) : error;
	}
}

export function includeVariables(evaluation: Evaluation): Attempt {
	const {task, scope, assumptions} = evaluation;
	const args = renderArguments(evaluation);
	const written = argument(args, 'dir', 'file', '_raw_params');
	if (written === undefined) {
		throw taskError('include_vars needs a file or a dir', evaluation);
	}

	const name = includedName(written, 'vars', evaluation);
	const found = name === undefined ? undefined : scope.surroundings.findFile(name, 'vars');
	if (found instanceof Unknown) {
		assumptions.settle(
			{
				kind: 'include',
				at: task.at,
				expression: name!,
				unknown: found,
				assumed: null,
			},
			scope,
		);
	} else if (name !== undefined && found === undefined) {
		return {
			status: 'failed',
			failure: {cause: 'include'},
			message: `Could not find or access '${name}'`,
		};
	}

	const files =
		typeof found === 'string'
			? args.has('dir')
				? chooseFiles(found, args, evaluation)
				: [found]
			: [];
	const loaded = read(files, evaluation);
	const variables = args.has('name') ? new Map([[toText(args.get('name')!), loaded]]) : loaded;
	return {
		status: 'ok',
		fields: [
			['ansible_facts', variables],
			['ansible_included_var_files', files],
		],
		writes: [{kind: 'include', variables}],
	};
}
