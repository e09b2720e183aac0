import {renderToString} from 'ink';
import type {Session} from '../session/session.js';
import {work} from '../session/work.js';
import type {Display} from './layout.js';
import {Screen} from './screen.js';

/** The live screen draws, and its keys act on, what has been simulated so far, which depends on time. */
export function finishWork(session: Session): Session {
	work(session, Infinity);
	return session;
}

/** A frame as text with colour codes, with no terminal and no clock. The same session and display give the same text. */
export function renderFrame(session: Session, display: Display): string {
	finishWork(session);
	return renderToString(<Screen session={session} display={display} />, {columns: display.columns});
}
