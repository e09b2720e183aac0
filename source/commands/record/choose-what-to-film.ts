import {usageError} from '../../setup/fault-flags.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import type {CommandContext} from '../context.js';

/** `rollscope record`. The ending of the file says whether it is a page or a screencast. */
export default async function chooseRecorder(
	args: Arguments,
	context: CommandContext,
): Promise<number> {
	const isPage = args.all('output').some(name => /\.html?$/i.test(name));
	const forPage = ['course', 'present'].find(flag => args.has(flag));
	if (forPage && !isPage) {
		throw usageError(
			`--${forPage} is for a page.`,
			'For example: rollscope record --course -o course.html',
		);
	}

	const {default: record} = await (isPage
		? import('./page/record-page.js')
		: import('./record.js'));
	return record(args, context);
}
