import type {Check} from '../../check/check.js';
import {compareRuns, type ComparisonRow} from '../../explain/comparison.js';
import {count, listHosts} from '../../explain/words.js';
import type {HostState} from '../../timeline/host-states.js';
import {findingKinds} from '../../check/findings/index.js';
import type {Timeline} from '../../timeline/timeline.js';
import {cached} from '../../base/cached.js';
import type {Host} from '../../project/project.js';
import {sweepsToCompare} from '../../session/background-work.js';
import {glyphOf} from '../grid/cells.js';
import {largest} from '../largest.js';
import {memoizeRecent} from '../memoize-recent.js';
import {rowsOf, type Pane, type Scene, type PaneContent, type Size} from '../pane.js';
import {bold, fit, muted, restyle, space, span, widthOf, type Line} from '../text/line.js';
import {centred, spaced, wrap} from '../text/wrap.js';
import {glyphs, stateGlyphs} from '../glyphs.js';
import {capacityPane} from './capacity.js';
import {hostsPane} from './hosts.js';

type Side = 'Before' | 'After';

const comparisonOf = memoizeRecent((before: Timeline, after: Timeline) => {
	const {rows, changed} = compareRuns(before, after);
	const moves = new Map<string, {before: HostState; after: HostState; hosts: Host[]}>();
	for (const {host, before, after} of changed) {
		cached(moves, `${before} ${after}`, () => ({before, after, hosts: []})).hosts.push(host);
	}

	const isEmptyState = ({label, before, differs}: (typeof rows)[number]) =>
		label in stateGlyphs && before === '0' && !differs;
	return {
		rows: rows.filter(row => !isEmptyState(row)),
		moves: [...moves.values()],
		names: new Set(changed.map(({host}) => host.name)),
	};
});

const comparisonIn = ({session}: Scene) =>
	comparisonOf(session.previous!.timeline, session.timeline);

/** The release of one of the two runs, if the other follows another. */
function releaseOfSide({session}: Scene, side: Side): string | undefined {
	const [before, after] = [session.previous!, session].map(
		({timeline}) => timeline.project.release.version,
	);
	if (before === after) {
		return undefined;
	}

	return side === 'Before' ? before : after;
}

function titleOfSide(scene: Scene, side: Side): string {
	const version = releaseOfSide(scene, side);
	return `${version ? `Ansible ${version}` : side}, at the end`;
}

/** The end of one of the two runs, with nothing selected. */
function endOf(scene: Scene, side: Side): Scene {
	const {session} = scene;
	const unmarked = {
		...session,
		selected: undefined,
		marked: new Set<Host>(),
		zoom: 0,
	};
	return {
		...scene,
		session: unmarked,
		moment: (side === 'Before' ? session.previous!.timeline : session.timeline).at(Infinity),
	};
}

export const endGridPane =
	(side: Side): Pane =>
	(scene, room) => ({
		...hostsPane(
			endOf(scene, side),
			room,
			side === 'After' ? comparisonIn(scene).names : new Set(),
		),
		title: titleOfSide(scene, side),
		neighbour: undefined,
		hostAt: undefined,
		mostZoom: undefined,
	});

export const endCapacityPane =
	(side: Side): Pane =>
	(scene, room) =>
		capacityPane(endOf(scene, side), room, true);

const gap = 2;

/** Two columns where both values fit, or else one after the other. */
function tableRow(
	{label, before, after, differs}: ComparisonRow,
	labelWidth: number,
	width: number,
): Line[] {
	const cellWidth = Math.min(16, Math.floor((width - labelWidth + gap) / 2));
	const name = differs
		? [bold(`${glyphs.differs} `, 'accent'), span(label)]
		: [muted(`  ${label}`)];
	const [old, now] = differs
		? [span(before), bold(after, 'accent')]
		: [muted(before), muted(after)];
	if (Math.max(widthOf([old]), widthOf([now])) + gap <= cellWidth) {
		return [[...fit(name, labelWidth), ...fit([old], cellWidth), now]];
	}

	const values = differs ? [old, muted(' → '), now] : [now];
	return widthOf(values) <= width - labelWidth
		? [[...fit(name, labelWidth), ...values]]
		: [name, ...wrap([space(4), ...values], width, 4)];
}

