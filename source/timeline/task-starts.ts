import {membersOf} from '../project/inventory/host-lists.js';
import type {FaultReach, PlayRun, Step} from '../engine/index.js';
import type {Host} from '../project/project.js';

/** The starts of one task so far, counted as the engine counts them for `TASK#N`. */
export class TaskStarts {
	/** How often the task has started for each host, by host id. */
	private readonly counts: Record<FaultReach, number[]> = {host: [], batch: []};
	private readonly byPlay = new Map<PlayRun, number>();

	add({hosts, ranOnce, batch}: Step): void {
		const isLockstep = batch.play.strategy === 'linear';
		this.count('host', ranOnce && isLockstep ? batch.hosts : hosts);
		this.count('batch', isLockstep ? batch.hosts : hosts);
		this.byPlay.set(
			batch.play,
			(this.byPlay.get(batch.play) ?? 0) + (isLockstep ? 1 : hosts.length),
		);
	}

	/** Which start the next one will be for a host. */
	next(host: Host, trigger: FaultReach): number {
		let count = this.counts[trigger][host.id] ?? 0;
		for (const [play, starts] of trigger === 'batch' ? this.byPlay : []) {
			count += membersOf(play.hosts).has(host) ? 0 : starts;
		}

		return count + 1;
	}

	private count(trigger: FaultReach, hosts: readonly Host[]): void {
		const counts = this.counts[trigger];
		for (const {id} of hosts) {
			counts[id] = (counts[id] ?? 0) + 1;
		}
	}
}
