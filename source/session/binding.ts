import type {Host} from '../project/project.js';
import type {Session, Update, ViewName} from './session.js';
import type {SweepCursor} from './sweep-view.js';

/** One character as typed, or a name such as `Enter`, `PageUp`, `Space` or `Ctrl+C`. */
export type Key = string;

export type Direction = 'up' | 'down' | 'left' | 'right';

/** A cell of the screen, counted from 0 at the top left. */
export type Point = {readonly column: number; readonly row: number};

/** What a click on some part of the screen means. */
export type Target =
	| {readonly kind: 'key'; readonly key: Key}
	| {readonly kind: 'view'; readonly view: ViewName}
	| {readonly kind: 'host'; readonly name: string}
	/** A row of a menu, or of another list to choose from. */
	| {readonly kind: 'item'; readonly index: number}
	| {readonly kind: 'sweep'; readonly cursor: Partial<SweepCursor>};

/** What only the screen knows: where things are, and how much of them is in sight. */
export type Viewport = {
	neighbour(host: Host, direction: Direction): Host | undefined;
	mostZoom(): number;
	targetAt(point: Point): Target | undefined;
	/** Whether the pane at a point is one of hosts, which scrolls by moving the selection. */
	showsHostsAt(point: Point): boolean;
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
