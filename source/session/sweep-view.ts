import {Check} from '../check/check.js';
import {harmsOfCell, mapOf, type MapCell, type MapRow} from '../check/sweep-map.js';
import {describeTrial} from '../check/example-faults.js';
import type {Incident} from '../check/finding-rule.js';
import type {Finding} from '../check/finding.js';
import {countsAlike} from '../setup/setup.js';
import type {RolloutModel} from '../timeline/state-log.js';
import type {Sweep} from '../check/sweep/sweep.js';
import {faultOf} from '../check/sweep/trials.js';
import {cached} from '../base/cached.js';
import type {Host} from '../project/project.js';
import {clamp, type Binding} from './binding.js';
import {changeSetup} from './change-setup.js';
import {select} from './selection.js';
import {openView, withError, type Session, type Update} from './session.js';
import {toggleFolding} from './view-keys.js';
import {goTo} from './stepping.js';

/** Where the user is on the map, and in the list of findings. */
export type SweepCursor = Pick<MapCell, 'side' | 'column'> & {
	readonly row: number;
	readonly finding: number;
	readonly isOnFindings: boolean;
};

const start: SweepCursor = {
	side: 'fail',
	column: 0,
	row: 0,
	finding: 0,
	isOnFindings: false,
};

const checks = new WeakMap<RolloutModel, Check[]>();
const maps = new WeakMap<Sweep, readonly MapRow[]>();

const isFaultless = ({setup, source}: Session['timeline']) =>
	setup.faults.length === 0 && !source.log;

/**
The sweep of the run without its faults. It is kept when the faults change, so that coming back
to the map costs nothing.
*/
export function checkOf({timeline}: Pick<Session, 'timeline'>): Check {
	const {model, setup} = timeline;
	const known = cached(checks, model, (): Check[] => []);
	const check =
		known.find(({healthy}) => countsAlike(healthy.setup, setup)) ??
		new Check(isFaultless(timeline) ? timeline : timeline.withFaults([]));
	if (!known.includes(check)) {
		known.push(check);
	}

	return check;
}

export type SweepView = {
	readonly check: Check;
	/** The findings that are listed. Notes are left out until the user unfolds them. */
	readonly findings: readonly Finding[];
	readonly rows: readonly MapRow[];
	readonly cursor: SweepCursor;
	readonly cell?: MapCell;
	/** Set while the cursor is in the list of findings. */
	readonly finding?: Finding;
};

/** The place on the map of the fault that shows a finding. */
function placeOfFinding(
	rows: readonly MapRow[],
	finding: Finding | undefined,
): SweepCursor | undefined {
	const trials = finding?.example?.trials;
	const holdsIt = (cell: MapCell) => trials !== undefined && cell.trials.includes(trials);
	const row = rows.findIndex(({cells}) => cells.some(cell => holdsIt(cell)));
	const cell = rows[row]?.cells.find(cell => holdsIt(cell));
	return (
		cell && {
			...start,
			row,
			side: cell.side,
			column: cell.column,
		}
	);
}

/**
What the sweep view shows. The cursor starts on the worst finding. It is clamped, because a
change of settings can make the map smaller.
*/
export function sweepViewOf(session: Session): SweepView {
	const check = checkOf(session);
	const {sweep} = check;
	const findings = check.findings.filter(({note}) => !session.isFolded || note === undefined);
	const rows = sweep ? cached(maps, sweep, () => mapOf(sweep)) : [];
	const wanted = session.sweepCursor ?? placeOfFinding(rows, findings[0]) ?? start;
	const cursor = {
		...wanted,
		row: clamp(wanted.row, 0, rows.length - 1),
		finding: clamp(wanted.finding, 0, findings.length - 1),
		isOnFindings: wanted.isOnFindings && findings.length > 0,
	};
	const distance = ({side, column}: MapCell) =>
		side === cursor.side ? Math.abs(column - cursor.column) : Number.MAX_SAFE_INTEGER;
	const cell = rows[cursor.row]?.cells.toSorted((a, b) => distance(a) - distance(b))[0];
	return {
		check,
		findings,
		rows,
		cursor,
		cell,
		finding: cursor.isOnFindings ? findings[cursor.finding] : undefined,
	};
}

