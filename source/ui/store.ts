import {actionFor, type Key} from '../session/binding.js';
import {activeBindings} from '../session/keys.js';
import {reduce, type Event} from '../session/reduce.js';
import {withMessage, type Request, type Session} from '../session/session.js';
import {nextJob, work} from '../session/background-work.js';
import type {Display} from './display.js';
import {viewportOf} from './viewport.js';

/** An event, with its time in milliseconds and the display that it happened on. */
export type LoggedEvent = {readonly at: number; readonly event: Event; readonly display: Display};

export type Snapshot = {readonly session: Session; readonly display: Display};

/** The session after an event on a display. Folding a log with it replays an exploration. */
export const advance = (session: Session, event: Event, display: Display): Session =>
	reduce(session, event, viewportOf(session, display));

/**
In milliseconds. The run is simulated ahead in slices that are too short to hold up a key, and
only once the keys have paused.
*/
const slice = 4;
const pause = 40;
const longestSilence = 100;
const betweenProgressFrames = 150;

const mostLogged = 20_000;

/** Holds the live session, and does what needs a clock: playing, and simulating between keys. */
export class Store {
	/** The session that the log starts from. A reload starts it anew. */
	opening: Session;
	log: LoggedEvent[] = [];
	private current: Snapshot;
	private playTimer?: NodeJS.Timeout;
	private workTimer?: NodeJS.Timeout;
	private shownAt = 0;
	/** Keys that wait, in order, for the run to be simulated to its end. */
	private readonly heldKeys: Key[] = [];
	private readonly listeners = new Set<() => void>();

	constructor(
		session: Session,
		display: Display,
		private readonly serve: (request: Request, store: Store) => void = () => undefined,
	) {
		this.opening = session;
		this.current = {session, display};
		this.finishIfShort();
	}

	readonly snapshot = (): Snapshot => this.current;

	readonly subscribe = (listener: () => void): (() => void) => {
		this.listeners.add(listener);
		this.schedule();
		return () => {
			this.listeners.delete(listener);
			this.schedule();
		};
	};

	press(key: Key): void {
		const {session} = this.current;
		if (this.heldKeys.length > 0 && key !== 'Ctrl+C') {
			this.heldKeys.push(key);
		} else if (
			actionFor(activeBindings(session), session, key)?.needsWholeRun &&
			session.timeline.work(longestSilence)
		) {
			this.heldKeys.push(key);
			this.show({session: withMessage(session, 'Simulating the rest of the run…')});
		} else {
			this.send({kind: 'key', key});
		}
	}

	send(event: Event): void {
		const {session: before, display} = this.current;
		const session = advance(before, event, display);
		if (event.kind === 'reloaded' || event.kind === 'log-grew' || this.log.length >= mostLogged) {
			this.opening = session;
			this.log = [];
		} else {
			this.log.push({at: performance.now(), event, display});
		}

		this.show({session});
		if (session.request) {
			this.serve(session.request, this);
		}
	}

	/** Draws again, with whatever has changed. */
	show(changes: Partial<Snapshot> = {}): void {
		const {session: before} = this.current;
		this.current = {...this.current, ...changes};
		this.shownAt = performance.now();
		const {timeline, view} = this.current.session;
		if (timeline !== before.timeline || view !== before.view) {
			this.finishIfShort();
		}

		this.schedule();
		for (const listener of this.listeners) {
			listener();
		}
	}

	/** Most runs of a small fleet finish in this time, and so are never drawn half simulated. */
	private finishIfShort(): void {
		const {session} = this.current;
		if (session.timeline.fleet.length <= 100) {
			work(session, slice * 2);
		}
	}

	private workOneSlice(): void {
		const job = nextJob(this.current.session);
		job?.work(slice);
		for (const key of this.current.session.timeline.isFinished ? this.heldKeys.splice(0) : []) {
			this.press(key);
		}

		const showsProgress =
			this.current.session.view === 'sweep' &&
			performance.now() - this.shownAt > betweenProgressFrames;
		if (showsProgress || job?.isFinished) {
			this.show();
		}

		this.schedule(0);
	}

	private schedule(delay = pause): void {
		const {session} = this.current;
		const {isPlaying, speed} = session;
		const isLive = this.listeners.size > 0;
		clearTimeout(this.workTimer);
		if (isLive && (this.heldKeys.length > 0 || nextJob(session))) {
			this.workTimer = setTimeout(() => {
				this.workOneSlice();
			}, delay);
		}

		if (isLive && isPlaying) {
			this.playTimer ??= setTimeout(() => {
				this.playTimer = undefined;
				this.send({kind: 'tick'});
			}, 1000 / speed);
		} else {
			clearTimeout(this.playTimer);
			this.playTimer = undefined;
		}
	}
}
