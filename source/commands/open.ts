import {fileURLToPath} from 'node:url';
import {commands, defaultCommand} from './commands.js';
import type {Context} from './context.js';
import type {Arguments} from './parse-arguments.js';
import {readChoice, readSetup} from './read-setup.js';

export const listingFlags = ['list-hosts', 'list-tasks', 'list-tags', 'syntax-check'];

/** Bundled files lie in dist/, beside scenarios/. */
const demoFolder = () => fileURLToPath(new URL('../scenarios/demo', import.meta.url));

async function readDemo(args: Arguments, context: Context) {
	const setup = await readSetup({...args, positionals: ['site.yml']}, {...context, folder: demoFolder()});
	const {sources} = setup;
	return sources.hostCount === undefined && sources.inventories.length === 0 ? {...setup, sources: {...sources, inventories: ['hosts.ini']}} : setup;
}

/** `rollscope PLAYBOOK`: the screen, where there is a terminal for it. */
export default async function open(args: Arguments, context: Context): Promise<number> {
	const screen = {theme: readChoice(args, 'theme', ['dark', 'light']), ascii: args.has('ascii'), screenReader: args.has('screen-reader')};
	const isBare = args.positionals.length === 0 && !args.has('inventory');
	if (isBare && !context.isInteractive) {
		const {helpFor} = await import('./help.js');
		await context.print([helpFor(defaultCommand)]);
		return 0;
	}

	if (!wantsScreen(args, context)) {
		const {default: run} = await commands.get('run')!.load();
		return run(args, context);
	}

	const setup = await (isBare ? readDemo(args, context) : readSetup(args, context));
	const {explore} = await import('./explore.js');
	return explore(setup, screen);
}

export const wantsScreen = (args: Arguments, context: Context): boolean => context.isInteractive && !['json', ...listingFlags].some(flag => args.has(flag));
