import {printable} from '../../../base/printable.js';
import {isRunning} from '../../../timeline/step-source.js';
import type {Moment} from '../../../timeline/moment.js';
import {count, formatClock, formatNumber} from '../../../explain/words.js';
import {statuses} from '../../../timeline/step-counts.js';
import {ownName} from '../../../project/tasks/as-written.js';
import {refersTo} from '../../../project/tasks/references.js';
import {verbOf, type Effect, type Status} from '../../../engine/index.js';
import {isInjected} from '../../../session/fault-placement.js';
import {armedFaults} from '../../../session/inject.js';
import {lazyRows, rowsOf, type Scene, type PaneContent, type Size} from '../../pane.js';
import {
	bold,
	cursor,
	fit,
	join,
	joinWhatFits,
	muted,
	restyle,
	space,
	span,
	spread,
	widthOf,
	type Line,
	type Span,
} from '../../text/line.js';
import {wrap} from '../../text/wrap.js';
import {glyphs, pipGlyphs} from '../../glyphs.js';
import {isHarmful} from '../../grid/host-looks.js';
import {statusTones} from '../../theme.js';
import {taskListOf, type TaskListEntry} from './task-list.js';
import {didNotRun, taskRows, type TaskRow} from './task-rows.js';
import {addCounts, type Counts, type TaskRun} from './task-runs.js';

/** A list longer than this is folded. */
const mostUnfolded = 60;

/** Under this width, results are given in pips and not in words. */
const narrow = 38;

/** What the pips mean, here and on the tiles. */
const pipKey = (['changed', 'ok', 'ahead', 'skipped'] as const).map((pip): Line => [
	span(pipGlyphs[pip], pip === 'ahead' ? 'muted' : statusTones[pip]),
	muted(` ${pip === 'ahead' ? 'not run' : pip}`),
]);

/** A name, and wordings of what stands at its right, the fullest first. */
type Parts = {readonly left: Line; readonly rights: readonly Line[]};

/** The results of a task in words, and then in pips. Neither leaves one out. */
export function tallies(counts: Counts): Line[] {
	const present = statuses.filter(status => counts[status] > 0);
	const wording = (text: (status: Status, size: string) => string, between: Span) =>
		join(
			present.map(status => [
				span(text(status, formatNumber(counts[status])), statusTones[status]),
			]),
			between,
		);
	return [
		wording((status, size) => `${size} ${status}`, muted(', ')),
		wording((status, size) => pipGlyphs[status] + size, space(1)),
	];
}

function kindOfPair({affects, direction}: Pick<Effect, 'affects' | 'direction'>): string {
	const kinds =
		affects === 'serving' ? {out: 'drain', back: 'return'} : {out: 'guard off', back: 'guard on'};
	return direction === 'restart' ? direction : kinds[direction];
}

/** What kind of step a task is, where it is not an ordinary one. */
function tagOf({timeline}: Moment, {task, section}: TaskListEntry): Line {
	const pair = timeline.pairs.of(task);
	const kind = pair ? kindOfPair(pair) : task.isHandler ? 'handler' : section;
	return kind ? [span(`(${kind})`, 'faint')] : [];
}

/** What is to be said of a task that has not run, in words and as a glyph. */
function prospectsOf(moment: Moment, {task, section}: TaskListEntry, isPassed: boolean): Line[] {
	const isAwaitingLog = moment.next === undefined && isRunning(moment.timeline);
	const isBatchOver = !isAwaitingLog && moment.next?.batch.index !== moment.batch?.index;
	if (section !== 'rescue' && (isPassed || isBatchOver)) {
		const tone = moment.timeline.pairs.of(task)?.direction === 'back' ? 'caution' : 'muted';
		return ['not run', pipGlyphs.ahead].map(text => [span(text, tone)]);
	}

	const armed = armedFaults(moment).filter(
		fault => fault.task !== undefined && refersTo(fault.task, task),
	);
	if (armed.some(fault => isHarmful(fault))) {
		return [`${glyphs.armed} armed`, glyphs.armed].map(text => [bold(text, 'caution')]);
	}

	const times = new Set(armed.flatMap(fault => (fault.kind === 'slow' ? [fault.seconds] : [])));
	const verb = times.size > 1 ? 'up to' : 'takes';
	return [times.size > 0 ? [muted(`${verb} ${formatClock(Math.max(...times))}`)] : []];
}

function resultsOf({timeline}: Moment, {last, counts}: TaskRun, width: number): Line[] {
	const isUnderWay =
		isRunning(timeline) && last === timeline.steps.at(-1) && last.outcomes.length === 0;
	return isUnderWay
		? [[span('running…', 'accent')]]
		: tallies(counts).slice(width < narrow ? 1 : 0);
}

function taskParts(moment: Moment, entry: TaskListEntry, index: number, width: number): Parts {
	const {current} = taskListOf(moment);
	const {task, run} = entry;
	const step = run?.first;
	const verb =
		step?.kind === 'meta'
			? step.decisions.find(decision => decision.rule === 'meta')?.verb
			: undefined;
	const named = (name: string): Line => [
		cursor(index === current),
		space(task.role ? 1 : 0),
		{
			text: printable(name),
			tone: didNotRun(entry) ? 'muted' : undefined,
			isBold: index === current,
		},
	];
	if (step && isInjected(step)) {
		return {left: named(`meta: ${verb ?? 'noop'}`), rights: [[span('injected', 'caution')]]};
	}

	const unnamedVerb = task.name === undefined ? verbOf(task) : undefined;
	const results = verb
		? [[span(unnamedVerb ? 'acted' : verb, 'accent')]]
		: run
			? resultsOf(moment, run, width)
			: prospectsOf(moment, entry, index < current);
	return {
		left: named(
			unnamedVerb
				? `meta: ${unnamedVerb}`
				: (step?.name.replace(`${task.role?.label} : `, '') ?? ownName(task)),
		),
		rights: [
			...results.slice(0, run ? undefined : 1).map(result =>
				join(
					[tagOf(moment, entry), result].filter(part => widthOf(part) > 0),
					space(1),
				),
			),
			...results,
		],
	};
}

