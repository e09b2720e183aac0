import type {Context} from './context.js';
import {
	jsonFlags, screenFlags, setupFlags, type FlagGroup,
} from './flags.js';
import type {Arguments} from './parse-arguments.js';

export type Command = {
	readonly usage: string;
	readonly summary: string;
	readonly examples: ReadonlyArray<readonly [about: string, line: string]>;
	readonly flags: readonly FlagGroup[];
	/** Imports the command's file, so that none pays for another's libraries. */
	load(): Promise<{default: (args: Arguments, context: Context) => Promise<number>}>;
};

/** What `rollscope` does when its first word is no command. */
export const defaultCommand: Command = {
	usage: 'PLAYBOOK... [flags]',
	summary: 'step through a run; without a terminal, as run',
	examples: [
		['Try it on a demo fleet', ''],
		['Step through a playbook, and break it with keys', 'site.yml -i hosts.ini'],
		['With no inventory', 'site.yml --hosts 12 --set serial=3'],
	],
	flags: [screenFlags, jsonFlags, ...setupFlags],
	load: async () => import('./open.js'),
};

export const commands = new Map<string, Command>([
	['run', {
		usage: 'run PLAYBOOK... [flags]',
		summary: 'print the whole run, and exit as Ansible would',
		examples: [
			['See who is stranded when a health check fails', 'run site.yml -i hosts.ini --fail \'web3@Health check\''],
			['Lose the load balancer midway, as JSON', 'run site.yml -i hosts.ini --unreachable \'lb1@Deploy\' --json'],
		],
		flags: [jsonFlags, ...setupFlags, screenFlags],
		load: async () => import('./run.js'),
	}],
]);
