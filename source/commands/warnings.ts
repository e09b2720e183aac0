import {formatNotice} from '../analysis/sentences/notice.js';
import type {Notice} from '../base/input-error.js';
import type {Context} from './context.js';

const mostWarnings = 20;

export function warnOf(warnings: readonly Notice[], context: Context, redact = (text: string) => text): void {
	const texts = [...new Set(warnings.map(warning => redact(formatNotice(warning, 'warning').join('\n'))))];
	for (const text of texts.slice(0, mostWarnings)) {
		context.warn(text);
	}

	if (texts.length > mostWarnings) {
		context.warn(`warning: ${texts.length - mostWarnings} more warnings are not shown.`);
	}
}
