// A line pasted from ansible-playbook should work, and it may spell flags in ways that meow does not
// know: cut short (`--tag`), run together (`-bi hosts`) or joined to a value (`-eport=80`).
import {didYouMean} from '../../base/suggest.js';
import {usageError} from '../../setup/fault-flags.js';
import type {Flag} from './flags.js';

type Flags = ReadonlyMap<string, Flag>;
type Spelled = {readonly name: string; readonly joinedValue?: string};

/** Says where a flag belongs that this command lacks. */
export type UnknownFlagHint = (word: string) => string | undefined;

const seeHelp = 'See rollscope --help.';

/** A long flag may be cut short while it stays unambiguous. */
function longFlag(word: string, flags: Flags, hintFor: UnknownFlagHint): Spelled {
	const [typed = '', ...value] = word.slice(2).split('=');
	const namesWhere = (fits: (spelling: string) => boolean) =>
		[...flags]
			.filter(([name, {aliases = []}]) => [name, ...aliases].some(spelling => fits(spelling)))
			.map(([name]) => name);
	const exact = namesWhere(spelling => spelling === typed);
	const names = exact.length > 0 ? exact : namesWhere(spelling => spelling.startsWith(typed));
	const dashed = (some: Iterable<string>) => [...some].map(name => `--${name}`);

	if (names.length > 1) {
		throw usageError(`--${typed} could be ${dashed(names).slice(0, 6).join(' or ')}.`);
	}

	if (names.length === 0) {
		const hint = hintFor(`--${typed}`) ?? didYouMean(`--${typed}`, dashed(flags.keys()));
		throw usageError(`There is no flag --${typed}.`, hint ?? seeHelp);
	}

	return {name: names[0]!, joinedValue: value.length > 0 ? value.join('=') : undefined};
}

/** Each letter is a flag, up to the first that takes a value. The rest of the word is its value. */
function shortFlags(word: string, flags: Flags, hintFor: UnknownFlagHint): Spelled[] {
	// ansible-playbook would read -check as a connection named "heck".
	if (flags.has(word.slice(1))) {
		throw usageError(`There is no flag ${word}.`, `Did you mean "-${word}"?`);
	}

	const found = [];
	for (let index = 1; index < word.length; index++) {
		const letter = word[index]!;
		const [name, flag] = [...flags].find(([, {short}]) => short === letter) ?? [];
		if (!name) {
			throw usageError(`There is no flag -${letter}.`, hintFor(`-${letter}`) ?? seeHelp);
		}

		if (flag!.value) {
			const rest = word.slice(index + 1).replace(/^=/, '');
			return [...found, {name, joinedValue: rest === '' ? undefined : rest}];
		}

		found.push({name});
	}

	return found;
}

/** meow strips the quotes from a joined value, and takes a separate one with a dash for a flag. */
const withValue = (name: string, value: string) =>
	value.startsWith('-') ? [`--${name}=${value}`] : [`--${name}`, value];

/** The same line with every flag spelled in full, and the names of those flags in order. */
export function respell(argv: readonly string[], flags: Flags, hintFor: UnknownFlagHint) {
	const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
	const words: string[] = [];
	const typed: string[] = [];
	for (const word of argv.slice(0, end)) {
		const last = typed.at(-1) ?? '';
		const isValueDue = words.at(-1) === `--${last}` && flags.get(last)?.value !== undefined;
		if (isValueDue && !/^--?[a-z][\w-]*$/i.test(word)) {
			words.splice(-1, 1, ...withValue(last, word));
		} else if (/^-./s.test(word)) {
			const found = word.startsWith('--')
				? [longFlag(word, flags, hintFor)]
				: shortFlags(word, flags, hintFor);
			for (const {name, joinedValue} of found) {
				if (joinedValue !== undefined && !flags.get(name)!.value) {
					throw usageError(`--${name} takes no value.`);
				}

				typed.push(name);
				words.push(...(joinedValue === undefined ? [`--${name}`] : withValue(name, joinedValue)));
			}
		} else {
			words.push(word);
		}
	}

	return {words: [...words, ...argv.slice(end)], typed};
}
