import process from 'node:process';
import {exitCodes} from './base/input-error.js';
import {explainExhaustion} from './base/memory.js';
import {printable} from './base/printable.js';
import {formatNotice} from './explain/notice.js';

/** Tells of an error that no command has handled, and gives the exit code for it. */
export function reportCrash(error: unknown): number {
	const exhaustion = explainExhaustion(error);
	const notice = exhaustion ?? {
		message: `rollscope itself failed: ${printable(String(error))}`,
		hint: 'This is a bug. Set ROLLSCOPE_DEBUG=1 to see where.',
	};
	console.error(process.env.ROLLSCOPE_DEBUG ? error : formatNotice(notice).join('\n'));
	return exhaustion?.exitCode ?? exitCodes.unexpected;
}
