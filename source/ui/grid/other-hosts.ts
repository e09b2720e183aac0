import stringWidth from 'string-width';
import {printable} from '../../base/printable.js';
import type {Host} from '../../project/project.js';
import type {Scene} from '../pane.js';
import {formatNumber} from '../../explain/words.js';
import type {Timeline} from '../../timeline/timeline.js';
import {memoizeRecent} from '../memoize-recent.js';
import {
	bold,
	clickable,
	firstThatFits,
	muted,
	space,
	span,
	widthOf,
	type Line,
} from '../text/line.js';
import {glyphs} from '../glyphs.js';
import {glyphOf} from './cells.js';
import {armedHosts, shownSelection} from './host-looks.js';

const offGrid = memoizeRecent(({services, fleet}: Timeline) => {
	const drawn = new Set(fleet);
	return [...new Set(services.flatMap(({hosts}) => hosts.filter(host => !drawn.has(host))))];
});

/** Ways to name the hosts that a limit keeps off the grid, and that their service is missing. */
function leftOutOfService({moment}: Scene): Line[] {
	const hosts = offGrid(moment.timeline).filter(host => !moment.isServing(host));
	const wordings = [
		printable(
			hosts
				.slice(0, 3)
				.map(({name}) => name)
				.join(' '),
		),
		`${formatNumber(hosts.length)} more`,
	];
	return hosts.length === 0
		? []
		: wordings
				.slice(hosts.length > 3 ? 1 : 0)
				.map(text => [glyphOf('drained'), span(` ${text} out`, 'drained')]);
}

/** The row of delegates and other hosts outside the rollout. It scrolls to the selected one. */
export function othersRow(scene: Scene, width: number): Line {
	const {session, moment} = scene;
	const armed = armedHosts(scene);
	const {others} = moment.timeline;
	const label = muted('others');
	const widthOfHost = ({name}: Host) => stringWidth(printable(name)) + 4;
	const fitting = (from: number) => {
		let room = width - label.text.length;
		const end = others.findIndex((host, index) => {
			room -= index < from ? 0 : widthOfHost(host);
			return index > from && room < (index === others.length - 1 && from === 0 ? 0 : 5);
		});
		return others.slice(from, end === -1 ? undefined : end);
	};

	const selected = session.selected ? others.indexOf(session.selected) : -1;
	const first = fitting(0);
	const shown = selected < first.length ? first : fitting(selected);
	const cells = shown.flatMap((host): Line => {
		const state = moment.isDown(host) ? 'unreachable' : moment.stateOf(host);
		const isWell = state === 'pending' || state === 'in-service';
		const [open = ' ', close = ' '] = host === shownSelection(session) ? '[]' : '';
		const name = {
			text: ` ${printable(host.name)}`,
			tone: isWell ? undefined : state,
			isUnderlined: armed.has(host),
		};
		const isMarked = session.marked.has(host) || session.guide?.hosts?.has(host.name);
		const cell: Line = [
			bold(open),
			isWell ? muted(glyphs.outsideRollout) : glyphOf(state),
			isMarked ? {text: name.text, fill: 'accent'} : name,
			bold(close),
		];
		return clickable(cell, {kind: 'host', name: host.name});
	});
	const more = shown.length < others.length ? muted(`+${others.length - shown.length}`) : space(0);
	const row = others.length === 0 ? [] : [label, ...cells, more];
	const left = leftOutOfService(scene);
	return left.length > 0 ? [...row, ...firstThatFits(left, width - widthOf(row))] : row;
}
