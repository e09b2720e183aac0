import {formatNumber} from '../../explain/words.js';
import {hostStates, type HostState} from '../../timeline/host-states.js';
import {glyphOf} from '../grid/cells.js';
import type {Scene} from '../pane.js';
import {fit, join, space, spread, widthOf, type Line} from '../text/line.js';
import {budgetLine} from './budget.js';
import {gaugeLine} from './gauge.js';

const states = hostStates.toReversed();

/** The two states that serve share a row with the gauge, and the others with the budget. */
const servingStates = states.slice(0, 2);
const otherStates = states.slice(2);

const margin = 2;

/** Room for the largest count, so that nothing shifts as the counts change. */
const entryWidth = ({moment}: Scene, state: HostState) =>
	state.length + formatNumber(moment.gauge.total).length + 3;

function legendEntry({moment: {counts}}: Scene, state: HostState): Line {
	const isPresent = counts[state] > 0;
	const text = ` ${state} ${formatNumber(counts[state])}`;
	return [glyphOf(state), {text, tone: isPresent ? state : 'muted', isBold: isPresent}];
}

const legendRow = (scene: Scene, row: readonly HostState[]): Line => [
	space(margin),
	...join(
		row.map(state => fit(legendEntry(scene, state), entryWidth(scene, state))),
		space(2),
	),
];

/** The legend of host states, the serving gauge and the failure budget: two rows, or three. */
export function statusLines(scene: Scene, width: number): Line[] {
	const [first, second] = [
		[...legendRow(scene, servingStates), space(2)],
		legendRow(scene, otherStates),
	];
	const shortestBudget = `budget ${formatNumber(scene.moment.gauge.total)} left`.length;
	const roomBeside = (line: Line) => width - widthOf(line) - 1;
	const withMeter = (line: Line, meter: Line) => [
		...line,
		...fit(meter, roomBeside(line), 'right'),
	];
	if (roomBeside(second) >= shortestBudget) {
		return [
			[...first, ...gaugeLine(scene, roomBeside(first))],
			withMeter(second, budgetLine(scene, Math.max(shortestBudget, roomBeside(second) - 2))),
		];
	}

	const budget = budgetLine(scene, Math.floor(width * 0.4));
	const gauge = gaugeLine(scene, width - margin - widthOf(budget) - 3);
	return [
		legendRow(scene, states.slice(0, 3)),
		legendRow(scene, states.slice(3)),
		spread([space(margin), ...gauge], budget, width - 1),
	];
}
