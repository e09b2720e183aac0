import {formatNotice} from '../analysis/sentences/notice.js';
import {count} from '../analysis/sentences/words.js';
import {cached} from '../base/cached.js';
import type {Notice} from '../base/input-error.js';
import {formatPosition} from '../base/position.js';
import type {Context} from './context.js';

const mostWarnings = 20;

/** The same warning at many lines is shown at the first. */
function merged(notices: readonly Notice[]): Notice {
	const first = notices[0]!;
	const others = new Set(notices.flatMap(({at}) => at ? formatPosition(at) : [])).size - 1;
	return others > 0 ? {...first, message: `${first.message} Likewise at ${count(others, 'more line')}.`} : first;
}

export function warnOf(warnings: readonly Notice[], context: Context, redact = (text: string) => text): void {
	const alike = new Map<string, Notice[]>();
	for (const warning of warnings) {
		cached(alike, warning.message, (): Notice[] => []).push(warning);
	}

	const texts = [...alike.values()].map(notices => redact(formatNotice(merged(notices), 'warning').join('\n')));
	for (const text of texts.slice(0, mostWarnings)) {
		context.warn(text);
	}

	if (texts.length > mostWarnings) {
		context.warn(`warning: ${texts.length - mostWarnings} more warnings are not shown.`);
	}
}
