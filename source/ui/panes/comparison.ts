import {compare} from '../../analysis/compare.js';
import {listHosts} from '../../analysis/sentences/words.js';
import type {HostState} from '../../analysis/states.js';
import type {Timeline} from '../../analysis/timeline.js';
import {cached} from '../../base/cached.js';
import type {Host} from '../../project/project.js';
import {glyphOf} from '../grid/cells.js';
import {remember} from '../remember.js';
import {
	rowsOf, type Pane, type Scene, type Sheet, type Size,
} from '../sheet.js';
import {
	bold, fit, muted, space, span, widthOf, type Line, type Span,
} from '../text/line.js';
import {wrap} from '../text/wrap.js';
import {stateGlyphs} from '../theme.js';
import {capacityPane} from './capacity.js';
import {hostsPane} from './hosts.js';

type Side = 'Before' | 'After';

const comparisonOf = remember((before: Timeline, after: Timeline) => {
	const {rows, changed} = compare(before, after);
	const moves = new Map<string, {before: HostState; after: HostState; hosts: Host[]}>();
	for (const {host, before, after} of changed) {
		cached(moves, `${before} ${after}`, () => ({before, after, hosts: []})).hosts.push(host);
	}

	const isEmptyState = ({label, before, differs}: typeof rows[number]) => label in stateGlyphs && before === '0' && !differs;
	return {rows: rows.filter(row => !isEmptyState(row)), moves: [...moves.values()], names: new Set(changed.map(({host}) => host.name))};
});

const comparisonIn = ({session}: Scene) => comparisonOf(session.previous!.timeline, session.timeline);

/** The end of one of the two runs, with nothing selected. */
function endOf(scene: Scene, side: Side): Scene {
	const {session} = scene;
	const unmarked = {
		...session, selected: undefined, marked: new Set<Host>(), zoom: 0,
	};
	return {...scene, session: unmarked, moment: (side === 'Before' ? session.previous!.timeline : session.timeline).at(Infinity)};
}

export const endGridPane = (side: Side): Pane => (scene, room) => ({
	...hostsPane(endOf(scene, side), room, side === 'After' ? comparisonIn(scene).names : new Set()), title: `${side}, at the end`, neighbour: undefined, mostZoom: undefined,
});

export const endCapacityPane = (side: Side): Pane => (scene, room) => capacityPane(endOf(scene, side), room, true);

export function differencesPane(scene: Scene, {width, height}: Size): Sheet {
	const {rows, moves} = comparisonIn(scene);
	const labelWidth = Math.max(...rows.map(({label}) => label.length)) + 4;
	const cellWidth = Math.floor((width - labelWidth) / 2);
	const tableRow = (label: Line, before: Span, after: Span): Line[] => {
		if (Math.max(before.text.length + 1, after.text.length) <= cellWidth) {
			return [[...fit(label, labelWidth), ...fit([before], cellWidth), after]];
		}

		const values = before.text === after.text ? [after] : [before, muted(' → '), after];
		return widthOf(values) <= width - labelWidth ? [[...fit(label, labelWidth), ...values]] : [label, ...wrap([space(4), ...values], width, 4)];
	};

	// Where the table has to scroll, what differs comes first.
	const table = rows.toSorted((a, b) => rows.length < height ? 0 : Number(b.differs) - Number(a.differs)).flatMap(({label, before, after, differs}) => differs
		? tableRow([bold('◆ ', 'accent'), span(label)], span(before), bold(after, 'accent'))
		: tableRow([muted(`  ${label}`)], muted(before), muted(after)));
	const hosts = moves.flatMap(({before, after, hosts}) =>
		wrap([glyphOf(before), muted(' → '), glyphOf(after), span(` ${listHosts(hosts)}: `), span(before, before), muted(', now '), span(after, after)], width, 6));
	return {
		title: 'Differences',
		head: tableRow([], bold('before'), bold('after')),
		...rowsOf([...table, [], ...hosts.length > 0 ? hosts : wrap([muted('Every host ends as it did before.')], width), [], ...wrap([muted(`${scene.session.previous!.change}.`)], width)]),
	};
}

export function nothingToComparePane({session}: Scene, {width}: Size): Sheet {
	const text = session.previous
		? 'Simulating both runs to their end…'
		: 'Nothing has changed yet. Try another setting with w, inject a fault, or save the playbook in your editor. The runs before and after the change then show here, side by side.';
	return {title: 'Compare', ...rowsOf([[], ...wrap([span(text)], Math.min(width, 80))])};
}
