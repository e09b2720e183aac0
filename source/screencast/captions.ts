import {usageError} from '../analysis/fault-flags.js';
import type {Session} from '../session/session.js';
import {narrationLine} from '../ui/lesson/narration.js';
import type {Display} from '../ui/layout.js';
import {wrap} from '../ui/text/wrap.js';

/** What each layout needs besides the caption: its chrome, and a few rows of hosts. */
const otherRows = {full: 13, compact: 10};

/** A lesson is written for 80 columns. On fewer its captions take more rows, since a viewer cannot scroll to the rest. */
export function withRoomForCaptions(display: Display, beats: readonly Session[], reservedRows: number): Display {
	const {columns, rows, layout = 'full'} = display;
	const captionRows = Math.max(0, ...beats.map(({guide}) => guide!.paragraphs.flatMap(text => wrap(narrationLine(text), columns - 4)).length));
	const needed = captionRows + otherRows[layout] + reservedRows;
	if (needed > rows) {
		throw usageError(`At ${columns} columns the longest caption takes ${captionRows} rows, and ${columns}x${rows} has no room for it.`, `Use --size ${columns}x${needed}, or more columns.`);
	}

	return {...display, captionRows};
}
