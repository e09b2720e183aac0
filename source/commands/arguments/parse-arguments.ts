import meow from 'meow';
import {usageError} from '../../setup/fault-flags.js';
import {generalFlags, type FlagGroup} from './flags.js';
import {respell, type UnknownFlagHint} from './ansible-spellings.js';

export type Arguments = {
	readonly positionals: readonly string[];
	has(flag: string): boolean;
	all(flag: string): readonly string[];
	/** The values of several flags, in the order typed. */
	inOrder<Name extends string>(flags: readonly Name[]): Array<[flag: Name, value: string]>;
	/** As in ansible-playbook, the last of a repeated flag wins. */
	last(flag: string): string | undefined;
};

const isNegation = (flag: string) => flag.startsWith('no-');

/** The key under which meow reports a flag. It reads `--no-x` as `x: false`. */
const keyOf = (flag: string) =>
	flag.replace(/^no-/, '').replaceAll(/-./g, part => part[1]!.toUpperCase());

export function parseArguments(
	argv: readonly string[],
	groups: readonly FlagGroup[],
	hintFor: UnknownFlagHint = () => undefined,
): Arguments {
	const known = new Map([...groups, generalFlags].flatMap(group => Object.entries(group.flags)));
	const {words, typed} = respell(argv, known, hintFor);
	const {input, flags} = meow({
		importMeta: import.meta,
		pkg: {name: 'rollscope'},
		argv: words,
		autoHelp: false,
		autoVersion: false,
		booleanDefault: undefined,
		flags: Object.fromEntries(
			typed.map(name => [
				keyOf(name),
				known.get(name)!.value
					? ({type: 'string', isMultiple: true} as const)
					: ({type: 'boolean'} as const),
			]),
		),
	});
	const all = (flag: string) => (flags[keyOf(flag)] as string[] | undefined) ?? [];

	for (const name of new Set(typed)) {
		const form = known.get(name)!.value;
		if (form && all(name).length < typed.filter(other => other === name).length) {
			throw usageError(`--${name} needs a value: --${name} ${form}`);
		}
	}

	function inOrder<Name extends string>(names: readonly Name[]): Array<[Name, string]> {
		const values = new Map<string, string[]>(names.map(name => [name, [...all(name)]]));
		return typed
			.filter((name): name is Name => values.has(name))
			.map(name => [name, values.get(name)!.shift()!]);
	}

	return {
		positionals: input,
		all,
		inOrder,
		has: flag => (isNegation(flag) ? flags[keyOf(flag)] === false : Boolean(flags[keyOf(flag)])),
		last: flag => all(flag).at(-1),
	};
}
