import {usageError} from '../setup/fault-flags.js';
import type {Session} from '../session/session.js';
import type {Display} from '../ui/display.js';
import {narrationRows} from '../ui/layout.js';
import {keyRows, titleRows} from './storyboard.js';

/** What each layout needs besides the caption: its chrome, and a few rows of hosts. */
const otherRows = {full: 12, present: 14, compact: 10};

/** A key may be answered with a message above the caption. */
const messageRows = 2;

/**
 * Every caption gets the rows of the longest, so that the picture holds still and none is cut: a
 * viewer cannot scroll.
 */
export function withRoomForCaptions(
	display: Display,
	beats: readonly Session[],
	{showsKeys, hasTitle}: {showsKeys: boolean; hasTitle: boolean},
): Display {
	if (beats.length === 0) {
		return display;
	}

	const {columns, rows, layout = 'full'} = display;
	const longest = Math.max(1, ...beats.map(({guide}) => narrationRows(guide!.paragraphs, columns)));
	const captionRows = longest + (showsKeys ? messageRows : 0);
	const needed =
		captionRows + otherRows[layout] + (showsKeys ? keyRows : 0) + (hasTitle ? titleRows : 0);
	if (needed > rows) {
		throw usageError(
			`At ${columns} columns the longest caption takes ${longest} rows, ` +
				`and ${columns}x${rows} has no room for it.`,
			`Use --size ${columns}x${needed}, or more columns.`,
		);
	}

	return {...display, captionRows};
}
