import {printable} from '../../base/printable.js';
import {count} from '../../explain/words.js';
import type {CatalogueEntry} from '../../scenario/course/catalogue.js';
import {entryOf, type Picker} from '../../session/lesson/picker.js';
import {momentOf, type Session} from '../../session/session.js';
import {proseLine} from '../lesson/narration.js';
import {rowsOf, visibleLines, type PaneContent, type Size} from '../pane.js';
import {hostsPane} from '../panes/hosts.js';
import {bold, join, muted, span, type Line} from '../text/line.js';
import {spaced, wrap} from '../text/wrap.js';
import type {Theme} from '../theme.js';
import {maskedLines} from '../../secrets/source-lines.js';

const gridRows = {least: 5, most: 14};
const leastPlaybookRows = 6;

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
		...(done ? [[span(`✓ ${finished}`, 'accent')]] : []),
		...(answered > 0 ? [[span(`${right} of ${answered} right`)]] : []),
	]);
}

function playbookLines({timeline: {project}}: Session, rows: number): Line[] {
	const file = project.plays[0]?.at.file;
	return (file ? maskedLines(project, file) : [])
		.slice(0, rows)
		.map(line => [muted(printable(line))]);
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
			? wrapped([span(printable(picker.complaint), 'caution')])
			: wrapped(entry.summary ? proseLine(entry.summary) : []),
	]);
	// The grid reaches into its panel's padding, which this panel does not give it.
	const gridRoom = {
		width: room.width - 2,
		height: Math.min(gridRows.most, room.height - words.length - 1),
	};
	const session = gridRoom.height >= gridRows.least ? picker.previewOf?.(entry) : undefined;
	const grid = session && hostsPane({session, moment: momentOf(session), theme}, gridRoom);
	const picture = grid ? visibleLines(grid, gridRoom).lines : [];
	const spare = room.height - words.length - picture.length - 2;
	const playbook = session && spare >= leastPlaybookRows ? playbookLines(session, spare) : [];
	return {title: printable(entry.chapter), ...rowsOf(spaced([words, picture, playbook]))};
}
