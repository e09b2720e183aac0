import {formatNumber} from '../../analysis/sentences/words.js';
import {hostStates, type HostState} from '../../analysis/states.js';
import {budgetAt} from '../../analysis/tallies.js';
import {glyphOf} from '../grid/cells.js';
import {Lines} from '../lines.js';
import type {Scene} from '../sheet.js';
import {
	fit, muted, space, span, spread, widthOf, type Line,
} from '../text/line.js';
import {meter} from '../text/meter.js';

const states = hostStates.toReversed();

/** Room for the longest name and the largest count, so that nothing shifts as the counts change. */
const entryWidth = ({moment}: Scene, state: HostState) => state.length + String(moment.gauge.total).length + 5;

export const legendHeight = (scene: Scene, width: number): number => states.reduce((sum, state) => sum + entryWidth(scene, state), 0) <= width ? 1 : 2;

export function legendEntry({moment: {counts}}: Scene, state: HostState): Line {
	const isPresent = counts[state] > 0;
	return [glyphOf(state), {text: ` ${state} ${counts[state]}`, tone: isPresent && state !== 'pending' ? state : 'muted', isBold: isPresent}];
}

/** How much of max_fail_percentage the batch has used, the fullest wording first. */
export function budgetWordings({moment}: Scene): Line[] {
	const budget = budgetAt(moment);
	if (!budget) {
		return [];
	}

	const {failed, allowed, exceeded} = budget;
	const bar = meter([{value: failed, tone: exceeded ? 'failed' : 'drained'}], Math.max(1, allowed), 6);
	const figure = span(` ${formatNumber(failed)} of ${formatNumber(allowed)}`, exceeded ? 'failed' : undefined);
	return [[muted('failure budget '), ...bar, figure, muted(' used')], [muted('budget '), ...bar, figure], [muted('budget'), figure]];
}

export function Legend({scene, width}: {readonly scene: Scene; readonly width: number}) {
	const rows = legendHeight(scene, width) === 1 ? [states] : [states.slice(0, 3), states.slice(3)];
	const columnWidth = (column: number) => Math.max(...rows.map(row => entryWidth(scene, row[column]!)));
	const lines = rows.map((row): Line => [space(2), ...row.flatMap((state, column) => fit(legendEntry(scene, state), columnWidth(column) - (column === row.length - 1 ? 2 : 0)))]);
	const budget = budgetWordings(scene).find(wording => widthOf(lines[0]!) + widthOf(wording) + 3 <= width);
	return <Lines width={width} lines={lines.with(0, spread(lines[0]!, budget ?? [], width - (budget ? 1 : 0)))}/>;
}
