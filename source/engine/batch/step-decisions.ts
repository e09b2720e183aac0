import type {Host} from '../../project/project.js';
import type {Fault} from '../inputs.js';
import type {Decision} from '../steps.js';

/** What is decided between the start of one step and the next. */
export class StepDecisions {
	readonly made: Decision[] = [];
	readonly fired: Fault[] = [];
	private groups: Map<unknown, Host[]> | undefined;

	decide<Made extends Decision>(decision: Made): Made {
		this.made.push(decision);
		return decision;
	}

	/** Hosts with the same `topic` share one decision. */
	decideFor(host: Host, topic: unknown, describe: (hosts: readonly Host[]) => Decision): void {
		this.groups ??= new Map();
		const hosts = this.groups.get(topic);
		if (hosts) {
			hosts.push(host);
		} else {
			this.groups.set(topic, [host]);
			this.decide(describe(this.groups.get(topic)!));
		}
	}

	fire(fault: Fault): void {
		if (!this.fired.includes(fault)) {
			this.fired.push(fault);
		}
	}
}
