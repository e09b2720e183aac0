import {clamp, type Binding, type Key} from './binding.js';
import {closeOverlay, dialogOf, itemsOnShow, type Menu} from './overlay.js';
import type {Session, Update} from './session.js';

const longestText = 500;
const page = 10;

const isMenu = ({overlay}: Session) => overlay?.kind === 'menu';
export const takesText = ({overlay}: Session): boolean =>
	overlay?.kind === 'prompt' || (overlay?.kind === 'menu' && overlay.isSearchable === true);

const inMenu =
	(update: (session: Session, menu: Menu) => Session): Update =>
	session =>
		session.overlay?.kind === 'menu' ? update(session, session.overlay) : session;

const moveCursor = (by: number) =>
	inMenu((session, menu) => ({
		...session,
		overlay: {...menu, cursor: clamp(menu.cursor + by, 0, itemsOnShow(menu).length - 1)},
	}));

/** Answers the open dialog. If that only leads to another question, Esc will lead back. */
function answer(session: Session, update: Update): Session {
	const answered = update(closeOverlay(session));
	const next = dialogOf(answered);
	const isFollowUp = next && answered.timeline === session.timeline;
	return isFollowUp ? {...answered, overlay: {...next, parent: dialogOf(session)}} : answered;
}

export const chooseItem = (index?: number): Update =>
	inMenu((session, menu) => {
		const cursor = index ?? menu.cursor;
		const item = itemsOnShow(menu)[cursor];
		return item ? answer({...session, overlay: {...menu, cursor}}, item.choose) : session;
	});

const confirm: Update = session => {
	const {overlay} = session;
	return overlay?.kind === 'prompt'
		? answer(session, closed => overlay.submit(closed, overlay.text.trim()))
		: chooseItem()(session);
};

const goBack: Update = session => ({...closeOverlay(session), overlay: dialogOf(session)?.parent});

const edit =
	(change: (text: string) => string): Update =>
	session => {
		const dialog = dialogOf(session)!;
		const text = change(dialog.text).slice(0, longestText);
		return {
			...session,
			overlay: dialog.kind === 'menu' ? {...dialog, text, cursor: 0} : {...dialog, text},
		};
	};

export const typeText = (session: Session, added: string): Session =>
	edit(text => text + added)(session);

/** Adds a typed character to the open prompt or filter. */
export function typeCharacter(session: Session, key: Key): Session {
	const character = key === 'Space' ? ' ' : key;
	return takesText(session) && [...character].length === 1 ? typeText(session, character) : session;
}

const choicesByNumber = Object.fromEntries(
	Array.from({length: 9}, (_, index) => [index + 1, chooseItem(index)]),
);

export const dialogBindings: readonly Binding[] = [
	{
		label: '↑ ↓',
		help: 'move in a list',
		hint: {keys: '↑↓', text: 'move', rank: 1},
		when: isMenu,
		actions: {
			Up: moveCursor(-1),
			Down: moveCursor(1),
			PageUp: moveCursor(-page),
			PageDown: moveCursor(page),
			Home: moveCursor(-Infinity),
			End: moveCursor(Infinity),
		},
	},
	{
		label: 'j k q',
		help: 'move in a short menu, close it, choose by number',
		when: session => !takesText(session),
		actions: {
			j: moveCursor(1),
			k: moveCursor(-1),
			q: closeOverlay,
			...choicesByNumber,
		},
	},
	{
		label: 'Backspace',
		help: 'erase a character, a word, all text',
		when: takesText,
		actions: {
			Backspace: edit(text => [...text].slice(0, -1).join('')),
			'Ctrl+W': edit(text => text.trimEnd().replace(/\S+$/, '')),
			'Ctrl+U': edit(() => ''),
		},
	},
	{
		label: 'Enter',
		help: 'choose or confirm',
		hint: ({overlay}) => ({
			keys: 'Enter',
			text: overlay?.kind === 'menu' ? (overlay.verb ?? 'choose') : 'confirm',
			rank: 0,
		}),
		actions: {Enter: confirm},
	},
	{
		label: 'Esc',
		help: 'back to the question before, or cancel',
		hint: session => ({keys: 'Esc', text: dialogOf(session)?.parent ? 'back' : 'cancel', rank: 0}),
		actions: {Esc: goBack},
	},
];
