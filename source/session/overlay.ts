import {
	clamp, type Action, type Binding, type Key,
} from './binding.js';
import type {Session, Update} from './session.js';

export type Item = {readonly label: string; readonly detail?: string; readonly choose: Update};

/** A list to choose from. A searchable one takes typed text as its filter; the others take a digit as a choice. */
export type Menu = {
	readonly kind: 'menu';
	readonly title: string;
	readonly help?: string;
	readonly items: readonly Item[];
	readonly isSearchable?: boolean;
	/** It is about a file on this machine, so a screencast leaves it out. */
	readonly isOffRecord?: boolean;
	/** What Enter does, for the footer. */
	readonly verb?: string;
	readonly cursor: number;
	readonly text: string;
};

/** `submit` may throw an InputError, which is shown in the prompt. */
export type Prompt = {
	readonly kind: 'prompt';
	readonly title: string;
	readonly help: string;
	readonly text: string;
	readonly isOffRecord?: boolean;
	readonly submit: (session: Session, text: string) => Session;
};

/** Text to read, over the view. The run can still be stepped beneath it. ui/overlays/overlay.tsx says how each is drawn. */
export type PageName = 'help' | 'host' | 'why';
export type Page = {readonly kind: 'page'; readonly name: PageName};

export type Overlay = Menu | Prompt | Page;

const longestText = 500;

export const close: Update = session => ({...session, overlay: undefined, scroll: undefined});

export function offer(session: Session, menu: Omit<Menu, 'kind' | 'cursor' | 'text'> & {readonly cursor?: number}): Session {
	return {
		...session, isPlaying: false, overlay: {
			...menu, kind: 'menu', text: '', cursor: Math.max(0, menu.cursor ?? 0),
		},
	};
}

export function ask(session: Session, prompt: Omit<Prompt, 'kind' | 'text'> & {readonly text?: string}): Session {
	return {...session, isPlaying: false, overlay: {...prompt, kind: 'prompt', text: prompt.text ?? ''}};
}

export function togglePage(session: Session, name: PageName): Session {
	const isOpen = session.overlay?.kind === 'page' && session.overlay.name === name;
	return isOpen ? close(session) : {...session, scroll: undefined, overlay: {kind: 'page', name}};
}

/** The menu or prompt that has the keys to itself, if one is open. */
export const dialogOf = ({overlay}: Session): Menu | Prompt | undefined => overlay?.kind === 'page' ? undefined : overlay;

/** The items whose label has the filter as typed, or else those that have each of its words anywhere. */
export function itemsOnShow({items, text}: Menu): readonly Item[] {
	const wanted = text.toLowerCase();
	const exact = items.filter(({label}) => label.toLowerCase().includes(wanted));
	return exact.length > 0 ? exact : items.filter(({label, detail = ''}) => wanted.split(' ').every(word => `${label} ${detail}`.toLowerCase().includes(word)));
}

const inMenu = (action: (session: Session, menu: Menu) => Session): Action => session => session.overlay?.kind === 'menu' ? action(session, session.overlay) : session;

const moveCursor = (by: number) => inMenu((session, menu) => ({...session, overlay: {...menu, cursor: clamp(menu.cursor + by, 0, itemsOnShow(menu).length - 1)}}));

const choose = (index?: number) => inMenu((session, menu) => itemsOnShow(menu)[index ?? menu.cursor]?.choose(close(session)) ?? session);

function edit(session: Session, change: (text: string) => string): Session {
	const dialog = dialogOf(session)!;
	const text = change(dialog.text).slice(0, longestText);
	return {...session, overlay: dialog.kind === 'menu' ? {...dialog, text, cursor: 0} : {...dialog, text}};
}

const isMenu = ({overlay}: Session) => overlay?.kind === 'menu';
const takesText = ({overlay}: Session) => overlay?.kind === 'prompt' || (overlay?.kind === 'menu' && overlay.isSearchable === true);

/** Adds a typed character to the open prompt or filter. */
export function type(session: Session, key: Key): Session {
	const character = key === 'Space' ? ' ' : key;
	return takesText(session) && [...character].length === 1 ? edit(session, text => text + character) : session;
}

export const dialogBindings: readonly Binding[] = [
	{
		label: '↑ ↓, PageUp PageDown',
		help: 'move in a list',
		hint: {keys: '↑↓', text: 'move', rank: 1},
		when: isMenu,
		actions: {
			Up: moveCursor(-1), Down: moveCursor(1), PageUp: moveCursor(-10), PageDown: moveCursor(10), Home: moveCursor(-Infinity), End: moveCursor(Infinity),
		},
	},
	{
		label: 'j k, 1 to 9',
		help: 'move in a short menu, choose by number',
		when: session => !takesText(session),
		actions: {
			j: moveCursor(1), k: moveCursor(-1), q: close, ...Object.fromEntries(Array.from({length: 9}, (_, index) => [index + 1, choose(index)])),
		},
	},
	{
		label: 'Backspace, Ctrl+U',
		help: 'erase a character, all text',
		when: takesText,
		actions: {
			Backspace: session => edit(session, text => [...text].slice(0, -1).join('')),
			'Ctrl+U': session => edit(session, () => ''),
		},
	},
	{
		label: 'Enter',
		help: 'choose or confirm',
		hint: {keys: 'Enter', text: 'choose', rank: 0},
		actions: {
			Enter: (session, viewport) => session.overlay?.kind === 'prompt' ? session.overlay.submit(close(session), session.overlay.text.trim()) : choose()(session, viewport),
		},
	},
	{
		label: 'Esc', help: 'cancel', hint: {keys: 'Esc', text: 'cancel', rank: 0}, actions: {Esc: close},
	},
];
