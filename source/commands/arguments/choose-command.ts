import {existsSync} from 'node:fs';
import path from 'node:path';
import {usageError} from '../../setup/fault-flags.js';
import {formatNotice} from '../../explain/notice.js';
import {nearest} from '../../base/suggest.js';
import {bundledFolder} from '../../bundled.js';
import {commands, defaultCommand, type Command} from '../commands.js';
import type {CommandContext} from '../context.js';
import {parseArguments, type Arguments} from './parse-arguments.js';

/** Words that other tools have taught people to type. */
const habits = new Map([
	['list', 'lessons'],
	['ls', 'lessons'],
	['lint', 'check'],
	['play', 'run'],
	['version', '--version'],
]);

/** A line may be pasted whole, with the program and the environment in front of it. */
function withoutProgram(words: readonly string[], context: CommandContext): readonly string[] {
	const start = words.findIndex(word => !/^\w+=/.test(word));
	if (path.basename(words[start] ?? '') !== 'ansible-playbook') {
		return words;
	}

	for (const [name] of words.slice(0, start).map(word => word.split('=', 1))) {
		const notice = {
			message: `${name} is passed over: rollscope reads no setting from the environment.`,
			hint: 'If it steers the run, put it in ansible.cfg.',
		};
		context.warn(formatNotice(notice, 'warning').join('\n'));
	}

	return words.slice(start + 1);
}

function whereFlagBelongs(word: string): string | undefined {
	const isIn = ({flags}: Command) =>
		flags.some(group =>
			Object.entries(group.flags).some(
				([name, {short}]) => word === `--${name}` || word === `-${short}`,
			),
		);
	const owners = [...commands]
		.filter(([, command]) => isIn(command))
		.map(([name]) => `"rollscope ${name}"`);
	return owners.length > 0 ? `It goes with ${owners.join(' or ')}.` : undefined;
}

/** Catches the slips that would otherwise be reported as a missing or broken playbook. */
function checkPositionals(
	{positionals}: Arguments,
	hasCommand: boolean,
	{folder, files = {}}: CommandContext,
): void {
	for (const [index, word] of positionals.entries()) {
		if (word.endsWith('.ini')) {
			throw usageError(`${word} is an inventory, not a playbook.`, `Did you mean "-i ${word}"?`);
		}

		if (
			Object.hasOwn(files, word) ||
			existsSync(path.resolve(folder, word)) ||
			existsSync(path.join(bundledFolder, `${word}.yml`))
		) {
			continue;
		}

		if (/^[–—]/.test(word)) {
			throw usageError(
				`${word} starts with a long dash, as text from a document may.`,
				`Did you mean "${word.replace(/^.-?/, word.length > 2 ? '--' : '-')}"?`,
			);
		}

		if (!hasCommand && commands.has(word)) {
			throw usageError(`The command comes first: rollscope ${word} ...`);
		}

		const meant =
			!hasCommand && index === 0 && /^[a-z]+$/i.test(word)
				? (habits.get(word) ?? nearest(word, commands.keys()))
				: undefined;
		if (meant) {
			throw usageError(
				`There is no command or file "${word}".`,
				`Did you mean "rollscope ${meant}"?`,
			);
		}
	}
}

/** The command that a line asks for, and its arguments. */
export function chooseCommand(
	argv: readonly string[],
	context: CommandContext,
): {command: Command; args: Arguments} {
	const words = argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv;
	const named = commands.get(words[0] ?? '');
	const command = named ?? defaultCommand;
	const args = parseArguments(
		withoutProgram(words.slice(named ? 1 : 0), context),
		command.flags,
		whereFlagBelongs,
	);
	checkPositionals(args, named !== undefined, context);
	return {command, args};
}
