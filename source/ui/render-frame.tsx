import {renderToString} from 'ink';
import type {Session} from '../session/session.js';
import type {Display} from './layout.js';
import {Screen} from './screen.js';

/** A frame as text with colour codes, with no terminal and no clock. The same session and display give the same text. */
export function renderFrame(session: Session, display: Display): string {
	// The live screen draws what has been simulated so far, which depends on time.
	session.timeline.finish();
	session.previous?.timeline.finish();
	return renderToString(<Screen session={session} display={display}/>, {columns: display.columns});
}
