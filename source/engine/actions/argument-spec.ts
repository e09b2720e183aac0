import {
	equal, findUnknown, isDict, isList, toBoolean, toText,
} from '../../template/convert.js';
import {render} from '../../template/render.js';
import type {Dict, Value} from '../../template/values.js';
import {writtenArgument} from '../task-reference.js';
import type {Attempt, Evaluation} from '../task/execution.js';

const isNumeric = (value: Value) => typeof value === 'boolean' || (toText(value).trim() !== '' && !Number.isNaN(Number(toText(value))));

/** Whether Ansible can convert a value to each type. Every value converts to the others. */
const convertible = new Map<Value | undefined, (value: Value) => boolean>([
	['bool', value => toBoolean(value) !== undefined],
	['int', value => isNumeric(value) && (typeof value === 'boolean' || Number.isInteger(Number(toText(value))))],
	['float', isNumeric],
	['list', value => !isDict(value)],
	['dict', value => isDict(value) || (typeof value === 'string' && /^{|=/.test(value))],
]);

function problemWith(name: string, specification: Dict, value: Value | undefined): string | undefined {
	if (value === undefined || value === null) {
		return value === undefined && toBoolean(specification.get('required') ?? false) ? `missing required arguments: ${name}` : undefined;
	}

	if (findUnknown(value)) {
		return undefined;
	}

	const type = specification.get('type');
	if (convertible.get(type)?.(value) === false) {
		return `argument '${name}' cannot be converted to ${toText(type!)}`;
	}

	const choices = specification.get('choices') ?? null;
	const isChoice = (given: Value) => !isList(choices) || choices.some(choice => equal(choice, given) || toText(choice) === toText(given));
	return (isList(value) ? value : [value]).every(given => isChoice(given)) ? undefined : `value of ${name} must be one of: ${toText(choices)}`;
}

/** The check that a role with argument_specs starts with. */
export function validateArguments({task, scope}: Evaluation): Attempt {
	const dictIn = (name: string): Dict => {
		const value = render(writtenArgument(task, name) ?? null, scope);
		return isDict(value) ? value : new Map();
	};

	const provided = dictIn('provided_arguments');
	const problems = [...dictIn('argument_spec')].flatMap(([key, specification]) => {
		const name = toText(key);
		const value = provided.has(name) ? provided.get(name) : scope.get(name);
		return isDict(specification) ? problemWith(name, specification, value && render(value, scope)) ?? [] : [];
	});
	return problems.length > 0 ? {status: 'failed', failure: {cause: 'assert', at: task.at}, message: `Validation of arguments failed: ${problems.join('; ')}`} : {status: 'ok'};
}
