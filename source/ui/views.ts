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
import {gridHeight, hostsPane} from './panes/hosts.js';
import {lanesPane} from './panes/lanes.js';
import {outputPane} from './panes/output.js';
import {hiddenHeight, hiddenPane, recapPane} from './panes/recap.js';
import {passageContent, sourcePane, type SourceRange} from './panes/source.js';
import {causePane, findingsPane, fixHeight, fixPane} from './panes/sweep-findings.js';
import {mapHeight, sweepMapPane} from './panes/sweep-map.js';
import {tasksHeight, tasksPane} from './panes/tasks.js';
import {decidingPassage, storyPane, whyPane} from './panes/why.js';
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

const only = (pane: Pane): Column => ({slots: [{pane, scrolls: true}]});
const isTall = ({height}: Size) => height >= 22;
const sideWidth = ({width}: Size) =>
	clamp(Math.round(width * 0.42), Math.min(41, Math.floor(width / 2)), 76);
const chartHeight = ({height}: Size) => clamp(Math.round(height * 0.26), 7, 13);

const decidingPane =
	(passage: SourceRange): Pane =>
	(scene, room) =>
		passageContent(scene, room, passage, 'What decided it');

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

/** The chart gives way to a grid that needs its room, and takes what the grid leaves. */
function gridSlots(scene: Scene, size: Size): PaneSlot[] {
	const taken = gridHeight(scene, inside({...size, height: size.height - 6}));
	const height =
		taken === undefined
			? chartHeight(size)
			: Math.min(size.height - taken - 2, Math.round(size.height * 0.45));
	return [{pane: hostsPane}, {pane: capacityPane, height}];
}

function sideSlots(scene: Scene, size: Size): PaneSlot[] {
	const {session, moment} = scene;
	const width = sideWidth(size);
	const showsRecap = moment.isEnd && session.showsRecap;
	const wanted = tasksHeight(scene, width - 4) + 2;
	if (isTall(size)) {
		const height = clamp(wanted, 6, Math.round(size.height * (showsRecap ? 0.35 : 0.62)));
		return showsRecap
			? [{pane: tasksPane, height}, ...endSlots(scene, width, size.height - height)]
			: [{pane: tasksPane, height, scrolls: true}, {pane: sourcePane}];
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

/** A wide screen keeps the grid in sight beside a pane of text. */
const besideGrid =
	(pane: Pane): View =>
	(_, {width}) =>
		width >= 120
			? [
					{width: Math.min(Math.round(width * 0.4), width - 80), slots: [{pane: hostsPane}]},
					only(pane),
				]
			: [only(pane)];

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
		return [
			{width: Math.floor(size.width * 0.42), slots: sides.map(side => ({pane: endGridPane(side)}))},
			only(differencesPane),
		];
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
	hosts: (scene, size) => [
		{
			slots: isTall(size)
				? gridSlots(scene, {...size, width: size.width - sideWidth(size)})
				: [{pane: hostsPane}],
		},
		{width: sideWidth(size), slots: sideSlots(scene, size)},
	],
	source: besideGrid(sourcePane),
	sweep: sweepColumns,
	timeline: () => [only(lanesPane)],
	capacity(_, size) {
		const chart: PaneSlot = {pane: (scene, room) => capacityPane(scene, room, true)};
		return [
			{
				slots: isTall(size)
					? [chart, {pane: hostsPane, height: Math.round(size.height * 0.45)}]
					: [chart],
			},
		];
	},
	output: besideGrid(outputPane),
	compare: compareColumns,
	recap(scene, size) {
		const side = size.width >= 120 ? [{width: sideWidth(size), slots: [{pane: hostsPane}]}] : [];
		return [
			scene.moment.isEnd
				? {slots: endSlots(scene, size.width - (side[0]?.width ?? 0), size.height)}
				: only(recapPane),
			...side,
		];
	},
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
	host: (scene, size) =>
		explained(
			storyPane,
			scene,
			size,
			scene.session.selected && decidingPassage(scene.moment, scene.session.selected),
		),
	why: (scene, size) => explained(whyPane, scene, size, decidingPassage(scene.moment)),
};
