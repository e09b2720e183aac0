import type * as z from 'zod';
import {parseValue} from '../setup/answer-flags.js';
import {InputError} from '../base/input-error.js';
import {didYouMean} from '../base/suggest.js';
import type {Document, Path} from './document.js';
import {formatVersion} from './scenario.js';
import {scenarioSchema, type ScenarioData} from './schema.js';

type Issue = z.core.$ZodIssue;

const kinds: Readonly<Record<string, string>> = {
	string: 'text',
	number: 'a number',
	int: 'a whole number',
	boolean: 'true or false',
	array: 'a list',
	object: 'a mapping',
	record: 'a mapping',
};

function labelOf(route: Path): string {
	const key = `"${String(route.findLast(each => typeof each === 'string'))}"`;
	return typeof route.at(-1) === 'number' ? `Each item of ${key}` : key;
}

const unitOf = ({origin}: {origin: string}) =>
	new Map([
		['string', ' characters'],
		['array', ' items'],
	]).get(origin) ?? '';

/** Whether a branch of a union was turned down for the kind of value alone. */
const isWrongKind = (issue: Issue, value: unknown): boolean =>
	issue.path.length === 0 &&
	(issue.code === 'invalid_type' ||
		(issue.code === 'invalid_value' && typeof issue.values[0] !== typeof value) ||
		(issue.code === 'invalid_union' &&
			issue.errors.every(([first]) => isWrongKind(first!, value))));

function wantedBy(issue: Issue): string[] {
	if (issue.code === 'invalid_union') {
		return [...new Set(issue.errors.flatMap(([first]) => wantedBy(first!)))];
	}

	return issue.code === 'invalid_value'
		? issue.values.map(String)
		: [kinds[(issue as z.core.$ZodIssueInvalidType).expected] ?? 'another value'];
}

function hintForValue(route: Path, value: unknown, wanted: readonly string[]): string | undefined {
	const isQuotedScalar =
		typeof value === 'string' && ['number', 'boolean'].includes(typeof parseValue(value));
	if (isQuotedScalar && !wanted.includes('a list')) {
		return 'Take its quotes off.';
	}

	if (value instanceof Map && wanted.includes('text')) {
		return route.some(key => ['playbook', 'inventory', 'files'].includes(key as string))
			? 'To write a file inline, put "|" after its key.'
			: 'Text with ": " in it needs quotes.';
	}

	if (wanted.includes('a list') && !wanted.includes('text')) {
		return 'Start each item with "- ", or put them in [brackets].';
	}

	return wanted.includes('text') && (typeof value === 'number' || typeof value === 'boolean')
		? 'Put it in quotes.'
		: undefined;
}

function errorFor(document: Document, issue: Issue, outer: Path = []): InputError {
	const route = [...outer, ...issue.path];
	const node = document.nodeAt(route);
	const at = document.placeOf(route);
	const meant =
		issue.code === 'invalid_union'
			? issue.errors.find(([first]) => !isWrongKind(first!, node?.value))
			: undefined;
	if (meant) {
		return errorFor(document, firstOf(meant), route);
	}

	if (!node || node.value === null) {
		const hint =
			route.at(-1) === 'playbook' ? 'Give a path, or "|" and the playbook below it.' : undefined;
		return new InputError(`${labelOf(route)} ${node ? 'has no value' : 'is missing'}.`, {at, hint});
	}

	switch (issue.code) {
		case 'unrecognized_keys': {
			const known = JSON.parse(issue.message) as string[];
			const key = issue.keys[0]!;
			return new InputError(`There is no key "${key}" here.`, {
				at: document.placeOfKey([...route, key]),
				hint: hintForKey(key, known),
			});
		}

		case 'invalid_type':
		case 'invalid_union':
		case 'invalid_value': {
			const wanted = wantedBy(issue);
			const hint =
				hintForValue(route, node.value, wanted) ??
				(issue.code === 'invalid_value' && typeof node.value === 'string'
					? didYouMean(node.value, wanted)
					: undefined);
			return new InputError(
				`${labelOf(route)} takes ${wanted.join(wanted.length > 3 ? ', ' : ' or ')}.`,
				{at, hint},
			);
		}

		case 'too_small': {
			return new InputError(
				node.value === ''
					? `${labelOf(route)} is empty.`
					: `${labelOf(route)} takes at least ${issue.minimum}${unitOf(issue)}.`,
				{at},
			);
		}

		case 'too_big': {
			return new InputError(`${labelOf(route)} takes at most ${issue.maximum}${unitOf(issue)}.`, {
				at,
				hint: issue.origin === 'string' ? 'Split it into two beats.' : undefined,
			});
		}

		default: {
			return new InputError(issue.message, {at});
		}
	}
}

/** A misspelt key also shows as a missing one, and tells more. */
const firstOf = (issues: readonly Issue[]) =>
	issues.find(({code}) => code === 'unrecognized_keys') ?? issues[0]!;

/** Flags that a scenario keeps one level down. */
function hintForKey(key: string, known: readonly string[]): string {
	const word = key.replaceAll('-', '_');
	const home = (['set', 'options', 'expect'] as const).find(
		name => known.includes(name) && Object.hasOwn(scenarioSchema.shape[name].unwrap().shape, word),
	);
	return home && !known.includes(word)
		? `It goes under "${home}".`
		: (didYouMean(key, known) ?? `The keys here are ${known.join(', ')}.`);
}

/** A kind of file that is checked against a schema. */
type Format<Data> = {
	readonly schema: z.ZodType<Data>;
	readonly noun: string;
	readonly version: number;
};

function checkVersion(document: Document, {noun, version: newest}: Format<unknown>): void {
	const version = document.nodeAt(['rollscope']);
	if (!version) {
		throw new InputError(`A ${noun} names the version of its format.`, {
			at: document.root.at,
			hint: `Put "rollscope: ${newest}" on its first line.`,
		});
	}

	if (typeof version.value === 'number' && version.value > newest) {
		throw new InputError(
			`This ${noun} is in format ${version.value}, and this release reads up to ${newest}.`,
			{at: version.at, hint: 'Update rollscope.'},
		);
	}
}

/** The document's data, or an InputError for its first mistake. */
export function validateAs<Data>(document: Document, format: Format<Data>): Data {
	checkVersion(document, format);
	const result = format.schema.safeParse(document.data, {
		// Only here does zod say which object it was checking.
		error: issue =>
			issue.code === 'unrecognized_keys'
				? JSON.stringify(Object.keys((issue.inst as z.ZodObject).shape))
				: undefined,
	});
	if (!result.success) {
		throw errorFor(document, firstOf(result.error.issues));
	}

	return result.data;
}

export function validate(document: Document): ScenarioData {
	// Only a log can do without a playbook.
	const hasLog = Object.keys(document.data ?? {}).includes('log');
	const schema = hasLog ? scenarioSchema : scenarioSchema.required({playbook: true});
	return validateAs<ScenarioData>(document, {schema, noun: 'scenario', version: formatVersion});
}
