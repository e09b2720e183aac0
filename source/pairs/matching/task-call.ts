import {bareModuleName, isCommandModule} from '../../project/playbook/module-names.js';
import {isDict, isList} from '../../template/convert.js';
import {Float, Template, Unknown, type Value} from '../../template/values.js';
import {argumentsOf} from './command-pattern.js';
import {commandsOfWords, parseScript, type Command} from './shell-script.js';

/** One of a task's arguments, rendered as far as it can be. */
export type ReadArgument = (name: string) => Value | undefined;

/** What only a real run knows reads as a template, so that it is treated like one. */
const unknownText = '{{ ? }}';

/** A value as flat text to search. */
export function searchableText(value: Value | undefined): string {
	if (typeof value === 'string') {
		return value.replaceAll('<unknown>', unknownText);
	}

	if (value instanceof Template) {
		return value.source;
	}

	if (value instanceof Unknown || value instanceof Float) {
		return value instanceof Float ? String(value.value) : unknownText;
	}

	if (value === undefined) {
		return '';
	}

	if (isDict(value)) {
		return [...value]
			.map(([key, entry]) => `${searchableText(key)}: "${searchableText(entry)}"`)
			.join(', ');
	}

	if (isList(value)) {
		return value.map(entry => searchableText(entry)).join(' ');
	}

	return typeof value === 'object' && value !== null ? '' : String(value);
}

const requestModules = new Set(['uri', 'win_uri']);
/** Modules that send text to some other program, and the argument that holds it. */
const textArguments = new Map([
	['mysql_query', 'query'],
	['bigip_command', 'commands'],
]);
/** These only look for the words that they are given. */
const searchers = /^(?:[ef]?grep|awk|jq|test|\[+|select-string|findstr|logger)$/;

/** A `curl` reads as `uri` does: the method, the address and then the body. */
function textOfCommand(command: Command): string {
	const {program, words} = command;
	if (program !== 'curl') {
		return searchers.test(program) ? '' : [program, ...words].join(' ');
	}

	const {options} = argumentsOf(command);
	const named = /(?:^| )(?:-[a-z]*X ?|--request[ =])([A-Za-z]+)/.exec(words.join(' '))?.[1];
	const sends = [...options.keys()].some(name => /^(?:d|data.*|json)$/.test(name));
	const isAddress = (word: string) => /^(?:https?:|[^\s"]*\/)/.test(word);
	return [
		named ?? (sends ? 'POST' : 'GET'),
		...words.filter(word => isAddress(word)),
		...words.filter(word => !isAddress(word)),
	].join(' ');
}

export const runsCommands = (module: string): boolean =>
	isCommandModule(module) || bareModuleName(module) === 'win_powershell';

export const sendsText = (module: string): boolean =>
	runsCommands(module) ||
	requestModules.has(bareModuleName(module)) ||
	textArguments.has(bareModuleName(module));

/** One call of a module, in the forms that rules look at. */
export class Call {
	readonly module: string;
	readonly commands: readonly Command[] = [];
	/** What it sends: a script with its input, a request, or a query. */
	readonly text: string;

	constructor(
		moduleName: string,
		readonly read: ReadArgument,
	) {
		this.module = moduleName;
		const bare = bareModuleName(moduleName);
		const textOf = (name: string) => searchableText(read(name) ?? undefined);
		let parts: string[] = [];
		if (runsCommands(moduleName)) {
			const argv = read('argv') ?? null;
			const line = textOf('_raw_params') || textOf('cmd') || textOf('script') || textOf('command');
			const {commands, input} = parseScript(line);
			this.commands = isList(argv)
				? commandsOfWords(argv.map(word => searchableText(word)))
				: commands;
			parts = [...this.commands.map(command => textOfCommand(command)), input, textOf('stdin')];
		} else if (requestModules.has(bare)) {
			parts = [textOf('method') || 'GET', textOf('url'), textOf('body')];
		} else if (textArguments.has(bare)) {
			parts = [textOf(textArguments.get(bare)!)];
		}

		// A setting is cleared with an empty value or with null, and rules need only say the latter.
		this.text = parts
			.join(' ; ')
			.replaceAll(/\s+/g, ' ')
			.replaceAll(/: ?(?:""|'')/g, ': null');
	}
}
