import type {PageName} from '../session/overlay.js';
import type {ViewName} from '../session/session.js';
import {clamp} from '../session/binding.js';
import {capacityPane} from './panes/capacity.js';
import {
	differencesPane, endCapacityPane, endGridPane, nothingToComparePane,
} from './panes/comparison.js';
import {helpPane} from './panes/help.js';
import {gridHeight, hostsPane} from './panes/hosts.js';
import {lanesPane} from './panes/lanes.js';
import {outputPane} from './panes/output.js';
import {hiddenHeight, hiddenPane, recapPane} from './panes/recap.js';
import {passageSheet, sourcePane, type Passage} from './panes/source.js';
import {findingsPane, fixPane} from './panes/sweep-findings.js';
import {sweepMapPane} from './panes/sweep-map.js';
import {tasksHeight, tasksPane} from './panes/tasks.js';
import {decidingPassage, storyPane, whyPane} from './panes/why.js';
import {
	inside, type Pane, type Scene, type Size,
} from './sheet.js';

/** A pane in its column. Those with no height share what the others leave. One slot of a view takes the scrolling keys. */
export type Slot = {readonly pane: Pane; readonly height?: number; readonly scrolls?: true};
export type Column = {readonly width?: number; readonly slots: readonly Slot[]};
export type View = (scene: Scene, size: Size) => readonly Column[];

const only = (pane: Pane): Column => ({slots: [{pane, scrolls: true}]});
const isTall = ({height}: Size) => height >= 22;
const sideWidth = ({width}: Size) => clamp(Math.round(width * 0.42), Math.min(41, Math.floor(width / 2)), 76);
const chartHeight = ({height}: Size) => clamp(Math.round(height * 0.26), 7, 13);

/** What the recap hides gets the lines that it needs, or all that a short recap leaves. */
function endSlots({moment}: Scene, width: number, height: number): Slot[] {
	const spare = height - 3 - moment.timeline.fleet.length - moment.timeline.others.length;
	return [{pane: recapPane, scrolls: true}, {pane: hiddenPane, height: Math.min(Math.max(hiddenHeight(moment.timeline, width - 4) + 2, spare), height - 5)}];
}

/** The chart gives way to a grid that needs its room, and takes what the grid leaves. */
function gridSlots(scene: Scene, size: Size): Slot[] {
	const taken = gridHeight(scene, inside({...size, height: size.height - 6}));
	const height = taken === undefined ? chartHeight(size) : Math.min(size.height - taken - 2, Math.round(size.height * 0.45));
	return [{pane: hostsPane}, {pane: capacityPane, height}];
}

function sideSlots(scene: Scene, size: Size): Slot[] {
	const {session, moment} = scene;
	const width = sideWidth(size);
	const showsRecap = moment.isEnd && session.showsRecap;
	const wanted = tasksHeight(scene, width - 4) + 2;
	if (isTall(size)) {
		const height = clamp(wanted, 6, Math.round(size.height * (showsRecap ? 0.35 : 0.62)));
		return showsRecap ? [{pane: tasksPane, height}, ...endSlots(scene, width, size.height - height)] : [{pane: tasksPane, height, scrolls: true}, {pane: sourcePane}];
	}

	// A lesson speaks of the tasks, and opens the recap's own view when it means the recap.
	if (session.guide ? session.guide.source : showsRecap) {
		return session.guide?.source ? [{pane: sourcePane, scrolls: true}] : endSlots(scene, width, size.height);
	}

	return wanted + 5 <= size.height ? [{pane: tasksPane, height: wanted, scrolls: true}, {pane: capacityPane}] : [{pane: tasksPane, scrolls: true}];
}

/** A wide screen keeps the grid in sight beside a pane of text. */
const besideGrid = (pane: Pane): View => (_, size) => size.width >= 120 ? [{width: Math.min(Math.round(size.width * 0.36), size.width - 88), slots: [{pane: hostsPane}]}, only(pane)] : [only(pane)];

export const views: Readonly<Record<ViewName, View>> = {
	hosts: (scene, size) => [
		{slots: isTall(size) ? gridSlots(scene, {...size, width: size.width - sideWidth(size)}) : [{pane: hostsPane}]},
		{width: sideWidth(size), slots: sideSlots(scene, size)},
	],
	source: besideGrid(sourcePane),
	sweep({session}, size) {
		const findings: Slot[] = [{pane: findingsPane}, ...isTall(size) ? [{pane: fixPane, height: 11}] : []];
		if (size.width < 76) {
			return [session.sweepCursor?.isOnFindings ? {slots: findings} : only(sweepMapPane)];
		}

		return [only(sweepMapPane), {width: size.width < 100 ? 24 : clamp(Math.round(size.width * 0.38), 38, 72), slots: findings}];
	},
	timeline: () => [only(lanesPane)],
	capacity: (_, size) => [{slots: [{pane: (scene, room) => capacityPane(scene, room, true)}, ...isTall(size) ? [{pane: hostsPane, height: Math.round(size.height * 0.45)}] : []]}],
	output: besideGrid(outputPane),
	compare({session: {previous, timeline}}, size) {
		if (!previous?.timeline.isFinished || !timeline.isFinished) {
			return [only(nothingToComparePane)];
		}

		const sides = ['Before', 'After'] as const;
		const width = Math.floor(size.width * 0.32);
		return size.width >= 110
			? [...sides.map(side => ({width, slots: [{pane: endGridPane(side)}, ...isTall(size) ? [{pane: endCapacityPane(side), height: chartHeight(size)}] : []]})), only(differencesPane)]
			: [{width: Math.floor(size.width * 0.42), slots: sides.map(side => ({pane: endGridPane(side)}))}, only(differencesPane)];
	},
	recap(scene, size) {
		const side = size.width >= 120 ? [{width: sideWidth(size), slots: [{pane: hostsPane}]}] : [];
		return [scene.moment.isEnd ? {slots: endSlots(scene, size.width - (side[0]?.width ?? 0), size.height)} : only(recapPane), ...side];
	},
};

/** An explanation above the playbook's lines that it rests on and, where there is room, beside the grid and the tasks. */
function explained(pane: Pane, scene: Scene, size: Size, passage: Passage | undefined): Column[] {
	const side = size.width >= 110 && isTall(size) ? [{width: sideWidth(size), slots: [{pane: hostsPane}, {pane: tasksPane, height: Math.round(size.height * 0.4)}]}] : [];
	const {head = [], length} = pane(scene, inside({...size, width: size.width - (side[0]?.width ?? 0)}));
	const height = Math.min(head.length + length + 2, size.height - (isTall(size) ? 9 : 5));
	const source: Pane = passage ? (_, room) => passageSheet(scene, room, passage, 'What decided it') : sourcePane;
	return [{slots: [{pane, height, scrolls: true}, {pane: source}]}, ...side];
}

/** A page takes the room of the sentences too. */
export const pages: Readonly<Record<PageName, View>> = {
	help: (_, size) => size.width >= 160 ? [{slots: [{pane: hostsPane}]}, {...only(helpPane), width: 96}] : [only(helpPane)],
	host: (scene, size) => explained(storyPane, scene, size, scene.session.selected && decidingPassage(scene.moment, scene.session.selected)),
	why: (scene, size) => explained(whyPane, scene, size, decidingPassage(scene.moment)),
};
