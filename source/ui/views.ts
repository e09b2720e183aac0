import type {PageName} from '../session/overlay.js';
import type {ViewName} from '../session/session.js';
import {clamp} from '../session/binding.js';
import {capacityPane} from './panes/capacity.js';
import {
	differencesPane,
	endCapacityPane,
	endGridPane,
	nothingToComparePane,
} from './panes/comparison.js';
import {helpPane} from './panes/help.js';
import {gridIn, hostsPane} from './panes/hosts.js';
import {lanesPane} from './panes/lanes.js';
import {outputPane} from './panes/output.js';
import {hiddenHeight, hiddenPane, recapPane} from './panes/recap.js';
import {passageContent, sourcePane, type SourceRange} from './panes/source.js';
import {causePane, findingsPane, fixHeight, fixPane} from './panes/sweep-findings.js';
import {mapHeight, sweepMapPane} from './panes/sweep-map.js';
import {tasksHeight, tasksPane} from './panes/tasks/tasks.js';
import {decidingPassage, storyPane, whyPane} from './panes/why.js';
import {mendPage} from './mend-page.js';
import {inside, type Pane, type Scene, type Size} from './pane.js';

/**
A pane's place in a column. Slots with no height share the rows that the others leave. The slot
that `scrolls` takes the scrolling keys.
*/
export type PaneSlot = {readonly pane: Pane; readonly height?: number; readonly scrolls?: true};
export type Column = {readonly width?: number; readonly slots: readonly PaneSlot[]};
export type View = (scene: Scene, size: Size) => readonly Column[];

/** Under this width, a table takes the whole screen. */
const narrow = 76;
const shortestChart = 6;
const ringRows = 2;

const only = (pane: Pane): Column => ({slots: [{pane, scrolls: true}]});
const isTall = ({height}: Size) => height >= 22;
/** The grid has at least half of the width. */
const sideWidth = ({width}: Size) =>
	clamp(Math.round(width * 0.38), Math.min(32, Math.floor(width * 0.45)), 76);
const chartHeight = ({height}: Size) => clamp(Math.round(height * 0.26), 7, 13);

const decidingPane =
	(passage: SourceRange): Pane =>
	(scene, room) =>
		passageContent(scene, room, passage, {title: 'What decided it'});

/**
The panes for the end of a run. What the recap hides gets the rows that it needs. If the recap is
short, the spare rows show the playbook line that decided the run.
*/
function endSlots({moment}: Scene, width: number, height: number): PaneSlot[] {
	const recap: PaneSlot = {pane: recapPane, scrolls: true};
	const spare = height - 3 - moment.recap().size;
	const wanted = hiddenHeight(moment.timeline, width - 4) + 2;
	const passage = decidingPassage(moment);
	return passage && spare - wanted >= 7
		? [
				recap,
				{pane: hiddenPane, height: wanted},
				{pane: decidingPane(passage), height: spare - wanted},
			]
		: [recap, {pane: hiddenPane, height: Math.min(Math.max(wanted, spare), height - 5)}];
}

export const recapSlots = (scene: Scene, {width, height}: Size): PaneSlot[] =>
	scene.moment.isEnd ? endSlots(scene, width, height) : [{pane: recapPane, scrolls: true}];

