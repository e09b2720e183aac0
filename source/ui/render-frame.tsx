import {renderToString} from 'ink';
import type {Session} from '../session/session.js';
import {work} from '../session/background-work.js';
import type {Display} from './display.js';
import {Screen} from './screen.js';

/**
Simulates all that the session's view needs. Without this, a frame would depend on how far the
work in the background had got.
*/
export function finishWork(session: Session): Session {
	work(session, Infinity);
	return session;
}

/** A frame as text with colour codes. The same session and display always give the same text. */
export function renderFrame(session: Session, display: Display): string {
	finishWork(session);
	return renderToString(<Screen session={session} display={display} />, {columns: display.columns});
}
