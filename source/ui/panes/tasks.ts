import {faultStatuses} from '../../analysis/faults.js';
import {count, formatNumber} from '../../analysis/sentences/words.js';
import {countStatuses, statuses} from '../../analysis/tallies.js';
import type {Status, Step} from '../../engine/steps.js';
import {ownName, refersTo} from '../../engine/task-reference.js';
import {shown} from '../../session/task-label.js';
import type {Scene, Sheet, Size} from '../sheet.js';
import {
	bold, firstThatFits, join, muted, restyle, space, span, spread, widthOf, type Line,
} from '../text/line.js';
import {statusTones} from '../theme.js';
import {taskListOf, type Entry} from './task-list.js';

type Row =
	| {readonly kind: 'task'; readonly entry: Entry; readonly index: number}
	| {readonly kind: 'role'; readonly label: string; readonly entries: readonly Entry[]; readonly isOpen: boolean}
	| {readonly kind: 'idle'; readonly size: number}
	| {readonly kind: 'play'; readonly name: string; readonly status: string};

/** A list this long is folded. */
const mostUnfolded = 60;

const countsByStep = new WeakMap<Step, Record<Status, number>>();

function countsOf(step: Step): Record<Status, number> {
	countsByStep.set(step, countsByStep.get(step) ?? countStatuses(step));
	return countsByStep.get(step)!;
}

const total = (steps: readonly Step[], status: Status) => steps.reduce((sum, step) => sum + countsOf(step)[status], 0);
const wasSkipped = ({steps}: Entry) => steps.every(step => countsOf(step).skipped === step.hosts.length);

/** Wordings of how the hosts fared, the fullest first. */
function tallies(steps: readonly Step[]): Line[] {
	const parts = statuses.map(status => ({status, size: total(steps, status)})).filter(({size}) => size > 0);
	const wording = (kept: typeof parts) => join(kept.map(({status, size}) => [span(`${formatNumber(size)} ${status}`, statusTones[status])]), muted(', '));
	const worst = parts.filter(({status}) => status !== 'skipped' || parts.length === 1).slice(-1);
	return [wording(parts), wording(worst)];
}

/** Tasks under the heading of their role. Folded, only the current role is open, and a run of skipped tasks is one row. */
function rowsOf(entries: readonly Entry[], current: number, isFolded: boolean): Row[] {
	const roleOf = (index: number) => entries[index]!.task.role?.label;
	const rows: Row[] = [];
	for (let start = 0, end = 1; start < entries.length; start = end++) {
		while (end < entries.length && roleOf(end) === roleOf(start)) {
			end++;
		}

		const label = roleOf(start);
		const isOpen = !isFolded || label === undefined || (Math.max(0, current) < end && current + 1 >= start);
		rows.push(...label === undefined ? [] : [{
			kind: 'role', label, isOpen, entries: entries.slice(start, end),
		} as const]);
		for (let index = start; isOpen && index < end; index++) {
			const last = rows.at(-1);
			if (isFolded && index < current && wasSkipped(entries[index]!)) {
				rows.splice(last?.kind === 'idle' ? -1 : rows.length, 1, {kind: 'idle', size: last?.kind === 'idle' ? last.size + 1 : 1});
			} else {
				rows.push({kind: 'task', entry: entries[index]!, index});
			}
		}
	}

	return rows;
}

function laterPlays({moment: {timeline, batch, isEnd}}: Scene): Row[] {
	const status = isEnd ? (timeline.ending?.stop ? 'never starts' : 'no hosts') : '';
	return timeline.plays.slice((batch?.play.index ?? -1) + 1).map(({name}) => ({kind: 'play', name, status}));
}

function drawTask({moment}: Scene, {entry: {task, section, steps}, index}: Row & {kind: 'task'}, current: number, width: number): Line {
	const {timeline} = moment;
	const [step] = steps;
	const verb = step?.kind === 'meta' ? step.decisions.find(decision => decision.rule === 'meta')?.verb : undefined;
	const isInjected = step?.kind === 'meta' && task.module !== 'meta';
	const name = isInjected ? `meta: ${verb ?? 'injected'}` : step?.name.replace(`${task.role?.label} : `, '') ?? ownName(task);
	const pair = isInjected ? undefined : timeline.pairs.of(task);
	const pairWord = pair && (pair.affects === 'serving' ? pair.direction : `guard ${pair.direction === 'out' ? 'off' : 'on'}`);
	const tag = pairWord ? [span(pairWord, 'accent')] : [muted(task.isHandler ? 'handler' : section ?? '')];
	const isArmed = !step && faultStatuses(moment).some(({fault, status}) => status === 'armed' && fault.task !== undefined && refersTo(fault.task, task));
	const isMissed = !step && (index < current || moment.next?.batch.index !== moment.batch?.index) && section !== 'rescue';
	const waiting = isMissed ? [span('not run', pair?.direction === 'back' ? 'stranded' : 'muted')] : (isArmed ? [bold('◆ armed', 'failed')] : []);
	const results = step?.kind === 'meta' && verb ? [[span(isInjected ? 'injected' : verb, 'accent')]] : (step ? tallies(steps) : [waiting]);
	const left = [bold(index === current ? '► ' : '  ', 'accent'), space(task.role ? 1 : 0), {text: shown(timeline, name), tone: step && !wasSkipped({task, steps}) ? undefined : 'muted', isBold: index === current} as const];
	const wordings = results.map(result => join([tag, result].filter(part => widthOf(part) > 0), space(1)));
	const line = spread(left, firstThatFits(wordings, Math.max(widthOf(wordings.at(-1)!), width - widthOf(left) - 2)), width);
	return index === current ? restyle(line, {fill: 'surface'}) : line;
}

export function tasksPane(scene: Scene, {width}: Size): Sheet {
	const {session, moment} = scene;
	const {entries, current} = taskListOf(moment);
	const isLong = entries.length > mostUnfolded;
	const rows = [...rowsOf(entries, current, isLong && session.isFolded), ...laterPlays(scene)];
	const draw = (row: Row): Line => {
		switch (row.kind) {
			case 'task': {
				return drawTask(scene, row, current, width);
			}

			case 'role': {
				const steps = row.entries.flatMap(({steps}) => steps);
				const trouble = total(steps, 'failed') + total(steps, 'unreachable') > 0 ? [...tallies(steps).at(-1)!, muted(', ')] : [];
				const label = [muted(row.isOpen ? '▾ ' : '▸ '), span(shown(moment.timeline, row.label), row.isOpen || steps.length > 0 ? 'accent' : 'muted')];
				return spread(label, row.isOpen ? [] : [...trouble, muted(count(row.entries.length, 'task'))], width);
			}

			case 'idle': {
				return [span(`   … ${count(row.size, 'task')} skipped`, 'muted')];
			}

			case 'play': {
				return spread([span('→ ', 'faint'), muted(shown(moment.timeline, row.name))], row.status ? [span(row.status, 'stranded')] : [span('later play', 'faint')], width);
			}
		}
	};

	return {
		title: 'Tasks',
		note: isLong ? [muted(session.isFolded ? 'folded: o opens' : 'o folds')] : [],
		footnote: moment.timeline.pairs.hasDrain ? [] : [span('no drain step recognised', 'drained')],
		length: rows.length,
		focus: rows.findIndex(row => row.kind === 'task' && row.index === current),
		rows: (top, size) => rows.slice(top, top + size).map(row => draw(row)),
	};
}
