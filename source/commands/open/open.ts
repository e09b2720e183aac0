import {bundledScenarioFiles} from '../../scenario/find.js';
import {commands, defaultCommand} from '../commands.js';
import type {CommandContext} from '../context.js';
import {findTarget, readScenario} from '../arguments/find-target.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import type {ScreenOptions} from '../../terminal/with-terminal.js';
import {namesLog, readChoice, readSetup} from '../arguments/read-setup.js';
import {usageError} from '../../setup/fault-flags.js';

export const listingFlags = ['list-hosts', 'list-tasks', 'list-tags', 'syntax-check'];

/**
 * `rollscope PLAYBOOK`, a scenario or a folder of them: the screen, where there is a terminal for
 * it.
 */
export default async function open(args: Arguments, context: CommandContext): Promise<number> {
	if (await namesLog(args, context)) {
		const {default: replay} = await commands.get('replay')!.load();
		return replay(args, context);
	}

	const screen = readScreenOptions(args);
	const isBare = args.positionals.length === 0 && !args.has('inventory');
	if (isBare && !context.isInteractive && !args.has('route')) {
		const {helpFor} = await import('../arguments/help.js');
		await context.print([helpFor(defaultCommand)]);
		return 0;
	}

	const target = findTarget(args, context);
	if (!wantsScreen(args, context)) {
		const {default: perform} = await commands
			.get(isBare || target?.kind === 'folder' ? 'lessons' : 'run')!
			.load();
		return perform(args, context);
	}

	checkBeatFlag(args, target?.kind === 'file');
	if (isBare || target?.kind === 'folder') {
		const {pick} = await import('./picker.js');
		return pick(
			target?.kind === 'folder' ? target.files : bundledScenarioFiles(context.machine),
			args,
			context,
			screen,
		);
	}

	const scenario = await readScenario(args, context);
	if (scenario) {
		const {openNamed} = await import('./picker.js');
		return openNamed(scenario, args, context, screen);
	}

	const {explore} = await import('./show-session.js');
	return explore(await readSetup(args, context), screen);
}

export const readScreenOptions = (args: Arguments): ScreenOptions => ({
	theme: readChoice(args, 'theme', ['dark', 'light']),
	ascii: args.has('ascii'),
	screenReader: args.has('screen-reader'),
	present: args.has('present'),
	noMotion: args.has('no-motion'),
	noMouse: args.has('no-mouse'),
});

function checkBeatFlag(args: Arguments, namesScenario: boolean): void {
	if (args.has('beat') && !namesScenario) {
		throw usageError('--beat needs a lesson.', 'For example: rollscope any-errors-fatal --beat 4');
	}
}

export const wantsScreen = (args: Arguments, context: CommandContext): boolean =>
	context.isInteractive && !['json', ...listingFlags].some(flag => args.has(flag));
