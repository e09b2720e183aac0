import {cached} from '../../base/cached.js';
import type {Slot} from '../play/slot.js';

const byList = new WeakMap<readonly Slot[], DueHandlers>();

/**
 * The handlers that a host has yet to run, in the order notified. It never changes, and taking one
 * away copies nothing: the sets that follow from one another share a record of when each one left.
 */
export class DueHandlers {
	static of(handlers: readonly Slot[]): DueHandlers {
		return cached(
			byList,
			handlers,
			() => new DueHandlers(new Map(handlers.map(handler => [handler, Infinity])), 0),
		);
	}

	private next: DueHandlers | undefined;

	/** `leftAfter` says how many had left before each handler did, and `gone` how many have here. */
	private constructor(
		private readonly leftAfter: Map<Slot, number>,
		private readonly gone: number,
	) {}

	get size(): number {
		return this.leftAfter.size - this.gone;
	}

	has(handler: Slot): boolean {
		return (this.leftAfter.get(handler) ?? -1) >= this.gone;
	}

	list(): Slot[] {
		return this.size === 0 ? [] : [...this.leftAfter.keys()].filter(handler => this.has(handler));
	}

	with(handlers: readonly Slot[]): DueHandlers {
		if (handlers.every(handler => this.has(handler))) {
			return this;
		}

		return DueHandlers.of(this.size === 0 ? handlers : [...this.list(), ...handlers]);
	}

	without(handler: Slot): DueHandlers {
		if (!this.has(handler)) {
			return this;
		}

		if (!this.next) {
			this.leftAfter.set(handler, this.gone);
			this.next = new DueHandlers(this.leftAfter, this.gone + 1);
		}

		return this.leftAfter.get(handler) === this.gone
			? this.next
			: DueHandlers.of(this.list().filter(other => other !== handler));
	}
}

export const noneDue = DueHandlers.of([]);
