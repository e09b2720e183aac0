import {path} from '../../base/platform.js';
import {toBoolean} from '../../template/convert.js';
import type {Disk} from '../files/cached-files.js';

/** What the text of a setting is read against. */
export type ValueContext = {
	readonly disk: Disk;
	/** Where a relative path starts. */
	readonly folder: string;
	readonly environment: Readonly<Record<string, string | undefined>>;
};

export type ValueType<Value> = {
	/** Gives nothing for text that Ansible refuses. */
	readonly read: (text: string, context: ValueContext) => Value | undefined;
	/** What it takes, as the end of "forks must be ...". */
	readonly wants?: string;
	/** For a type that holds paths, what divides them. */
	readonly pathSeparator?: string;
};

export const unquote = (text: string): string => text.replace(/^(["'])(.*)\1$/s, '$2');

const split = (text: string, separator: string): readonly string[] =>
	text
		.split(separator)
		.map(item => unquote(item.trim()))
		.filter(Boolean);

/**
 * A variable is expanded only into a path that exists. A missing path ends up in messages, and a
 * project could otherwise have any variable of the environment printed.
 */
export function resolvePath(written: string, {disk, folder, environment}: ValueContext): string {
	const {homeFolder} = disk.machine;
	const name = written
		.replace(/^(?:~|\$HOME|\${HOME})(?=\/|$)/, () => homeFolder)
		.replace(/^(?:{{CWD}}|\$PWD|\${PWD})/, () => disk.folder);
	const expanded = path.resolve(
		folder,
		name.replaceAll(
			/\$(\w+)|\${(\w+)}/g,
			(whole, bare?: string, braced?: string) => environment[bare ?? braced!] ?? whole,
		),
	);
	return name.includes('$') && disk.kindOf(expanded) ? expanded : path.resolve(folder, name);
}

export const textType: ValueType<string> = {read: text => text};

export const flagType: ValueType<boolean> = {read: text => toBoolean(text) ?? false};

export const countType: ValueType<number> = {
	read: text => (/^[-+]?\d+(?:\.0*)?$/.test(text.trim()) ? Number(text) : undefined),
	wants: 'a whole number',
};

export const listType: ValueType<readonly string[]> = {read: text => split(text, ',')};

export const choiceType = <const Choice extends string>(
	...choices: Choice[]
): ValueType<Choice> => ({
	read: text => choices.find(choice => choice === text),
	wants: `one of ${choices.join(', ')}`,
});

export const pathsType = (pathSeparator: string): ValueType<readonly string[]> => ({
	read: (text, context) => split(text, pathSeparator).map(name => resolvePath(name, context)),
	pathSeparator,
});
