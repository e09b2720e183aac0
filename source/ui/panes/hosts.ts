import {faultStatuses} from '../../analysis/faults.js';
import {hostStates, type HostState} from '../../analysis/states.js';
import {formatNumber} from '../../analysis/sentences/words.js';
import {printable} from '../../base/printable.js';
import type {Fault} from '../../engine/inputs.js';
import {hostsNamed} from '../../engine/references.js';
import type {Host, Inventory} from '../../project/project.js';
import {
	cellRow, glyphCell, nameCell, tile, type Look,
} from '../grid/cells.js';
import {arrangementOf, indexOfHost, type Arrangement} from '../grid/groups.js';
import {layOutGrid, type GridLayout, type Run} from '../grid/layout.js';
import {neighbourIn, rowOf} from '../grid/navigation.js';
import {othersRow} from '../grid/others.js';
import {remember} from '../remember.js';
import type {Scene, Sheet, Size} from '../sheet.js';
import {
	bold, fit, muted, space, widthOf, type Line,
} from '../text/line.js';

const longestName = 28;
const longestLabel = 14;
const ranks = Object.fromEntries(hostStates.map((state, rank) => [state, rank])) as Record<HostState, number>;

/** Whole names where they cost nothing; otherwise without the domain, and then without the start, that all of them share. */
const gridFor = remember((arrangement: Arrangement, width: number, height: number, zoom: number) => {
	const {groups, prefix, suffix} = arrangement;
	const labelWidth = (key: 'label' | 'shortLabel') => Math.min(longestLabel, groups.reduce((most, group) => Math.max(most, widthOf([{text: group[key]}])), 0)) + 2;
	const fleet = {sizes: groups.map(({hosts}) => hosts.length), labelWidths: [labelWidth('label'), labelWidth('shortLabel')] as const};
	const grids = [['', ''], ['', suffix], [prefix.length > 2 ? prefix : '', suffix]].map(([start = '', end = '']) => {
		const nameWidth = Math.min(longestName, arrangement.nameWidth - start.length - end.length);
		return {
			start, end, nameWidth, layout: layOutGrid({...fleet, nameWidth}, {width, height}, zoom),
		};
	});
	const named = grids.filter(({layout}) => layout.cell.kind !== 'glyph');
	const whole = named.filter(({nameWidth}) => nameWidth < longestName);
	return whole.find(({layout}) => !layout.flows) ?? whole[0] ?? named.at(-1) ?? grids[0]!;
}, 6);

const hostsOfFaults = remember((inventory: Inventory, ...faults: Fault[]) => new Set(faults.flatMap(fault => hostsNamed(fault.host, inventory))));

function armedHosts({moment}: Scene): ReadonlySet<Host> {
	const armed = faultStatuses(moment).filter(({status}) => status === 'armed').map(({fault}) => fault);
	return armed.length === 0 ? new Set() : hostsOfFaults(moment.timeline.simulation.inventory, ...armed);
}

/** Tells how the hosts from one place in the order to another look as one cell. */
function looker(scene: Scene, arrangement: Arrangement, {isMarked, nameOf, flows}: {isMarked: (host: Host) => boolean; nameOf: (host: Host) => string; flows: boolean}) {
	const {session, moment} = scene;
	const armed = armedHosts(scene);
	const selected = indexOfHost(arrangement, session.selected);
	const running = flows && !moment.isEnd && session.grouping === 'batch' && moment.batch?.play === moment.rollout ? moment.batch?.hosts ?? [] : [];
	const firstRunning = indexOfHost(arrangement, running[0]);
	return (start: number, end: number): Look => {
		let state: HostState = 'pending';
		let hasMark = false;
		let isArmed = false;
		for (let index = start; index < end; index++) {
			const host = arrangement.order[index]!;
			const own = moment.stateOf(host);
			state = ranks[own] < ranks[state] ? own : state;
			hasMark ||= isMarked(host);
			isArmed ||= armed.size > 0 && armed.has(host);
		}

		const first = arrangement.order[start]!;
		return {
			state, isArmed, isMarked: hasMark, name: nameOf(first), isDown: moment.isDown(first), isSelected: selected >= start && selected < end, isCurrent: start < firstRunning + running.length && end > firstRunning,
		};
	};
}

