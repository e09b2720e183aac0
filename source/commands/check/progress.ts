import type {Check} from '../../analysis/check/check.js';
import {formatNumber} from '../../analysis/sentences/words.js';
import type {Context} from '../context.js';

/** In milliseconds: a quick check shows no bar, and a log gets a line only now and then. */
const patience = 500;
const betweenFrames = 100;
const betweenLogLines = 30_000;

const barWidth = 24;

function progressText({progress: {unit, done, total}}: Check): string {
	const filled = total > 0 ? Math.floor(done / total * barWidth) : 0;
	return `[${'#'.repeat(filled)}${'.'.repeat(barWidth - filled)}] ${formatNumber(done)} of ${formatNumber(total)} ${unit}`;
}

export function workWithProgress(check: Check, context: Context): void {
	const {status} = context;
	if (!status) {
		while (check.work(betweenLogLines)) {
			context.warn(progressText(check));
		}
	} else if (check.work(patience)) {
		do {
			status(progressText(check));
		} while (check.work(betweenFrames));

		status('');
	}
}
