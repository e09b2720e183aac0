import type {Host} from '../project/project.js';
import type {Session, Update} from './session.js';

/** One character as typed, or a name such as `Enter`, `PageUp`, `Space` or `Ctrl+C`. */
export type Key = string;

export type Direction = 'up' | 'down' | 'left' | 'right';

/** What only the screen knows: where things are, and how much of them is in sight. */
export type Viewport = {
	neighbour(host: Host, direction: Direction): Host | undefined;
	mostZoom(): number;
	/** The scrolling part of the open page, or else of the view. */
	scrolling(): {readonly top: number; readonly lastTop: number; readonly height: number};
};

/**
What a key does. One with `needsWholeRun` waits until the run is simulated to its end, and the
screen says so if that takes long.
*/
export type KeyAction = ((session: Session, viewport: Viewport) => Session) & {
	readonly needsWholeRun?: true;
};

export const onWholeRun = (update: Update): KeyAction =>
	Object.assign((session: Session) => update(session), {needsWholeRun: true} as const);

/** A key as the footer offers it. Where room is short, those of the lowest rank stay. */
export type Hint = {readonly keys: string; readonly text: string; readonly rank: number};

/** One row of the key table. */
export type Binding = {
	readonly actions: Readonly<Record<Key, KeyAction>>;
	/** The keys as the help names them, and what they do. */
	readonly label: string;
	readonly help: string;
	readonly hint?: Hint | ((session: Session) => Hint | undefined);
	/** Without it, the keys always apply. */
	readonly when?: (session: Session) => boolean;
};

export const isActive = (binding: Binding, session: Session): boolean =>
	binding.when?.(session) ?? true;

export const actionFor = (
	bindings: readonly Binding[],
	session: Session,
	key: Key,
): KeyAction | undefined =>
	bindings.find(binding => Object.hasOwn(binding.actions, key) && isActive(binding, session))
		?.actions[key];

export const clamp = (value: number, least: number, most: number): number =>
	Math.max(least, Math.min(value, most));
