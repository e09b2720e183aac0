import type {Position} from '../../base/position.js';
import {didYouMean} from '../../base/suggest.js';
import {isDict} from '../../template/convert.js';
import type {Dict, Value} from '../../template/values.js';
import {isText, parseError, sourceText} from './nodes.js';

const forTasks = ['file', '_raw_params'];
const forRoles = [
	'name',
	'role',
	'tasks_from',
	'vars_from',
	'defaults_from',
	'handlers_from',
	'allow_duplicates',
	'public',
	'rolespec_validate',
];

const options = new Map([
	['import_tasks', forTasks],
	['include_tasks', [...forTasks, 'apply']],
	['import_role', forRoles],
	['include_role', [...forRoles, 'apply']],
]);

export const isDynamicInclude = (module: string) =>
	module === 'include_tasks' || module === 'include_role';

/** The file or the role that the arguments of an include or an import name. */
export const includeTarget = (args: Dict): Value | undefined =>
	args.get('_raw_params') ?? args.get('file') ?? args.get('name') ?? args.get('role') ?? undefined;

/** The arguments without `apply`, whose templates are for the included tasks to render. */
export function checkIncludeArguments(module: string, args: Value, at: Position): Value {
	const known = options.get(module);
	if (!known || !isDict(args)) {
		return args;
	}

	const isRole = module.endsWith('_role');
	const name = [...args.keys()]
		.map(key => sourceText(key) ?? '')
		.find(name => !known.includes(name));
	if (name !== undefined) {
		if (name === '_raw_params') {
			throw parseError(
				`${module} takes its role under "name".`,
				at,
				`Write ${module}: {name: ${sourceText(args.get(name))}}`,
			);
		}

		const hint =
			name === 'apply'
				? 'An import hands its own keywords down, so write them beside it.'
				: (didYouMean(name, known) ?? 'Variables go under "vars:".');
		throw parseError(`"${name}" is not an option of ${module}.`, at, hint);
	}

	if (!includeTarget(args)) {
		throw parseError(`${module} names no ${isRole ? 'role' : 'file'}.`, at);
	}

	const odd = forRoles.find(name => name.endsWith('_from') && !isText(args.get(name) ?? ''));
	if (odd) {
		throw parseError(`${odd} must be the name of one file.`, at);
	}

	if (!isDict(args.get('apply') ?? new Map())) {
		throw parseError('apply must be a mapping of keywords.', at);
	}

	return args.has('apply') ? new Map([...args].filter(([name]) => name !== 'apply')) : args;
}
