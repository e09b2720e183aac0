import path from 'node:path';
import type {Setup} from '../setup/setup.js';
import {printable} from '../base/printable.js';
import type {Scenario} from '../scenario/scenario.js';
import type {Key} from '../session/binding.js';
import type {Session} from '../session/session.js';

export const units = ['beat', 'batch', 'step'] as const;
export type Unit = (typeof units)[number];

/** Keys are shown below the screen, on a row of their own. */
export const keyRows = 1;

/** A title stands above it, with a blank row between. */
export const titleRows = 2;

/** A session, and how long it is on show at normal speed. */
export type Shot = {
	readonly session: Session;
	readonly milliseconds: number;
	/** The beat, batch and step that it belongs to, by which a range or a still is chosen. */
	readonly place: Readonly<Partial<Record<Unit, number>>>;
	/** The title of the chapter that starts with this shot. */
	readonly marker?: string;
	/** The last few keys that were pressed, oldest first. */
	readonly keys?: ReadonlyArray<{readonly key: Key; readonly times: number}>;
};

/**
 * What a screencast shows. `shots` is called more than once, and makes the shots anew each time, so
 * that a long film takes no more memory than a short one.
 */
export type Storyboard = {
	readonly title: string;
	/** With more shots than this, the briefest are passed over, so that the file stays small. */
	readonly mostFrames?: number;
	shots(): Iterable<Shot>;
};

export const titleOf = ({sources}: Setup, scenario?: Scenario): string =>
	printable(scenario?.title ?? sources.playbooks.map(name => path.basename(name)).join(' '));
