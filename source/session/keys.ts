import {
	isActive, onWholeRun, type Action, type Binding,
} from './binding.js';
import {redo, undo} from './changes.js';
import {failTargets, injectNow, toggleReachable} from './inject.js';
import {lessonBindings} from './lesson/keys.js';
import {offerAssumptions} from './menus/assumptions.js';
import {
	offerFailure, offerFaultList, offerInjections, offerInterventions,
} from './menus/faults.js';
import {offerSettings} from './menus/settings.js';
import {offerJump, offerPairs} from './menus/tasks.js';
import {
	close, dialogBindings, dialogOf, togglePage,
} from './overlay.js';
import {askForHost, selectTrouble, toggleMark} from './selection.js';
import {
	openView, viewNames, type Session,
} from './session.js';
import {sweepBindings, toggleSweep} from './sweeping.js';
import {
	changeSpeed, goTo, nextBatch, previousBatch, skipIdle, stepBy, togglePlaying,
} from './travel.js';
import {
	arrow, cycleView, scrollPage, toggleGrouping, zoom,
} from './viewing.js';

export type Section = {readonly title: string; readonly bindings: readonly Binding[]};

const request = (kind: 'quit' | 'interrupt' | 'suspend' | 'redraw'): Action => session => ({...session, request: {kind}});
const hint = (keys: string, text: string, rank: number) => ({keys, text, rank});
const row = (label: string, help: string, actions: Binding['actions'], footer?: Binding['hint']): Binding => ({
	label, help, actions, hint: footer,
});

const next: Action = session => stepBy(session, 1);
const previous: Action = session => stepBy(session, -1);
const toStart: Action = session => goTo(session, 0);
const toEnd = onWholeRun(session => goTo(session, Infinity));
const faster: Action = session => changeSpeed(session, 1);
const back: Action = session => session.overlay ? close(session) : openView(session, 'hosts');

/** These work in a menu or a prompt too. */
const terminalKeys = row('Ctrl+Z', 'suspend; Ctrl+C quits at once', {'Ctrl+C': request('interrupt'), 'Ctrl+Z': request('suspend'), 'Ctrl+L': request('redraw')});

/** The one table of keys. The reducer, the footer, the help and docs/keys.md all read it. */
export const keyTable: readonly Section[] = [
	{
		title: 'Move through the run',
		bindings: [
			row('n p', 'one task on, back', {
				n: next, p: previous, PageDown: next, PageUp: previous,
			}, hint('n/p', 'task', 0)),
			row('N P', 'skip tasks that did nothing', {N: session => skipIdle(session, 1), P: session => skipIdle(session, -1)}),
			row('b B', 'one batch on, back', {b: nextBatch, B: previousBatch}, hint('b/B', 'batch', 4)),
			row('g G', 'start, end', {
				g: toStart, G: toEnd, Home: toStart, End: toEnd,
			}, hint('G', 'end', 9)),
			row('t', 'go to a task from a list', {t: onWholeRun(offerJump)}),
			row('Space', 'play or pause', {Space: togglePlaying}, hint('space', 'play', 5)),
			row('+ -', 'play faster, slower', {'+': faster, '=': faster, '-': session => changeSpeed(session, -1)}),
		],
	},
	{
		title: 'Break it',
		bindings: [
			row('f', 'fail the host\'s next task', {f: failTargets}, hint('f', 'fail', 1)),
			row('F', 'fail it at a task from a list', {F: onWholeRun(offerFailure)}),
			row('u', 'make it unreachable, or not', {u: toggleReachable}, hint('u', 'unreachable', 2)),
			row('m', 'meta verbs, and Ctrl+C', {m: offerInterventions}, hint('m', 'meta', 3)),
			row('c', 'clear_host_errors', {c: session => injectNow(session, {kind: 'meta', verb: 'clear_host_errors'})}, hint('c', 'clear errors', 11)),
			row('i', 'inject any fault, anywhere', {i: offerInjections}, hint('i', 'inject', 10)),
			row('I', 'list the faults, remove one', {I: session => offerFaultList(session)}),
			row('z Z', 'undo, redo', {z: undo, Z: redo}, hint('z', 'undo', 8)),
		],
	},
	{
		title: 'Ask why, and what if',
		bindings: [
			row('Enter', 'the host\'s story', {Enter: session => togglePage(session, 'host')}, hint('Enter', 'why', 6)),
			row('y', 'why it stopped, or went on', {y: session => togglePage(session, 'why')}),
			row('w', 'change a setting, and compare', {w: offerSettings}, hint('w', 'what if', 7)),
			row('a', 'list and answer assumptions', {a: onWholeRun(offerAssumptions)}),
			row('d', 'mark a drain or return step', {d: offerPairs}),
			row('x', 'try every fault, as a map', {x: toggleSweep}, hint('x', 'sweep', 11)),
		],
	},
	{
		title: 'Hosts',
		bindings: [
			row('arrows', 'select a host, or scroll text', {
				Up: arrow('up'), Down: arrow('down'), Left: arrow('left'), Right: arrow('right'), k: arrow('up'), j: arrow('down'), h: arrow('left'), l: arrow('right'),
			}),
			row('/', 'find a host', {'/': askForHost}, hint('/', 'find', 13)),
			row('e E', 'on, back to a host in trouble', {e: session => selectTrouble(session, 1), E: session => selectTrouble(session, -1)}, hint('e', 'trouble', 14)),
			row('v V', 'mark a host, unmark all', {v: toggleMark, V: session => ({...session, marked: new Set()})}),
			row('r', 'group by batch or inventory', {r: toggleGrouping}),
			row('> <', 'zoom in, out', {'>': zoom(1), '<': zoom(-1)}),
		],
	},
	{title: 'Lessons and scenarios', bindings: lessonBindings},
	{
		title: 'The screen',
		bindings: [
			row(`Tab 1-${viewNames.length}`, 'next view, view by number', {
				Tab: cycleView(1), 'Shift+Tab': cycleView(-1), ...Object.fromEntries(viewNames.map((view, index) => [index + 1, (session: Session) => openView(session, view)])),
			}, hint('Tab', 'views', 12)),
			row('J K', 'scroll by a page', {J: scrollPage(1), K: scrollPage(-1)}),
			row('o', 'unfold, fold a long task list', {o: session => ({...session, isFolded: !session.isFolded, scroll: undefined})}),
			row('T', 'dark or light theme', {T: session => ({...session, isThemeSwapped: !session.isThemeSwapped})}),
			{...row('Esc', 'back', {Esc: back}, hint('Esc', 'back', 0)), when: ({overlay, view}) => overlay !== undefined || view !== 'hosts'},
			row('?', 'help', {'?': session => togglePage(session, 'help')}, hint('?', 'help', 0)),
			row('q', 'quit', {q: request('quit')}, hint('q', 'quit', 3)),
			terminalKeys,
		],
	},
];

export const sweepSection: Section = {title: 'On the map of the sweep', bindings: sweepBindings};
export const dialogSection: Section = {title: 'In a menu or a prompt', bindings: dialogBindings};

/** The keys that apply now, in the order that they are tried. */
export function activeBindings(session: Session): Binding[] {
	const bindings = dialogOf(session) ? [...dialogBindings, terminalKeys] : [...sweepBindings, ...session.guide?.bindings ?? [], ...keyTable.flatMap(section => section.bindings)];
	return bindings.filter(binding => isActive(binding, session));
}
