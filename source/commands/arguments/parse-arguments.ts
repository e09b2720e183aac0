import meow from 'meow';
import {usageError} from '../../setup/fault-flags.js';
import {didYouMean} from '../../base/suggest.js';
import {generalFlags, type Flag, type FlagGroup} from './flags.js';

export type Arguments = {
	readonly positionals: readonly string[];
	has(flag: string): boolean;
	all(flag: string): readonly string[];
	/** The values of several flags, in the order typed. */
	inOrder<Name extends string>(flags: readonly Name[]): Array<[flag: Name, value: string]>;
	/** As in ansible-playbook, the last of a repeated flag wins. */
	last(flag: string): string | undefined;
};

type Flags = ReadonlyMap<string, Flag>;

/** A hint for a flag that this command lacks. */
type Elsewhere = (word: string) => string | undefined;

/** A long flag may be cut short while it stays unambiguous, as in `--extra-var` and `--tag`. */
function longFlag(word: string, flags: Flags, elsewhere: Elsewhere): string {
	const spellings = [...flags].flatMap(([name, {aliases = []}]) =>
		[name, ...aliases].map(spelling => ({name, spelling})),
	);
	const exact = spellings.filter(({spelling}) => spelling === word);
	const names = new Set(
		(exact.length > 0 ? exact : spellings.filter(({spelling}) => spelling.startsWith(word))).map(
			({name}) => `--${name}`,
		),
	);
	if (names.size > 1) {
		throw usageError(`--${word} could be ${[...names].slice(0, 6).join(' or ')}.`);
	}

	if (names.size === 0) {
		throw usageError(
			`There is no flag --${word}.`,
			elsewhere(`--${word}`) ??
				didYouMean(
					`--${word}`,
					[...flags.keys()].map(name => `--${name}`),
				) ??
				'See rollscope --help.',
		);
	}

	return [...names][0]!.slice(2);
}

/** The flags in one word, the last with any value that is joined to it: `--limit=web`, `-vvv`, `-bi hosts`, `-eport=80`. */
function flagsIn(
	word: string,
	flags: Flags,
	elsewhere: Elsewhere,
): Array<{name: string; joined?: string}> {
	if (word.startsWith('--')) {
		const [name, ...rest] = word.slice(2).split('=');
		return [
			{
				name: longFlag(name!, flags, elsewhere),
				joined: rest.length > 0 ? rest.join('=') : undefined,
			},
		];
	}

	// ansible-playbook would read -check as a connection named "heck".
	if (flags.has(word.slice(1))) {
		throw usageError(`There is no flag ${word}.`, `Did you mean "-${word}"?`);
	}

	const found = [];
	for (let index = 1; index < word.length; index++) {
		const name = [...flags].find(([, {short}]) => short === word[index])?.[0];
		if (!name) {
			throw usageError(
				`There is no flag -${word[index]}.`,
				elsewhere(`-${word[index]}`) ?? 'See rollscope --help.',
			);
		}

		if (flags.get(name)!.value) {
			return [...found, {name, joined: word.slice(index + 1).replace(/^=/, '') || undefined}];
		}

		found.push({name});
	}

	return found;
}

/** Rewrites the spellings that ansible-playbook accepts and meow does not, so that a pasted line works. */
function spellOut(argv: readonly string[], flags: Flags, elsewhere: Elsewhere): string[] {
	const words = [...argv];
	const spelled: string[] = [];
	const positionals: string[] = [];
	for (let word = words.shift(); word !== undefined; word = words.shift()) {
		if (word === '--' || !/^-./s.test(word)) {
			positionals.push(...(word === '--' ? words.splice(0) : [word]));
			continue;
		}

		for (const {name, joined} of flagsIn(word, flags, elsewhere)) {
			const {value: form} = flags.get(name)!;
			const value =
				form && (joined ?? (/^--?[a-z][\w-]*$/i.test(words[0] ?? '') ? undefined : words.shift()));
			if (form ? value === undefined : joined !== undefined) {
				throw usageError(
					form ? `--${name} needs a value: --${name} ${form}` : `--${name} takes no value.`,
				);
			}

			// meow strips the quotes from a joined value, and reads a separate one that starts with a dash as a flag.
			spelled.push(
				...(value === undefined
					? [`--${name}`]
					: value.startsWith('-')
						? [`--${name}=${value}`]
						: [`--${name}`, value]),
			);
		}
	}

	return [...spelled, '--', ...positionals];
}

const camelCase = (name: string) => name.replaceAll(/-./g, part => part[1]!.toUpperCase());

export function parseArguments(
	argv: readonly string[],
	groups: readonly FlagGroup[],
	elsewhere: Elsewhere = () => undefined,
): Arguments {
	const known = new Map([...groups, generalFlags].flatMap(group => Object.entries(group.flags)));
	const spelled = spellOut(argv, known, elsewhere);
	const typed = spelled
		.slice(0, spelled.indexOf('--'))
		.filter(word => word.startsWith('--'))
		.map(word => word.slice(2).split('=', 1)[0]!);
	const used = [...known].filter(([name]) => typed.includes(name));
	const {input, flags} = meow({
		importMeta: import.meta,
		pkg: {name: 'rollscope'},
		argv: spelled,
		autoHelp: false,
		autoVersion: false,
		flags: Object.fromEntries(
			used.map(([name, {value}]) => [
				camelCase(name),
				value ? ({type: 'string', isMultiple: true} as const) : ({type: 'boolean'} as const),
			]),
		),
	});
	const all = (flag: string) => (flags[camelCase(flag)] as string[] | undefined) ?? [];
	function inOrder<Name extends string>(names: readonly Name[]): Array<[Name, string]> {
		const values = new Map<string, Iterator<string, undefined>>(
			names.map(name => [name, all(name).values()]),
		);
		return typed
			.filter((name): name is Name => values.has(name))
			.map(name => [name, values.get(name)!.next().value!]);
	}

	return {
		positionals: input,
		all,
		inOrder,
		has: flag => flags[camelCase(flag)] !== undefined,
		last: flag => all(flag).at(-1),
	};
}
