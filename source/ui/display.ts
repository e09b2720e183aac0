import {hasMend, mendingOf, runsAround, showsMend} from '../session/mending.js';
import {momentOf, type Session} from '../session/session.js';
import type {Scene, Size} from './pane.js';
import type {Theme} from './theme.js';

/** The size and look of the screen. */
export type Display = {
	readonly columns: number;
	readonly rows: number;
	readonly theme: Theme;
	/**
	`compact` is the grid and a caption, for a narrow column in a document. `present` is the same
	for a projector, and still shows the view that a lesson asks for.
	*/
	readonly layout?: 'full' | 'compact' | 'present';
	/** Fixes the room for a lesson's narration. */
	readonly captionRows?: number;
	/** False leaves out the tabs and the key hints, which are of no use in a recording. */
	readonly hasControls?: boolean;
	/** Whether a jump of several steps is played through. */
	readonly hasMotion?: boolean;
};

export const smallest: Size = {width: 60, height: 20};

export function sceneOf(session: Session, {theme, layout}: Display): Scene {
	const {view, overlay, timeline, isThemeSwapped, guide} = session;
	const paragraphs = guide?.paragraphs.filter(({lead}) => lead !== 'notes') ?? [];
	const other = theme.name === 'dark' ? 'light' : 'dark';
	// A comparison is of the runs' ends, so the header and the legend are of the end too.
	const isComparing = view === 'compare' && session.previous && overlay?.kind !== 'page';
	const mending = showsMend(session) ? mendingOf(session) : undefined;
	const compared = hasMend(mending) ? runsAround(mending!)[1] : isComparing && timeline;
	return {
		// Speaker notes stay off the projected screen.
		session: guide && layout === 'present' ? {...session, guide: {...guide, paragraphs}} : session,
		moment: compared && compared.isFinished ? compared.at(Infinity) : momentOf(session),
		theme: isThemeSwapped ? {...theme, name: other} : theme,
	};
}