/** The chart gives way to a grid that needs its room, and takes what the grid leaves. */
function gridSlots(scene: Scene, size: Size): PaneSlot[] {
	const grid: PaneSlot = {pane: hostsPane};
	const layoutAbove = (rows: number) =>
		gridIn(scene, inside({...size, height: size.height - rows})).layout;
	if (!isTall(size)) {
		return [grid];
	}

	const {kind} = layoutAbove(0).cell;
	if (kind === 'tile') {
		// The chart gives up a row or two where that makes every tile a row higher.
		// A lesson's grids differ in height, and all must get the same room.
		const isInLesson = scene.session.lesson !== undefined;
		const [best] = [0, 1, 2]
			.map(less => chartHeight(size) - less)
			.filter(height => height >= shortestChart)
			.map(height => ({height, layout: layoutAbove(height)}))
			.filter(({layout: {cell}}) => cell.kind === 'tile' && cell.height >= 3)
			.filter(
				({height, layout}) =>
					isInLesson || layout.height + ringRows <= inside(size).height - height,
			)
			.sort((a, b) => b.layout.cell.height - a.layout.cell.height);
		return best ? [grid, {pane: capacityPane, height: best.height}] : [grid];
	}

	const squeezed = layoutAbove(shortestChart);
	const height = clamp(
		size.height - squeezed.height - 4,
		shortestChart,
		Math.round(size.height * 0.45),
	);
	return squeezed.cell.kind === kind ? [grid, {pane: capacityPane, height}] : [grid];
}

const gridColumn = (scene: Scene, size: Size, side = sideWidth(size)): Column => ({
	slots: gridSlots(scene, {...size, width: size.width - side}),
});

/** Outside a lesson, the recap at the end gets up to half of a small screen. */
function hostsView(scene: Scene, size: Size): Column[] {
	const {
		session: {showsRecap, lesson},
		moment,
	} = scene;
	const forRecap =
		moment.isEnd && showsRecap && !lesson?.stops.length
			? Math.min(40, Math.floor(size.width / 2))
			: 0;
	const width = Math.max(sideWidth(size), forRecap);
	const grid = gridColumn(scene, size, width);
	return [grid, {width, slots: sideSlots(scene, {...size, width}, grid.slots.length > 1)}];
}

/** The tasks, over the recap, the source or, if the grid had no room for it, the chart. */
function sideSlots(scene: Scene, size: Size, hasChart: boolean): PaneSlot[] {
	const {session, moment} = scene;
	const {width} = size;
	const showsRecap = moment.isEnd && session.showsRecap;
	const wanted = tasksHeight(scene, width - 4, Math.ceil(size.height * 0.7)) + 2;
	if (isTall(size) && !(showsRecap && session.guide?.source)) {
		const height = clamp(wanted, 6, Math.round(size.height * (showsRecap ? 0.35 : 0.62)));
		return showsRecap
			? [{pane: tasksPane, height}, ...endSlots(scene, width, size.height - height)]
			: [
					{pane: tasksPane, height, scrolls: true},
					{pane: hasChart || session.guide?.source ? sourcePane : capacityPane},
				];
	}

	// A lesson speaks of the tasks, and opens the recap's own view when it means the recap.
	if (session.guide ? session.guide.source : showsRecap) {
		return session.guide?.source
			? [{pane: sourcePane, scrolls: true}]
			: endSlots(scene, width, size.height);
	}

	return wanted + 5 <= size.height
		? [{pane: tasksPane, height: wanted, scrolls: true}, {pane: capacityPane}]
		: [{pane: tasksPane, scrolls: true}];
}

/**
A wide screen keeps the grid in sight beside some panes of text. In a lesson it does so only where
the grid can keep its size.
*/
function besideGrid(scene: Scene, size: Size, slotsIn: (width: number) => PaneSlot[]): Column[] {
	const side = sideWidth(size);
	if (scene.session.guide) {
		return side >= 58
			? [gridColumn(scene, size), {width: side, slots: slotsIn(side)}]
			: [{slots: slotsIn(size.width)}];
	}

	const width = Math.min(Math.round(size.width * 0.4), size.width - 80);
	return width >= 40
		? [{width, slots: [{pane: hostsPane}]}, {slots: slotsIn(size.width - width)}]
		: [{slots: slotsIn(size.width)}];
}

const textView =
	(pane: Pane): View =>
	(scene, size) =>
		besideGrid(scene, size, () => [{pane, scrolls: true}]);

