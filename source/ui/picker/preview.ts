import {printable} from '../../base/printable.js';
import {count} from '../../explain/words.js';
import type {CatalogueEntry} from '../../scenario/course/catalogue.js';
import {entryOf, type Picker} from '../../session/lesson/picker.js';
import {momentOf} from '../../session/session.js';
import {proseLine} from '../lesson/narration.js';
import {rowsOf, visibleLines, type PaneContent, type Size} from '../pane.js';
import {hostsPane} from '../panes/hosts.js';
import {bold, join, muted, span, type Line} from '../text/line.js';
import {spaced, wrap} from '../text/wrap.js';
import type {Theme} from '../theme.js';

const gridRows = {least: 5, most: 14};

function factsLine({minutes, questions, kind}: CatalogueEntry): Line {
	const facts = [
		kind === 'challenge' && 'A challenge',
		minutes && count(minutes, 'minute'),
		questions > 0 && count(questions, 'question'),
	];
	return join(facts.flatMap(fact => (fact ? [[muted(fact)]] : [])));
}

function resultLine({results}: Picker, entry: CatalogueEntry): Line {
	const {done = false, right = 0, answered = 0} = results.get(entry) ?? {};
	const finished = entry.kind === 'challenge' ? 'Solved' : 'Done';
	return join([
		...(done ? [[span(finished, 'in-service')]] : []),
		...(answered > 0 ? [[span(`${right} of ${answered} right`)]] : []),
	]);
}

/** What the entry under the cursor is about, with its fleet as it stands before the first task. */
export function previewContent(picker: Picker, theme: Theme, room: Size): PaneContent {
	const entry = entryOf(picker);
	if (!entry) {
		return {title: 'Preview', ...rowsOf([])};
	}

	const wrapped = (...lines: Line[]) =>
		lines.filter(({length}) => length > 0).flatMap(line => wrap(line, room.width));
	const words = spaced([
		wrapped([bold(printable(entry.title))], factsLine(entry), resultLine(picker, entry)),
		picker.complaint
			? wrapped([span(printable(picker.complaint), 'failed')])
			: wrapped(entry.summary ? proseLine(entry.summary) : []),
	]);
	const gridRoom = {
		width: room.width,
		height: Math.min(gridRows.most, room.height - words.length - 1),
	};
	const session = gridRoom.height >= gridRows.least ? picker.previewOf?.(entry) : undefined;
	const grid = session && hostsPane({session, moment: momentOf(session), theme}, gridRoom);
	const picture = grid ? visibleLines(grid, gridRoom).lines : [];
	return {title: printable(entry.chapter), ...rowsOf(spaced([words, picture]))};
}
