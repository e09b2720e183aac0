import {formatNumber} from '../../explain/words.js';
import {hostStates, type HostState} from '../../timeline/host-states.js';
import {glyphOf} from '../grid/cells.js';
import {Lines} from '../lines.js';
import type {Scene} from '../pane.js';
import {fit, space, spread, widthOf, type Line} from '../text/line.js';
import {budgetLine} from './meters.js';

const states = hostStates.toReversed();

/** Room for the longest name and the largest count, so that nothing shifts as the counts change. */
const entryWidth = ({moment}: Scene, state: HostState) =>
	state.length + formatNumber(moment.gauge.total).length + 5;

export const legendHeight = (scene: Scene, width: number): number =>
	states.reduce((sum, state) => sum + entryWidth(scene, state), 0) <= width ? 1 : 2;

function legendEntry({moment: {counts}}: Scene, state: HostState): Line {
	const isPresent = counts[state] > 0;
	return [
		glyphOf(state),
		{
			text: ` ${state} ${formatNumber(counts[state])}`,
			tone: isPresent && state !== 'pending' ? state : 'muted',
			isBold: isPresent,
		},
	];
}

export function Legend({scene, width}: {readonly scene: Scene; readonly width: number}) {
	const rows = legendHeight(scene, width) === 1 ? [states] : [states.slice(0, 3), states.slice(3)];
	const columnWidth = (column: number) =>
		Math.max(...rows.map(row => entryWidth(scene, row[column]!)));
	const padded = (state: HostState, column: number) =>
		fit(legendEntry(scene, state), columnWidth(column));
	const lines = rows.map((row): Line => [
		space(2),
		...row.slice(0, -1).flatMap((state, column) => padded(state, column)),
		...legendEntry(scene, row.at(-1)!),
	]);
	const budget = rows.length === 1 ? [] : budgetLine(scene, width - widthOf(lines[0]!) - 3);
	return (
		<Lines
			width={width}
			lines={budget.length > 0 ? lines.with(0, spread(lines[0]!, budget, width - 1)) : lines}
		/>
	);
}
