import type {Effect, Json} from '../engine/index.js';

export type OneOrMore<Item> = Item | readonly Item[];

export const listOf = <Item>(value: OneOrMore<Item> | undefined): readonly Item[] =>
	value === undefined ? [] : Array.isArray(value) ? (value as Item[]) : [value as Item];

/** What a step can do. A reload is named so that it is not mistaken for anything else. */
export const actions = ['out', 'back', 'restart', 'reload'] as const;
export type Action = (typeof actions)[number];

export type ByAction<Item> = Readonly<Partial<Record<Action, Item>>>;

/**
 * What a module's arguments must hold. Text is a phrase to find in the argument, a number or a
 * truth value must equal it, and null means that it is left out.
 */
export type Conditions = Readonly<Record<string, OneOrMore<string | number | boolean | null>>>;

export const aloneChoices = ['both', 'out', 'neither', 'mirrored'] as const;

/** A rule that recognises paired steps and restarts. docs/rules.md describes the syntax. */
export type Rule = {
	/** What it acts on, as a sentence would name it. Rules with the same name pair up. */
	readonly pair: string;
	readonly affects?: Effect['affects'];
	readonly module?: OneOrMore<string>;
	readonly arguments?: ByAction<OneOrMore<Conditions>>;
	readonly command?: ByAction<OneOrMore<string>>;
	readonly text?: ByAction<OneOrMore<string>>;
	readonly name?: ByAction<OneOrMore<string>>;
	/** A phrase that rules out a match of `text` or `name`. */
	readonly unless?: OneOrMore<string>;
	/** The arguments or options that say which backend, service or flag is meant. */
	readonly which?: OneOrMore<string>;
	/** The arguments or options that may name the host. */
	readonly host?: OneOrMore<string>;
	/** Which halves count in a playbook that lacks the other. By default, `out`. */
	readonly alone?: (typeof aloneChoices)[number];
	/** The services whose start also ends it, as a phrase. A reboot then ends it too. */
	readonly ended_by?: string;
	/** Arguments, a command line or a name, which the rule must match. */
	readonly example?: ByAction<string | Readonly<Record<string, Json>>>;
	/** The documentation that it was checked against. */
	readonly docs?: OneOrMore<string>;
};
