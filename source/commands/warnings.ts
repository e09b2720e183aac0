import {formatNotice} from '../explain/notice.js';
import {count} from '../explain/words.js';
import {cached} from '../base/cached.js';
import type {Notice} from '../base/input-error.js';
import {formatPosition} from '../base/position.js';
import type {CommandContext} from './context.js';

const mostWarnings = 20;

/** The same warning at many lines is shown at the first. */
function merged(notices: readonly Notice[]): Notice {
	const first = notices[0]!;
	const others = new Set(notices.flatMap(({at}) => (at ? formatPosition(at) : []))).size - 1;
	return others > 0
		? {...first, message: `${first.message} Likewise at ${count(others, 'more line')}.`}
		: first;
}

export function warnOf(warnings: readonly Notice[], context: Pick<CommandContext, 'warn'>): void {
	const alike = new Map<string, Notice[]>();
	for (const warning of warnings) {
		cached(alike, warning.message, (): Notice[] => []).push(warning);
	}

	for (const notices of [...alike.values()].slice(0, mostWarnings)) {
		context.warn(formatNotice(merged(notices), 'warning').join('\n'));
	}

	if (alike.size > mostWarnings) {
		context.warn(`warning: ${alike.size - mostWarnings} more warnings are not shown.`);
	}
}