function partsOf(moment: Moment, row: TaskRow, width: number): Parts {
	switch (row.kind) {
		case 'task': {
			return taskParts(moment, row.entry, row.index, width);
		}

		case 'role': {
			const runs = row.entries.flatMap(({run}) => run ?? []);
			const counts = addCounts(runs.map(run => run.counts));
			const trouble =
				counts.failed + counts.unreachable > 0
					? [...tallies({...counts, ok: 0, changed: 0, skipped: 0})[0]!, muted(', ')]
					: [];
			const left = [
				muted(row.isOpen ? '▾ ' : '▸ '),
				span(printable(row.label), row.isOpen || runs.length > 0 ? 'accent' : 'muted'),
			];
			return {
				left,
				rights: [row.isOpen ? [] : [...trouble, muted(count(row.entries.length, 'task'))]],
			};
		}

		case 'idle': {
			return {left: [span(`   … ${formatNumber(row.size)} skipped`, 'faint')], rights: [[]]};
		}

		case 'play': {
			const rights = row.status
				? [[span(row.status, 'caution')]]
				: [[span('later play', 'faint')], []];
			return {left: [span('→ ', 'faint'), muted(printable(row.name))], rights};
		}
	}
}

const isCurrent = (moment: Moment, row: TaskRow) =>
	row.kind === 'task' && row.index === taskListOf(moment).current;

/** A row on one line, or on as many as its name needs if it may wrap. */
function drawRow(moment: Moment, row: TaskRow, width: number, mayWrap: boolean): Line[] {
	const {left, rights} = partsOf(moment, row, width);
	const right =
		rights.find(wording => widthOf(left) + widthOf(wording) + 2 <= width) ?? rights.at(-1)!;
	const names = mayWrap ? wrap(left, width, 4) : [left];
	const hasRoom =
		!mayWrap || widthOf(right) === 0 || widthOf(names.at(-1)!) + widthOf(right) + 2 <= width;
	const lines = hasRoom
		? names.with(-1, spread(names.at(-1)!, right, width))
		: [...names, spread([], right, width)];
	return isCurrent(moment, row)
		? lines.map(line => restyle(fit(line, width), {fill: 'surface'}))
		: lines;
}

const isLong = (moment: Moment) => taskListOf(moment).entries.length > mostUnfolded;

function rowsIn({session, moment}: Scene): TaskRow[] {
	const {timeline, batch, isEnd} = moment;
	const status = isEnd ? (timeline.ending?.stop ? 'never starts' : 'no hosts') : undefined;
	const later = timeline.plays
		.slice((batch?.play.index ?? -1) + 1)
		.map(({name}): TaskRow => ({kind: 'play', name, status}));
	return [...taskRows(taskListOf(moment), isLong(moment) && session.isFolded), ...later];
}

/**
The rows that the list needs, with room for results to come so that the layout holds still. A
list of `most` rows or more is not measured.
*/
export function tasksHeight(scene: Scene, width: number, most: number): number {
	const {moment} = scene;
	const resultWidth = Math.max(
		'not run'.length,
		formatNumber(moment.batch?.hosts.length ?? 0).length + 1,
	);
	const heightOf = (row: TaskRow) =>
		widthOf(partsOf(moment, row, width).left) + resultWidth + 2 > width ? 2 : 1;
	const rows = isLong(moment) ? undefined : rowsIn(scene);
	return !rows || rows.length >= most ? most : rows.reduce((sum, row) => sum + heightOf(row), 0);
}

export function tasksPane(scene: Scene, {width, height}: Size): PaneContent {
	const {session, moment} = scene;
	const rows = rowsIn(scene);
	const frame = {
		title: 'Tasks',
		note: isLong(moment) ? [muted(session.isFolded ? 'folded: o opens' : 'o folds')] : [],
		// The author of a lesson knows whether its playbook drains.
		footnote:
			moment.timeline.pairs.hasDrain || session.guide
				? joinWhatFits(pipKey, width - 2, space(2))
				: [span('no drain step recognised', 'caution')],
	};
	const whole =
		rows.length <= height ? rows.flatMap(row => drawRow(moment, row, width, true)) : undefined;
	if (whole && whole.length <= height) {
		return {...frame, ...rowsOf(whole)};
	}

	// In a list that scrolls, only the current task has its name in full.
	const focus = rows.findIndex(row => isCurrent(moment, row));
	const current = focus === -1 ? [] : drawRow(moment, rows[focus]!, width, true);
	const added = Math.max(0, current.length - 1);
	const lineAt = (index: number) =>
		current[index - focus] ??
		drawRow(moment, rows[index > focus ? index - added : index]!, width, false)[0]!;
	// The role's own heading may have scrolled out of sight.
	const role = isLong(moment) ? moment.step?.task.role?.label : undefined;
	const title = role === undefined ? frame.title : `Tasks of ${printable(role)}`;
	return {
		...frame,
		title,
		focus,
		...lazyRows(rows.length + added, lineAt),
	};
}
