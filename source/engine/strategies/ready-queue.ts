import {cached} from '../../base/cached.js';
import type {Runner} from '../batch/runner.js';
import type {Slot} from '../play/slot.js';

type Line = {entries: Array<{runner: Runner; ticket: number}>; head: number};

/**
 * Hosts waiting for a fork, first come first served. Each task has its own line, so that a
 * throttled one holds up no other.
 */
export class ReadyQueue {
	private readonly lines = new Map<Slot, Line>();
	private tickets = 0;

	get isEmpty(): boolean {
		return this.lines.size === 0;
	}

	push(runner: Runner, slot: Slot): void {
		cached(this.lines, slot, (): Line => ({entries: [], head: 0})).entries.push({
			runner,
			ticket: this.tickets++,
		});
	}

	/** The host that has waited longest for a task that has room. */
	shift(
		hasRoom: (slot: Slot, runner: Runner) => boolean,
	): {slot: Slot; runner: Runner} | undefined {
		let best: {slot: Slot; line: Line; runner: Runner; ticket: number} | undefined;
		for (const [slot, line] of this.lines) {
			const {runner, ticket} = line.entries[line.head]!;
			if (ticket < (best?.ticket ?? Infinity) && hasRoom(slot, runner)) {
				best = {
					slot,
					line,
					runner,
					ticket,
				};
			}
		}

		if (best && ++best.line.head >= best.line.entries.length) {
			this.lines.delete(best.slot);
		}

		return best;
	}

	/** Empties the queue, and gives its hosts in the order that they came. */
	drain(): Runner[] {
		const entries = [...this.lines.values()].flatMap(line => line.entries.slice(line.head));
		this.lines.clear();
		return entries.sort((first, second) => first.ticket - second.ticket).map(({runner}) => runner);
	}
}