/** For each kind of harm, the most hosts that any one fault does it to. */
function risksOf(sweeps: readonly Check[]): ComparisonRow[] {
	return findingKinds.flatMap(kind => {
		const [before = '', after = ''] = sweeps.map(({findings}) => {
			const found = findings.filter(finding => finding.kind === kind);
			const most = largest(found, ({mostHosts}) => mostHosts);
			return found.length === 0 ? 'none' : most === 0 ? 'yes' : count(most, 'host');
		});
		return before === 'none' && after === 'none'
			? []
			: [
					{
						label: kind,
						before,
						after,
						differs: before !== after,
					},
				];
	});
}

function riskLines({session}: Scene, draw: (row: ComparisonRow) => Line[]): Line[] {
	const sweeps = sweepsToCompare(session);
	if (!sweeps) {
		return [];
	}

	const risks = sweeps.every(({isFinished}) => isFinished)
		? risksOf(sweeps).flatMap(row => draw(row))
		: [[muted('  Trying every fault…')]];
	const caveat = session.timeline.pairs.hasDrain
		? []
		: [[span('  No drain step is recognised.', 'caution')]];
	return [
		[bold('The worst that one fault does')],
		...(risks.length > 0 ? risks : [[muted('  No harm is found in either.')]]),
		...caveat,
	];
}

export function differencesPane(scene: Scene, {width, height}: Size): PaneContent {
	const {rows, moves} = comparisonIn(scene);
	const labelWidth = largest(rows, ({label}) => label.length) + 2 + gap;
	const draw = (row: ComparisonRow) => tableRow(row, labelWidth, width);
	const hosts = moves.flatMap(({before, after, hosts}) =>
		wrap(
			[
				glyphOf(before),
				muted(' → '),
				glyphOf(after),
				span(` ${listHosts(hosts)}: `),
				span(before, before),
				muted(', now '),
				span(after, after),
			],
			width,
			6,
		),
	);
	const risks = riskLines(scene, draw);
	const sameEnd = hosts.length > 0 ? '' : ' Every host ends as it did before.';
	const {guide, previous} = scene.session;
	// A lesson says itself what it has changed.
	const note = guide ? [] : wrap([muted(`${previous!.change}.${sameEnd}`)], width);
	const table = rows.flatMap(row => draw(row));
	const differing = rows.filter(({differs}) => differs).flatMap(row => draw(row));

	// Where room is short, what is the same in both runs goes.
	const briefest = spaced([
		differing.length > 0 ? differing : [[muted('  The two runs end alike.')]],
		hosts,
		risks,
	]);
	const lines =
		[spaced([table, hosts, risks, note]), spaced([table, hosts, risks])].find(
			({length}) => length < height,
		) ?? briefest;
	const head = draw({
		label: '',
		before: releaseOfSide(scene, 'Before') ?? 'before',
		after: releaseOfSide(scene, 'After') ?? 'after',
		differs: false,
	});
	return {
		title: 'Differences',
		head: head.map(line => restyle(line, {tone: undefined, isBold: true})),
		...rowsOf(lines),
	};
}

export function nothingToComparePane({session}: Scene, room: Size): PaneContent {
	const paragraphs: Line[] = session.previous
		? [[muted('Simulating both runs to their end…')]]
		: [
				[bold('Nothing has changed yet.')],
				[
					span('Press '),
					bold('w', 'accent'),
					span(' to try another setting or '),
					bold('f', 'accent'),
					span(' to fail a host, or save the playbook in your editor.'),
				],
				[muted('The runs before and after the change then show here, side by side.')],
			];
	return {title: 'Compare', ...rowsOf(centred(paragraphs, room))};
}
