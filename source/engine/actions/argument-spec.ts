import {equal, findUnknown, isDict, isList, toBoolean, toText} from '../../template/convert.js';
import {render} from '../../template/render.js';
import type {Dict, Value} from '../../template/values.js';
import {writtenArgument} from '../../project/tasks/as-written.js';
import {toNames} from '../task/arguments.js';
import type {Attempt, Evaluation} from '../task/execution.js';

const isNumeric = (value: Value) =>
	typeof value === 'boolean' ||
	(toText(value).trim() !== '' && !Number.isNaN(Number(toText(value))));

/** Whether Ansible can convert a value to each type. Every value converts to the others. */
const conversionChecks = new Map<Value | undefined, (value: Value) => boolean>([
	['bool', value => toBoolean(value) !== undefined],
	[
		'int',
		value =>
			isNumeric(value) && (typeof value === 'boolean' || Number.isInteger(Number(toText(value)))),
	],
	['float', isNumeric],
	['list', value => !isDict(value)],
	['dict', value => isDict(value) || (typeof value === 'string' && /^{|=/.test(value))],
]);

function problemWith(
	name: string,
	specification: Dict,
	value: Value | undefined,
): string | undefined {
	if (value === undefined || value === null) {
		return value === undefined && toBoolean(specification.get('required') ?? false)
			? `missing required arguments: ${name}`
			: undefined;
	}

	if (findUnknown(value)) {
		return undefined;
	}

	const type = specification.get('type');
	const elements = type === 'list' && isList(value) ? value : [];
	const misfit = [
		[type, value],
		...elements.map(element => [specification.get('elements'), element]),
	].find(([wanted, given]) => conversionChecks.get(wanted)?.(given!) === false);
	if (misfit) {
		return `argument '${name}' cannot be converted to ${toText(misfit[0]!)}`;
	}

	const values = isList(value) ? value : [value];
	const choices = specification.get('choices') ?? null;
	const isAllowed = (given: Value) =>
		!isList(choices) ||
		choices.some(choice => equal(choice, given) || toText(choice) === toText(given));
	if (!values.every(given => isAllowed(given))) {
		return `value of ${name} must be one of: ${toText(choices)}`;
	}

	const options = specification.get('options');
	return isDict(options)
		? values.flatMap(given => (isDict(given) ? problemsWith(options, given) : []))[0]
		: undefined;
}

function problemsWith(options: Dict, given: Dict): string[] {
	const specifications = [...options].flatMap(([name, specification]) =>
		isDict(specification)
			? [{names: [name, ...toNames(specification.get('aliases') ?? [])], specification}]
			: [],
	);
	const strays = [...given.keys()].filter(
		key => !options.has(key) && !specifications.some(({names}) => names.includes(key)),
	);
	return [
		...specifications.flatMap(
			({names, specification}) =>
				problemWith(
					toText(names[0]!),
					specification,
					given.get(names.find(name => given.has(name)) ?? null),
				) ?? [],
		),
		...strays.map(key => `unsupported parameter: ${toText(key)}`),
	];
}

/**
The check that a role with argument_specs starts with. It refuses a role's parameter that has no
specification (found-role-unknown-parameter).
*/
export function validateArguments({task, scope}: Evaluation): Attempt {
	const dictIn = (name: string): Dict => {
		const value = render(writtenArgument(task, name) ?? null, scope);
		return isDict(value) ? value : new Map();
	};

	const options = dictIn('argument_spec');
	const variables = [...options.keys()].flatMap(name => {
		const value = scope.get(toText(name));
		return value === undefined ? [] : [[name, render(value, scope)] as const];
	});
	const problems = problemsWith(options, new Map([...variables, ...dictIn('provided_arguments')]));
	return problems.length > 0
		? {
				status: 'failed',
				failure: {cause: 'assert', at: task.at},
				message: `Validation of arguments failed: ${problems.join('; ')}`,
			}
		: {status: 'ok'};
}
