import type {Binding} from '../../session/binding.js';
import {keyTable, type Section} from '../../session/keys.js';
import {
	rowsOf, type Scene, type Sheet, type Size,
} from '../sheet.js';
import {
	bold, fit, span, type Line,
} from '../text/line.js';

const labelWidth = 13;
const columnWidth = 57;

const rowOf = ({label, help}: Binding): Line => [...fit([bold(label, 'accent')], labelWidth), span(help)];

/** The key table in as many columns as fit, with each section kept whole. */
export function helpPane({session: {guide}}: Scene, {width}: Size): Sheet {
	const sections: readonly Section[] = guide ? [{title: 'In this lesson', bindings: guide.bindings}, ...keyTable] : keyTable;
	const blocks = sections.map(({title, bindings}): Line[] => [[bold(title)], ...bindings.map(binding => rowOf(binding)), []]);
	const count = Math.max(1, Math.min(3, Math.floor(width / columnWidth)));
	const share = blocks.flat().length / count;
	const columns = Array.from({length: count}, (): Line[] => []);
	let placed = 0;
	for (const block of blocks) {
		columns[Math.floor((placed + (block.length / 2)) / share)]!.push(...block);
		placed += block.length;
	}

	const lines = Array.from({length: Math.max(...columns.map(column => column.length)) - 1}, (_, row) => columns.flatMap(column => fit(column[row] ?? [], Math.floor(width / count))));
	return {title: 'Keys', ...rowsOf(lines)};
}