function labelOf({session, moment}: Scene, {groups}: Arrangement, {labelWidth}: GridLayout, run: Run): Line {
	const group = groups[run.group]!;
	const text = widthOf([{text: groups.findLast(({label}) => label !== 'rest')?.label ?? ''}]) + 2 <= labelWidth ? group.label : group.shortLabel;
	const isRunning = session.grouping === 'batch' && moment.batch?.play === moment.rollout && moment.batch?.number === run.group && !(moment.isEnd && !moment.timeline.ending?.stop);
	return fit(isRunning ? [bold(`► ${text}`, 'accent')] : [muted(`  ${text}`)], labelWidth);
}

/** The lines that the grid takes of those offered. Tiles stretch to fill them all. */
export function gridHeight({session, moment}: Scene, {width, height}: Size): number | undefined {
	const foot = Math.sign(moment.timeline.others.length);
	const {layout} = gridFor(arrangementOf(moment, session.grouping), width, height - foot, session.zoom);
	return layout.cell.kind === 'tile' ? undefined : Math.min(height, layout.height + (foot * 3));
}

/** The grid. `pointedAt` stands in for the user's marks. */
export function hostsPane(scene: Scene, room: Size, pointedAt?: ReadonlySet<string>): Sheet {
	const {session, moment, theme} = scene;
	const {others} = moment.timeline;
	const arrangement = arrangementOf(moment, session.grouping);
	const armed = armedHosts(scene);
	const foot = others.length > 0 && !pointedAt ? [othersRow(scene, room.width, host => armed.has(host))] : [];
	const height = room.height - foot.length;
	const {layout, start, end, nameWidth} = gridFor(arrangement, room.width, height, session.zoom);
	const {cell, rows} = layout;
	const names = pointedAt ?? session.guide?.hosts;
	const lookOf = looker(scene, arrangement, {
		isMarked: host => (session.marked.size > 0 && !pointedAt && session.marked.has(host)) || (names?.has(host.name) ?? false),
		nameOf: ({name}) => cell.kind === 'glyph' ? '' : printable(name.slice(start.length, name.length - end.length)),
		flows: layout.flows,
	});

	const drawRun = (run: Run): Line[] => {
		const looks = Array.from({length: Math.ceil((run.end - run.start) / cell.hosts)}, (_, column) => lookOf(run.start + (column * cell.hosts), Math.min(run.end, run.start + ((column + 1) * cell.hosts))));
		const tiles = cell.kind === 'tile' ? looks.map(look => tile(look, cell, theme)) : [];
		const drawLine = (line: number) => cell.kind === 'tile'
			? tiles.flatMap(lines => lines[line]!)
			: (cell.kind === 'name' ? cellRow(looks, cell, look => nameCell(look, nameWidth + 2), nameWidth + 2) : cellRow(looks, cell, glyphCell, 1));
		const label = run.isLabelled ? labelOf(scene, arrangement, layout, run) : [];
		return Array.from({length: cell.height}, (_, line) => [...fit(line === Math.floor((cell.height - (cell.height > 3 ? 2 : 1)) / 2) ? label : [], layout.labelWidth), ...drawLine(line)]);
	};

	const margin = Math.max(0, Math.floor((height - layout.height) / 2));
	const focus = rows[rowOf(layout, indexOfHost(arrangement, session.selected))]?.y;
	const isCut = cell.kind !== 'glyph' && start + end !== '';
	return {
		title: session.grouping === 'batch' ? 'Hosts' : 'Hosts by group',
		note: [muted(cell.hosts > 1 ? `worst of ${formatNumber(cell.hosts)} in each cell` : (isCut ? `${start}*${end}` : ''))],
		foot,
		focus,
		length: layout.height + margin,
		mostZoom: layout.mostZoom,
		neighbour: (host, direction) => neighbourIn({arrangement, layout, others}, host, direction),
		rows(top, count) {
			const lines: Line[] = Array.from({length: count}, () => []);
			for (const {y, runs} of rows.filter(({y}) => y + margin + cell.height > top && y + margin < top + count)) {
				for (const run of runs) {
					for (const [line, drawn] of drawRun(run).entries()) {
						const at = y + margin + line - top;
						lines[at] &&= [...lines[at], space(run.x - layout.labelWidth - widthOf(lines[at])), ...drawn];
					}
				}
			}

			return lines;
		},
	};
}
