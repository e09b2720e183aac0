import {InputError} from './input-error.js';
import type {Position} from './position.js';

/** Input past one of these is refused. docs/limits.md lists them. */
export const limits = {
	fileBytes: 32 * 1024 * 1024,
	logBytes: 2 ** 30,
	nesting: 200,
	aliasNodes: 1_000_000,
	yamlEntries: 1_000_000,
	hosts: 200_000,
	hostNameLength: 1000,
	hostMentions: 5_000_000,
	groupsOfHost: 2000,
	includeDepth: 100,
	tasks: 100_000,
	loopItems: 200_000,
	stringLength: 10_000_000,
	digits: 4300,
	templateOperations: 10_000_000,
	loopOperations: 100_000_000,
	steps: 1_000_000,
	regexMilliseconds: 1000,
} as const;

/**
 * Input went past a limit. This ends the whole run: if it only failed one host, a rescue could hide
 * it, and every later host would do the same costly work again.
 */
export class LimitError extends InputError {
	constructor(message: string, {at, hint}: {at?: Position; hint?: string} = {}) {
		super(message, {at, hint: hint ?? 'This is a limit of rollscope, not of Ansible.'});
	}
}
