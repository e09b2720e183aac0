import {actionFor, type Key, type Point, type Target, type Viewport} from './binding.js';
import {chooseItem, takesText, typeCharacter, typeText} from './dialog-keys.js';
import {activeBindings} from './keys.js';
import {dialogOf, togglePage} from './overlay.js';
import {everyHost, select} from './selection.js';
import {openView, withError, type Session} from './session.js';
import {clickOnSweep, isOnSweep} from './sweep-view.js';
import {scrollBy} from './view-keys.js';

/** What the user does, in a terminal or on a page. */
export type Input =
	| {readonly kind: 'key'; readonly key: Key}
	| {readonly kind: 'click'; readonly at: Point}
	| {readonly kind: 'wheel'; readonly at: Point; readonly direction: 'up' | 'down'}
	| {readonly kind: 'paste'; readonly text: string};

const rowsPerNotch = 3;

export const onOneLine = (text: string): string => text.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim();

function press(session: Session, key: Key, viewport: Viewport): Session {
	const action = actionFor(activeBindings(session), session, key);
	return action ? action(session, viewport) : typeCharacter(session, key);
}

/** A click selects a host, and a second one opens its story. A lesson may have its own use. */
function clickOnHost(session: Session, name: string): Session {
	const host = everyHost(session.timeline).find(each => each.name === name);
	const selected = select(session, host);
	if (host && session.guide?.onPick) {
		return session.guide.onPick(selected, host);
	}

	const isSecond = host === session.selected && session.attention === 'host';
	return isSecond ? togglePage(selected, 'host') : selected;
}

function click(session: Session, target: Target, viewport: Viewport): Session {
	switch (target.kind) {
		case 'key': {
			return press(session, target.key, viewport);
		}

		case 'view': {
			return openView(session, target.view);
		}

		case 'host': {
			return clickOnHost(session, target.name);
		}

		case 'item': {
			return chooseItem(target.index)(session);
		}

		case 'sweep': {
			return clickOnSweep(session, target.cursor);
		}
	}
}

function turnWheel(session: Session, at: Point, isUp: boolean, viewport: Viewport): Session {
	if (dialogOf(session) ?? isOnSweep(session)) {
		return press(session, isUp ? 'Up' : 'Down', viewport);
	}

	if (session.selected && viewport.showsHostsAt(at)) {
		return select(session, viewport.neighbour(session.selected, isUp ? 'up' : 'down'));
	}

	return scrollBy(() => (isUp ? -rowsPerNotch : rowsPerNotch))(session, viewport);
}

export function applyInput(session: Session, input: Input, viewport: Viewport): Session {
	const quiet = {...session, message: undefined};
	switch (input.kind) {
		case 'key': {
			return press(quiet, input.key, viewport);
		}

		case 'click': {
			const target = viewport.targetAt(input.at);
			return target ? click(quiet, target, viewport) : session;
		}

		case 'wheel': {
			return turnWheel(quiet, input.at, input.direction === 'up', viewport);
		}

		case 'paste': {
			return takesText(session)
				? typeText(quiet, onOneLine(input.text))
				: withError(session, 'There is nowhere to paste text here.');
		}
	}
}
