import {membersOf} from '../../engine/members.js';
import type {Step} from '../../engine/steps.js';
import type {Host} from '../../project/project.js';
import {outcomeOf} from '../tallies.js';

/** The starts of one task so far, counted as `TASK#N` counts them. */
export class Starts {
	readonly #steps: Step[] = [];
	/** Where the current play's and the current batch's steps begin among them. */
	#playBegins = 0;
	#batchBegins = 0;
	/** By host id: how often it has run the task, and how many steps there were by then. */
	readonly #counts: number[] = [];
	readonly #seen: number[] = [];

	get anywhere(): number {
		return this.#steps.length;
	}

	add(step: Step): void {
		const last = this.#steps.at(-1);
		for (const {id} of last?.hosts ?? []) {
			this.#counts[id] = (this.#counts[id] ?? 0) + 1;
			this.#seen[id] = this.#steps.length;
		}

		this.#playBegins = last?.batch.play.index === step.batch.play.index ? this.#playBegins : this.#steps.length;
		this.#batchBegins = last?.batch.index === step.batch.index ? this.#batchBegins : this.#steps.length;
		this.#steps.push(step);
	}

	/** Which start the latest step is for a host that runs it. */
	on(host: Host): number {
		return (this.#counts[host.id] ?? 0) + 1;
	}

	/** Where a fault that waits for that start in the host's batch would act. It can be before the latest step, where the task started without the host. */
	firstDue(host: Host, start: number): Step {
		let own = 1;
		for (const [index, step] of this.#steps.slice(0, this.#playBegins).entries()) {
			const {hosts, play} = step.batch;
			if (membersOf(play.hosts).has(host) ? own >= start && membersOf(hosts).has(host) : index + 1 >= start) {
				return step;
			}

			own += outcomeOf(step, host) ? 1 : 0;
		}

		const latest = this.#steps.at(-1)!;
		return membersOf(latest.batch.play.hosts).has(host) ? this.#steps[Math.max(this.#batchBegins, this.#seen[host.id] ?? 0)]! : latest;
	}
}
