import {existsSync} from 'node:fs';
import path from 'node:path';
import manifest from '../../package.json' with {type: 'json'};
import {usageError} from '../analysis/fault-flags.js';
import {formatNotice} from '../analysis/sentences/notice.js';
import {InputError} from '../base/input-error.js';
import {explainExhaustion} from '../base/memory.js';
import {nearest} from '../base/suggest.js';
import {bundledFolder} from '../bundled.js';
import {commands, defaultCommand} from './commands.js';
import type {Context} from './context.js';
import {placeInScenario} from './find-target.js';
import {parseArguments} from './parse-arguments.js';

/** A bare word that names no file is more likely a slip for a command than a missing playbook. */
function checkCommand(word: string | undefined, {folder, files}: Context): void {
	const meant = word && /^[a-z]+$/i.test(word) ? nearest(word, commands.keys()) : undefined;
	if (meant && !existsSync(path.resolve(folder, word!)) && !files && !existsSync(path.join(bundledFolder, `${word}.yml`))) {
		throw usageError(`There is no command or file "${word}".`, `Did you mean "rollscope ${meant}"?`);
	}
}

async function dispatch(argv: readonly string[], context: Context): Promise<number> {
	// `rollscope help run`, and a line pasted whole after `rollscope` or `rollscope run`.
	const words = (argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv).filter((word, index) => index > 1 || word !== 'ansible-playbook');
	const named = commands.get(words[0] ?? '');
	if (!named) {
		checkCommand(words[0], context);
	}

	const command = named ?? defaultCommand;
	const args = parseArguments(words.slice(named ? 1 : 0), command.flags);
	if (args.has('help')) {
		const {helpFor} = await import('./help.js');
		await context.print([helpFor(command)]);
		return 0;
	}

	if (args.has('version')) {
		await context.print([`${manifest.version}\n`]);
		return 0;
	}

	const {default: perform} = await command.load();
	try {
		return await perform(args, context);
	} catch (error) {
		throw await placeInScenario(error, args);
	}
}

/** Runs a command line, and gives its exit code. */
export async function main(argv: readonly string[], context: Context): Promise<number> {
	try {
		return await dispatch(argv, context);
	} catch (error) {
		const refusal = error instanceof InputError ? error : explainExhaustion(error);
		if (!refusal) {
			throw error;
		}

		context.warn(formatNotice(refusal).join('\n'));
		return refusal.exitCode;
	}
}
