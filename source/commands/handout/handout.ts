import path from 'node:path';
import {usageError} from '../../setup/fault-flags.js';
import {writeWhole} from '../../disk/write-whole.js';
import {handoutOf} from '../../ui/lesson/handout.js';
import {chooseTheme} from '../../ui/theme.js';
import type {CommandContext} from '../context.js';
import {readScenario} from '../arguments/find-target.js';
import type {Arguments} from '../arguments/parse-arguments.js';

/** `rollscope handout`: a lesson as Markdown. */
export default async function handout(args: Arguments, context: CommandContext): Promise<number> {
	const scenario = await readScenario(args, context);
	const output = args.last('output');
	if (!scenario) {
		throw usageError(
			'Name a lesson or a scenario file.',
			'For example: rollscope handout any-errors-fatal -o handout.md',
		);
	}

	// A slip such as `-o lesson.yml` must not replace the lesson.
	if (output !== undefined && !/\.(?:md|markdown)$/i.test(output)) {
		throw usageError(`A handout is Markdown, so its name ends in .md, and "${output}" does not.`);
	}

	const text = handoutOf(scenario, chooseTheme({ascii: args.has('ascii')}));
	if (output === undefined) {
		await context.print([text]);
	} else {
		writeWhole(path.resolve(context.folder, output), text, output);
	}

	return 0;
}
