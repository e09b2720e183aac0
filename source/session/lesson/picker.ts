import type {CatalogueEntry} from '../../scenario/course/catalogue.js';
import {clamp, type Key, type Target, type Viewport} from '../binding.js';
import type {LessonResult} from '../../scenario/course/progress.js';
import {lessonsOn, type Route} from '../../scenario/course/routes.js';
import {onOneLine, type Input} from '../input.js';
import type {Session} from '../session.js';

export type Picker = {
	readonly entries: readonly CatalogueEntry[];
	readonly routes: readonly Route[];
	/** With one, only its lessons are on show, in its order. */
	readonly route?: Route;
	/** The run that an entry opens with, where that is quick to make. */
	readonly previewOf?: (entry: CatalogueEntry) => Session | undefined;
	/** A place among the entries on show. */
	readonly cursor: number;
	/** Undefined until `/` starts a search. */
	readonly search?: string;
	/** How the learner did in the entries taken so far. */
	readonly results: ReadonlyMap<CatalogueEntry, LessonResult>;
	/**
	 * Set just after a lesson. The key that finished it then opens the next one, so that a clicker
	 * can go through the whole course.
	 */
	readonly isNextReady?: boolean;
	/** Why the last choice did not open. */
	readonly complaint?: string;
	readonly request?: 'open' | 'quit' | 'interrupt' | 'suspend' | 'redraw';
};

type PickerOptions = Partial<Pick<Picker, 'routes' | 'route' | 'results' | 'previewOf'>>;

const listed = ({entries, route}: Picker) => (route ? lessonsOn(route) : entries);

/** The picker, with its cursor on the first entry that is not done. */
export function openPicker(
	entries: readonly CatalogueEntry[],
	options: PickerOptions = {},
): Picker {
	const picker: Picker = {entries, routes: [], results: new Map(), cursor: 0, ...options};
	const cursor = listed(picker).findIndex(entry => !picker.results.get(entry)?.done);
	return {...picker, cursor: Math.max(0, cursor)};
}

function nextRoute({entries, routes, route, results, previewOf}: Picker): Picker {
	const next = routes[route ? routes.indexOf(route) + 1 : 0];
	return openPicker(entries, {routes, route: next, results, previewOf});
}

/** Each word may be anywhere in the heading. Failing that, anywhere in the file. */
export function entriesOnShow(picker: Picker): readonly CatalogueEntry[] {
	const entries = listed(picker);
	const words = (picker.search ?? '').toLowerCase().split(' ');
	const matching = (textOf: (entry: CatalogueEntry) => string) =>
		entries.filter(entry => words.every(word => textOf(entry).toLowerCase().includes(word)));
	const byHeading = matching(({name, title, summary, chapter}) =>
		[name, title, summary, chapter].join(' '),
	);
	return byHeading.length > 0 ? byHeading : matching(({file}) => file.text);
}

export const entryOf = (picker: Picker): CatalogueEntry | undefined =>
	entriesOnShow(picker)[picker.cursor];

const move =
	(by: number) =>
	(picker: Picker): Picker => ({
		...picker,
		cursor: clamp(picker.cursor + by, 0, entriesOnShow(picker).length - 1),
	});
const request =
	(kind: Picker['request']) =>
	(picker: Picker): Picker => ({...picker, request: kind});
const searchFor = (picker: Picker, search: string): Picker => ({
	...picker,
	search: search.slice(0, 60),
	cursor: 0,
});
const endSearch = (picker: Picker): Picker => ({
	...picker,
	search: undefined,
	cursor: Math.max(0, listed(picker).indexOf(entryOf(picker)!)),
});

function moveByChapter(picker: Picker, direction: 1 | -1): Picker {
	const starts = entriesOnShow(picker).flatMap(({chapter}, index, entries) =>
		chapter === entries[index - 1]?.chapter ? [] : [index],
	);
	const start =
		direction === 1
			? starts.find(index => index > picker.cursor)
			: starts.findLast(index => index < picker.cursor);
	return {...picker, cursor: start ?? picker.cursor};
}

type Actions = ReadonlyMap<Key, (picker: Picker) => Picker>;

/** A clicker has only PageDown and PageUp, so they move by one. */
const always: Actions = new Map([
	['Down', move(1)],
	['Up', move(-1)],
	['PageDown', move(1)],
	['PageUp', move(-1)],
	['Home', move(-Infinity)],
	['End', move(Infinity)],
	['Right', picker => moveByChapter(picker, 1)],
	['Left', picker => moveByChapter(picker, -1)],
	['Enter', picker => (entryOf(picker) ? {...picker, request: 'open'} : picker)],
	['Esc', endSearch],
	['Ctrl+C', request('interrupt')],
	['Ctrl+Z', request('suspend')],
	['Ctrl+L', request('redraw')],
]);

const browsing: Actions = new Map([
	['j', move(1)],
	['k', move(-1)],
	['n', move(1)],
	['p', move(-1)],
	['g', move(-Infinity)],
	['G', move(Infinity)],
	['/', picker => searchFor(picker, '')],
	['r', nextRoute],
	['q', request('quit')],
]);

const searching: Actions = new Map([
	['Space', picker => searchFor(picker, `${picker.search} `)],
	[
		'Backspace',
		picker =>
			picker.search
				? searchFor(picker, [...picker.search].slice(0, -1).join(''))
				: endSearch(picker),
	],
	['Ctrl+U', picker => searchFor(picker, '')],
]);

export function pressInPicker(before: Picker, key: Key): Picker {
	const picker = {
		...before,
		complaint: undefined,
		request: undefined,
		isNextReady: false,
	};
	if (before.isNextReady && (key === 'n' || key === 'PageDown')) {
		return {...picker, request: 'open'};
	}

	const action = always.get(key) ?? (picker.search === undefined ? browsing : searching).get(key);
	return (
		action?.(picker) ??
		(picker.search !== undefined && [...key].length === 1
			? searchFor(picker, picker.search + key)
			: picker)
	);
}

/** A click on an entry moves the cursor there, and a second one opens it. */
function clickInPicker(picker: Picker, target: Target | undefined): Picker {
	if (target?.kind === 'item' && target.index !== picker.cursor) {
		return {...picker, cursor: target.index, complaint: undefined, isNextReady: false};
	}

	return target ? pressInPicker(picker, target.kind === 'key' ? target.key : 'Enter') : picker;
}

export function inputInPicker(
	before: Picker,
	input: Input,
	targetAt: Viewport['targetAt'],
): Picker {
	const picker = {...before, request: undefined};
	switch (input.kind) {
		case 'key': {
			return pressInPicker(picker, input.key);
		}

		case 'wheel': {
			return pressInPicker(picker, input.direction === 'up' ? 'Up' : 'Down');
		}

		case 'click': {
			return clickInPicker(picker, targetAt(input.at));
		}

		case 'paste': {
			return searchFor(picker, (picker.search ?? '') + onOneLine(input.text));
		}
	}
}

/** The picker after leaving an entry. If the entry was finished, the cursor moves to the next. */
export function returnTo(picker: Picker, entry: CatalogueEntry, isDone: boolean): Picker {
	const entries = listed(picker);
	const cursor = Math.max(0, entries.indexOf(entry));
	const back = {...picker, cursor, search: undefined, request: undefined};
	return isDone ? move(1)({...back, isNextReady: cursor + 1 < entries.length}) : back;
}
