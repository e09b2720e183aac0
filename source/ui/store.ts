import {actionFor, type Key} from '../session/binding.js';
import {activeBindings} from '../session/keys.js';
import {reduce, type Event} from '../session/reduce.js';
import {withMessage, type Request, type Session} from '../session/session.js';
import {nextJob, work} from '../session/work.js';
import {viewportOf, type Display} from './layout.js';

/** A key, or a beat of playing, the milliseconds from the start to it, and the display that it met. */
export type Logged = {readonly at: number; readonly event: Event; readonly display: Display};

export type Snapshot = {readonly session: Session; readonly display: Display};

/** The session after an event on a display. Folding a log with it replays an exploration. */
export const advance = (session: Session, event: Event, display: Display): Session =>
	reduce(session, event, viewportOf(session, display));

/** In milliseconds: a slice of simulation is too short to hold up a key, and starts only once keys have paused. */
const slice = 4;
const pause = 40;
const longestSilence = 100;
const betweenProgressFrames = 150;

const mostLogged = 20_000;

/** Holds the live session, and does all that takes a clock: playing, and simulating ahead between keys. */
export class Store {
	/** The session that the log starts from. A reload starts it anew. */
	opening: Session;
	log: Logged[] = [];
	#snapshot: Snapshot;
	#beat?: NodeJS.Timeout;
	#chore?: NodeJS.Timeout;
	#shownAt = 0;
	/** Keys that wait, in order, for the run to be simulated to its end. */
	readonly #held: Key[] = [];
	readonly #listeners = new Set<() => void>();

	constructor(
		session: Session,
		display: Display,
		private readonly serve: (request: Request, store: Store) => void = () => undefined,
	) {
		this.opening = session;
		this.#snapshot = {session, display};
		this.#finishIfShort();
	}

	readonly snapshot = (): Snapshot => this.#snapshot;

	readonly subscribe = (listener: () => void): (() => void) => {
		this.#listeners.add(listener);
		this.#schedule();
		return () => {
			this.#listeners.delete(listener);
			this.#schedule();
		};
	};

	press(key: Key): void {
		const {session} = this.#snapshot;
		if (this.#held.length > 0 && key !== 'Ctrl+C') {
			this.#held.push(key);
		} else if (
			actionFor(activeBindings(session), session, key)?.needsWholeRun &&
			session.timeline.work(longestSilence)
		) {
			this.#held.push(key);
			this.show({session: withMessage(session, 'Simulating the rest of the run…')});
		} else {
			this.send({kind: 'key', key});
		}
	}

	send(event: Event): void {
		const {session: before, display} = this.#snapshot;
		const session = advance(before, event, display);
		if (event.kind === 'reloaded' || this.log.length >= mostLogged) {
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
		const {session: before} = this.#snapshot;
		this.#snapshot = {...this.#snapshot, ...changes};
		this.#shownAt = performance.now();
		const {timeline, view} = this.#snapshot.session;
		if (timeline !== before.timeline || view !== before.view) {
			this.#finishIfShort();
		}

		this.#schedule();
		for (const listener of this.#listeners) {
			listener();
		}
	}

	/** Most runs of a small fleet finish in this time, and so are never drawn half simulated. */
	#finishIfShort(): void {
		const {session} = this.#snapshot;
		if (session.timeline.fleet.length <= 100) {
			work(session, slice * 2);
		}
	}

	#workOneSlice(): void {
		const job = nextJob(this.#snapshot.session);
		job?.work(slice);
		for (const key of this.#snapshot.session.timeline.isFinished ? this.#held.splice(0) : []) {
			this.press(key);
		}

		const showsProgress =
			this.#snapshot.session.view === 'sweep' &&
			performance.now() - this.#shownAt > betweenProgressFrames;
		if (showsProgress || job?.isFinished) {
			this.show();
		}

		this.#schedule(0);
	}

	#schedule(delay = pause): void {
		const {session} = this.#snapshot;
		const {isPlaying, speed} = session;
		const isLive = this.#listeners.size > 0;
		clearTimeout(this.#chore);
		if (isLive && (this.#held.length > 0 || nextJob(session))) {
			this.#chore = setTimeout(() => {
				this.#workOneSlice();
			}, delay);
		}

		if (isLive && isPlaying) {
			this.#beat ??= setTimeout(() => {
				this.#beat = undefined;
				this.send({kind: 'tick'});
			}, 1000 / speed);
		} else {
			clearTimeout(this.#beat);
			this.#beat = undefined;
		}
	}
}
