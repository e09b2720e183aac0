import type {Key as InkKey} from 'ink';
import type {Key} from '../../session/binding.js';

const namedKeys: ReadonlyArray<readonly [keyof InkKey, Key]> = [
	['upArrow', 'Up'],
	['downArrow', 'Down'],
	['leftArrow', 'Left'],
	['rightArrow', 'Right'],
	['pageUp', 'PageUp'],
	['pageDown', 'PageDown'],
	['home', 'Home'],
	['end', 'End'],
	['return', 'Enter'],
	['escape', 'Esc'],
	['tab', 'Tab'],
	['backspace', 'Backspace'],
	// Ink reports what the Backspace key sends as `delete`.
	['delete', 'Backspace'],
];

const namedCharacters = new Map([
	[' ', 'Space'],
	['\r', 'Enter'],
	['\n', 'Enter'],
	['\t', 'Tab'],
	['\b', 'Backspace'],
	['\u007F', 'Backspace'],
	['\u001B', 'Esc'],
]);

export const keyNames: ReadonlySet<Key> = new Set([
	...namedKeys.map(([, name]) => name),
	...namedCharacters.values(),
	'Shift+Tab',
]);

const nameOf = (character: string): Key =>
	namedCharacters.get(character) ??
	(character < ' ' ? `Ctrl+${String.fromCodePoint(character.codePointAt(0)! + 64)}` : character);

/** The keys in one report from Ink. Those held down or pasted come as one string. */
export function keysIn(input: string, key: InkKey): Key[] {
	const named = namedKeys.find(([flag]) => key[flag])?.[1];
	if (named) {
		return [named === 'Tab' && key.shift ? 'Shift+Tab' : named];
	}

	if (key.ctrl) {
		return [`Ctrl+${input.toUpperCase()}`];
	}

	// Ink strips the escape from a sequence that it does not know. The rest is not typing.
	if (/^(?:\[[\d;?<>]*[A-Za-z~]|O[A-Z])$/.test(input)) {
		return [];
	}

	// Esc and a quick next key look like that key with Alt.
	return [
		...(key.meta ? ['Esc'] : []),
		...[...input.replaceAll('\r\n', '\r')].map(character => nameOf(character)),
	];
}
