import type {Key} from '../../session/binding.js';
import type {Input} from '../../session/input.js';
import type {PageScreen} from './screen.js';

const keyNames: Readonly<Record<string, Key>> = {
	ArrowUp: 'Up',
	ArrowDown: 'Down',
	ArrowLeft: 'Left',
	ArrowRight: 'Right',
	Escape: 'Esc',
	' ': 'Space',
	...Object.fromEntries(
		['PageUp', 'PageDown', 'Home', 'End', 'Enter', 'Tab', 'Backspace'].map(name => [name, name]),
	),
};

/** The browser keeps its own short cuts. Shift+Tab is its too, as the way out for a keyboard. */
function keyOf(event: KeyboardEvent): Key | undefined {
	const {key, ctrlKey, metaKey, altKey, shiftKey} = event;
	const isShortCut = (ctrlKey || metaKey || altKey) && !event.getModifierState('AltGraph');
	if (isShortCut || (key === 'Tab' && shiftKey)) {
		return undefined;
	}

	return [...key].length === 1 && key !== ' ' ? key : keyNames[key];
}

/** A notch of a wheel, or a swipe on a touchpad, of this many pixels scrolls once. */
const pixelsPerNotch = 40;

/** Keys and the wheel are taken only while the screen has the focus, so a page around it scrolls. */
export function listenForInput(
	room: HTMLElement,
	screen: PageScreen,
	send: (input: Input) => void,
): void {
	room.addEventListener('keydown', event => {
		const key = keyOf(event);
		if (key) {
			event.preventDefault();
			send({kind: 'key', key});
		}
	});
	room.addEventListener('click', event => {
		// The end of a drag that selects text is no click on what lies under it.
		if (getSelection()?.isCollapsed ?? true) {
			send({kind: 'click', at: screen.pointAt(event)});
		}
	});
	room.addEventListener('mousedown', event => {
		// A second click opens a host's story, and must not select a word.
		if (event.detail > 1) {
			event.preventDefault();
		}
	});
	room.addEventListener('paste', event => {
		send({kind: 'paste', text: event.clipboardData?.getData('text') ?? ''});
	});

	let turned = 0;
	const onWheel = (event: WheelEvent) => {
		if (document.hasFocus() && document.activeElement === room && !event.ctrlKey) {
			event.preventDefault();
			turned += event.deltaY;
			if (Math.abs(turned) >= pixelsPerNotch) {
				send({kind: 'wheel', at: screen.pointAt(event), direction: turned < 0 ? 'up' : 'down'});
				turned = 0;
			}
		}
	};

	room.addEventListener('wheel', onWheel, {passive: false});
}