/** The chosen finding, or else the worst one of the chosen cell. */
export function findingIn({check, cell, finding}: SweepView): Finding | undefined {
	const worst = cell && harmsOfCell(cell)?.harms[0];
	return finding ?? check.findings.find(({cause}) => cause === worst?.cause);
}

const moved =
	(move: (view: SweepView) => Partial<SweepCursor>): Update =>
	session => {
		const view = sweepViewOf(session);
		return {...session, scroll: undefined, sweepCursor: {...view.cursor, ...move(view)}};
	};

const down = (by: number) =>
	moved(({cursor}) =>
		cursor.isOnFindings ? {finding: cursor.finding + by} : {row: cursor.row + by},
	);

/** The findings lie to the right of the last cell. */
const across = (by: 1 | -1) =>
	moved(({rows, cursor, cell}) => {
		const cells = rows[cursor.row]?.cells ?? [];
		const next = cursor.isOnFindings ? undefined : cells[cells.indexOf(cell!) + by];
		return next ? {side: next.side, column: next.column} : {isOnFindings: by === 1};
	});

function openRun(
	session: Session,
	{example, turn}: Pick<Incident, 'example' | 'turn'>,
	host?: Host,
): Session {
	const faults = example ? [faultOf(example.trials, example.host.name)] : [];
	const {answers} = session.timeline.setup;
	const premises = [turn?.premise, example && describeTrial(example)].filter(Boolean);
	const changed = changeSetup(
		session,
		{faults, answers: turn ? [...answers, ...turn.answers] : answers},
		`From the sweep: ${premises.join(', and ') || 'the run with no fault'}`,
	);
	const position = example ? example.trials.step.index + 1 : Infinity;
	return select(goTo(openView(changed, 'hosts'), position), host);
}

function openChosen(session: Session): Session {
	const {cell, finding} = sweepViewOf(session);
	if (finding) {
		return openRun(session, finding, finding.hosts[0] ?? finding.example?.host);
	}

	const worst = cell && harmsOfCell(cell)?.worst;
	return worst
		? openRun(session, {example: worst}, worst.host)
		: withError(session, 'The sweep has no verdict here yet.');
}

export const toggleSweep: Update = session => ({
	...openView(session, session.view === 'sweep' ? 'hosts' : 'sweep'),
	isPlaying: false,
});

/** A click chooses a cell or a finding, and a second one opens its run. */
export function clickOnSweep(session: Session, cursor: Partial<SweepCursor>): Session {
	const clicked = moved(() => cursor)(session);
	const [before, after] = [sweepViewOf(session), sweepViewOf(clicked)];
	const isSecond = before.cell === after.cell && before.finding === after.finding;
	return isSecond ? openChosen(clicked) : clicked;
}

export const isOnSweep = ({view, overlay}: Session): boolean =>
	view === 'sweep' && overlay === undefined;
const page = 10;

export const sweepBindings: readonly Binding[] = [
	{
		label: 'arrows',
		help: 'choose a cell or a finding',
		hint: {keys: '←↑↓→', text: 'move', rank: 0},
		when: isOnSweep,
		actions: {
			Up: down(-1),
			Down: down(1),
			Left: across(-1),
			Right: across(1),
			k: down(-1),
			j: down(1),
			h: across(-1),
			l: across(1),
			K: down(-page),
			J: down(page),
			PageUp: down(-page),
			PageDown: down(page),
		},
	},
	{
		label: 'Tab',
		help: 'the findings, the map',
		hint: ({sweepCursor}) => ({
			keys: 'Tab',
			text: sweepCursor?.isOnFindings ? 'map' : 'findings',
			rank: 0,
		}),
		when: isOnSweep,
		actions: {Tab: moved(({cursor}) => ({isOnFindings: !cursor.isOnFindings}))},
	},
	{
		label: 'o',
		help: 'show the notes, fold them',
		hint: session =>
			checkOf(session).findings.some(({note}) => note !== undefined)
				? {keys: 'o', text: session.isFolded ? 'show notes' : 'fold notes', rank: 1}
				: undefined,
		when: isOnSweep,
		actions: {o: toggleFolding},
	},
	{
		label: 'Enter',
		help: 'open that run at its fault',
		hint: {keys: 'Enter', text: 'open', rank: 0},
		when: isOnSweep,
		actions: {Enter: openChosen},
	},
];
