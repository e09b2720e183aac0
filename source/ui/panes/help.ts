import {hostStates, type HostState} from '../../analysis/states.js';
import type {Binding} from '../../session/binding.js';
import {keyTable, type Section} from '../../session/keys.js';
import {glyphOf} from '../grid/cells.js';
import {
	rowsOf, type Scene, type Sheet, type Size,
} from '../sheet.js';
import {
	bold, fit, muted, space, span, type Line,
} from '../text/line.js';
import {wrap} from '../text/wrap.js';

const labelWidth = 8;
const columnWidth = 38;

const meanings: Readonly<Record<HostState, string>> = {
	pending: 'not reached yet',
	'in-service': 'reached, and serving',
	drained: 'out, and due back',
	stranded: 'out, and not due back',
	failed: 'a task failed on it',
	unreachable: 'no connection to it',
};

function bindingRows({label, help}: Binding, width: number): Line[] {
	const keys = [bold(label, 'accent')];
	const lines = wrap([span(help)], width - labelWidth - 1);
	return label.length < labelWidth ? lines.map((line, row) => [...fit(row === 0 ? keys : [], labelWidth), ...line]) : [keys, ...lines.map(line => [space(labelWidth), ...line])];
}

const stateRow = (state: HostState): Line => [glyphOf(state), span(` ${state.padEnd(13)}`, state), span(meanings[state])];

/** The key table in as many columns as fit, with each section kept whole. */
export function helpPane({session: {guide}}: Scene, {width}: Size): Sheet {
	const sections: readonly Section[] = guide ? [{title: 'In this lesson', bindings: guide.bindings}, ...keyTable] : keyTable;
	const count = Math.max(1, Math.min(3, Math.floor(width / (columnWidth + (width > 100 ? 6 : 0)))));
	const blocks: Line[][] = [
		...sections.map(({title, bindings}) => [[bold(title)], ...bindings.flatMap(binding => bindingRows(binding, Math.floor(width / count))), []]),
		[[bold('Host states')], ...hostStates.toReversed().map(state => stateRow(state)), []],
	];
	const share = blocks.flat().length / count;
	const columns = Array.from({length: count}, (): Line[] => []);
	let placed = 0;
	for (const block of blocks) {
		columns[Math.floor((placed + (block.length / 2)) / share)]!.push(...block);
		placed += block.length;
	}

	const lines = Array.from({length: Math.max(...columns.map(column => column.length)) - 1}, (_, row) => columns.flatMap(column => fit(column[row] ?? [], Math.floor(width / count))));
	return {title: 'Keys', note: [muted('PageDown and PageUp work as n and p, hjkl as the arrows')], ...rowsOf(lines)};
}