function sweepColumns(scene: Scene, size: Size): Column[] {
	const side = size.width < 100 ? 24 : clamp(Math.round(size.width * 0.34), 38, 64);
	const width = size.width < narrow ? size.width : side;
	const fix = {
		pane: fixPane,
		height: Math.min(fixHeight(scene, width - 4) + 2, Math.round(size.height / 2)),
	};
	const findings: PaneSlot[] = [{pane: findingsPane}, ...(isTall(size) ? [fix] : [])];
	if (size.width < narrow) {
		return [scene.session.sweepCursor?.isOnFindings ? {slots: findings} : only(sweepMapPane)];
	}

	const height = mapHeight(scene, inside(size).height) + 2;
	const map: Column =
		height + 7 <= size.height
			? {slots: [{pane: sweepMapPane, height, scrolls: true}, {pane: causePane}]}
			: only(sweepMapPane);
	return [map, {width, slots: findings}];
}

function compareColumns({session: {previous, timeline}}: Scene, size: Size): Column[] {
	if (!previous?.timeline.isFinished || !timeline.isFinished) {
		return [only(nothingToComparePane)];
	}

	if (size.width < narrow) {
		return [only(differencesPane)];
	}

	const sides = ['Before', 'After'] as const;
	if (size.width < 110) {
		// Both halves get the same height, so that their tiles are alike.
		const height = Math.floor(size.height / 2);
		const slots = sides.map(side => ({pane: endGridPane(side), height}));
		return [{width: Math.floor(size.width * 0.46), slots}, only(differencesPane)];
	}

	const width = Math.floor((size.width - clamp(Math.round(size.width * 0.3), 46, 60)) / 2);
	const chartOf = (side: (typeof sides)[number]) =>
		isTall(size) ? [{pane: endCapacityPane(side), height: Math.round(size.height * 0.38)}] : [];
	return [
		...sides.map(side => ({width, slots: [{pane: endGridPane(side)}, ...chartOf(side)]})),
		only(differencesPane),
	];
}

export const views: Readonly<Record<ViewName, View>> = {
	hosts: hostsView,
	source: textView(sourcePane),
	sweep: sweepColumns,
	timeline: () => [only(lanesPane)],
	capacity({session}, size) {
		const chart: PaneSlot = {pane: (scene, room) => capacityPane(scene, room, true), scrolls: true};
		return [
			{
				slots:
					isTall(size) && !session.guide
						? [chart, {pane: hostsPane, height: Math.round(size.height * 0.45)}]
						: [chart],
			},
		];
	},
	output: textView(outputPane),
	compare: compareColumns,
	recap: (scene, size) => besideGrid(scene, size, width => recapSlots(scene, {...size, width})),
};

/**
Lays out an explanation above the playbook lines that it rests on. A large screen keeps the grid
and the tasks beside it.
*/
function explained(
	pane: Pane,
	scene: Scene,
	size: Size,
	passage: SourceRange | undefined,
): Column[] {
	const context: Column = {
		width: sideWidth(size),
		slots: [{pane: hostsPane}, {pane: tasksPane, height: Math.round(size.height * 0.4)}],
	};
	const side = size.width >= 110 && isTall(size) ? [context] : [];
	const {head = [], length} = pane(
		scene,
		inside({...size, width: size.width - (side[0]?.width ?? 0)}),
	);
	const height = Math.min(head.length + length + 2, size.height - (isTall(size) ? 9 : 5));
	return [
		{slots: [{pane, height, scrolls: true}, {pane: passage ? decidingPane(passage) : sourcePane}]},
		...side,
	];
}

/** A page takes the room of the sentences too. */
export const pages: Readonly<Record<PageName, View>> = {
	help(scene, size) {
		const height = helpPane(scene, inside(size)).length + 2;
		return [
			height + 9 <= size.height
				? {slots: [{pane: helpPane, height, scrolls: true}, {pane: hostsPane}]}
				: only(helpPane),
		];
	},
	mend: mendPage,
	host: (scene, size) =>
		explained(
			storyPane,
			scene,
			size,
			scene.session.selected && decidingPassage(scene.moment, scene.session.selected),
		),
	why: (scene, size) => explained(whyPane, scene, size, decidingPassage(scene.moment)),
};
