import {toJson} from '../../template/convert.js';
import {parseYamlText} from '../../template/yaml-values.js';
import type {LoggedResult} from './logged-run.js';

/** A module's result, or any other object of a log, none of whose fields can be counted on. */
export type Fields = Readonly<Record<string, unknown>>;

const longestMessage = 2000;

/** These say only that something failed. What the command printed says why. */
const emptyPhrases = /non-zero return code|^MODULE FAILURE|^The command exited with a non-zero/;

export const fieldsOf = (value: unknown): Fields =>
	typeof value === 'object' && value !== null ? (value as Fields) : {};

export const textOf = (value: unknown): string | undefined =>
	typeof value === 'string' ? value : undefined;

/** Python writes numbers that JSON does not have. Strings are matched only to be passed over. */
const oddNumbers = /("[^"\\]*(?:\\.[^"\\]*)*")|-?Infinity|NaN/g;

export function parseJson(text: string): unknown {
	try {
		return JSON.parse(text);
	} catch {
		const plain = text.replaceAll(oddNumbers, (_, string?: string) => string ?? 'null');
		return plain === text ? undefined : parseJson(plain);
	}
}

function parseYaml(text: string): unknown {
	try {
		return toJson(parseYamlText(text));
	} catch {
		return undefined;
	}
}

/** The debug callback prints a result's texts after it, each under a heading such as `MSG:`. */
function sectionsOf(text: string): Fields {
	const [, ...parts] = text.split(/^(STDOUT|STDERR|MSG|MODULE_STDOUT|MODULE_STDERR):$/m);
	return Object.fromEntries(
		parts.flatMap((part, index) =>
			index % 2 === 0 ? [[part.toLowerCase(), parts[index + 1]]] : [],
		),
	);
}

/** What is left of a result that a terminal or an editor has cut short. */
const remainsOf = (text: string): Fields => ({
	msg: /\bmsg"?: "?((?:[^"\\\n]|\\.){1,2000})/.exec(text)?.[1],
});

/** Reads what follows `=>`: JSON on one line or many, or YAML. Other output may come after it. */
export function parsePayload(first: string, rest: readonly string[]): Fields {
	const text = [first, ...rest].join('\n');
	if (first.startsWith('{')) {
		const end = first.endsWith('}') ? 0 : rest.indexOf('}') + 1;
		const parsed = parseJson([first, ...rest.slice(0, end)].join('\n'));
		return {...fieldsOf(parsed ?? remainsOf(text)), ...sectionsOf(text)};
	}

	const end = rest.findIndex(line => /^\S/.test(line));
	const indented = end === -1 ? rest : rest.slice(0, end);
	// The yaml callback of community.general puts `changed=false` on the first line.
	return {
		changed: first.includes('changed=true'),
		...fieldsOf(parseYaml(indented.join('\n')) ?? remainsOf(text)),
	};
}

function messageOf(fields: Fields): string | undefined {
	const said = (name: string) => {
		const value = fields[name];
		return (Array.isArray(value) ? value.join('\n') : (textOf(value) ?? '')).trim();
	};

	const message = said('msg') || said('reason') || said('censored');
	const output = said('stderr') || said('module_stderr') || said('stdout');
	const needsOutput = output !== '' && (message === '' || emptyPhrases.test(message));
	return (
		(needsOutput ? output : message).slice(0, longestMessage).replaceAll(/\s*\n\s*/g, '\n') ||
		undefined
	);
}

/** What the result of a failed task says about the failure. */
export function failureIn(fields: Fields): Pick<LoggedResult, 'message' | 'rc' | 'changed'> {
	const items = Array.isArray(fields.results) ? fields.results.map(item => fieldsOf(item)) : [];
	const cause = items.find(item => item.failed === true || item.unreachable === true) ?? fields;
	return {
		message: messageOf(cause),
		rc: typeof cause.rc === 'number' ? cause.rc : undefined,
		changed: fields.changed === true,
	};
}
