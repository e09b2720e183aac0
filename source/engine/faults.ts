import type {Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import type {Fault} from './inputs.js';
import type {Ledger} from './ledger.js';
import {membersOf} from './members.js';
import type {BatchState} from './play/batch-state.js';
import type {Runner} from './play/runner.js';
import {hostsNamed} from './references.js';
import type {Batch} from './steps.js';
import {namesTask, refersTo, splitOccurrence} from './task-reference.js';
import type {World} from './world.js';

export const faultKey = (fault: Fault): string => JSON.stringify([fault.kind, fault.host, fault.task, 'verb' in fault && fault.verb, 'seconds' in fault && fault.seconds]);

/** A task about to start on some hosts. `name` is its own, rendered. */
export type Arrival = {readonly task: Task; readonly name: string; readonly runners: readonly Runner[]};

/** The faults that bear on a task as it starts. */
export type Due = {readonly signal?: Fault; readonly onHosts: ReadonlyArray<{readonly fault: Fault; readonly isFor: (host: Host) => boolean}>};

const nothingDue: Due = {onHosts: []};

/** Whether a fault on these hosts is this batch's business. A host outside the play, such as a delegate, is every batch's. */
export function concerns(hosts: readonly Host[], batch: Batch): boolean {
	const named = membersOf(hosts);
	return batch.hosts.some(host => named.has(host)) || hosts.some(host => !membersOf(batch.play.hosts).has(host));
}

/** Decides when each fault acts. */
export class Faults {
	/** How often a fault's task has started on each host, for those that wait for a later start. */
	#starts = new Map<string, Map<Host, number>>();
	/** The hosts that each fault has already taken down or brought back. */
	#spent = new Map<string, Set<Host>>();

	constructor(private readonly faults: readonly Fault[]) {}

	/** Takes down the hosts that are down from the start. */
	open(world: World, ledger: Ledger): void {
		for (const fault of this.faults.filter(({task}) => task === undefined)) {
			this.#connect(fault, hostsNamed(fault.host, world.inventory), world, ledger);
		}
	}

	/** The verbs that stand before this task for these hosts. */
	verbsBefore(arrival: Arrival, batch: BatchState): Array<Fault & {kind: 'meta'}> {
		return this.faults.filter((fault): fault is Fault & {kind: 'meta'} => fault.kind === 'meta'
			&& (fault.verb !== 'end_role' || arrival.task.role !== undefined)
			&& refersTo(fault.task, arrival.task, arrival.name)
			&& arrival.runners.some(({host}) => this.#isTime(fault, arrival, host))
			&& concerns(hostsNamed(fault.host, batch.world.inventory), batch.record));
	}

	/** Notes that a task starts: hosts go down or come back now, and the rest is for the task to act on. */
	start(arrival: Arrival, batch: BatchState, ledger: Ledger): Due {
		const matching = this.faults.filter(({task}) => task !== undefined && refersTo(task, arrival.task, arrival.name));
		if (matching.length === 0) {
			return nothingDue;
		}

		let signal: Fault | undefined;
		const onHosts: Array<Due['onHosts'][number]> = [];
		for (const fault of matching) {
			const hosts = hostsNamed(fault.host, batch.world.inventory);
			const ready = new Set(arrival.runners.map(({host}) => host).filter(host => this.#isTime(fault, arrival, host)));
			if (fault.kind === 'fail' || fault.kind === 'slow') {
				onHosts.push({fault, isFor: host => ready.has(host) && membersOf(hosts).has(host)});
			} else if (ready.size > 0 && fault.kind !== 'meta' && concerns(hosts, batch.record)) {
				if (fault.kind === 'interrupt' || fault.kind === 'kill') {
					signal ??= fault;
				} else {
					const isHere = (host: Host) => membersOf(batch.record.hosts).has(host) || !membersOf(batch.play.run.hosts).has(host);
					this.#connect(fault, hosts.filter(host => isHere(host)), batch.world, ledger);
				}
			}

			this.#countStart(fault, arrival);
		}

		return {signal, onHosts};
	}

	/** What has happened so far, with other faults to come. */
	fork(faults = this.faults): Faults {
		const fork = new Faults(faults);
		fork.#starts = new Map([...this.#starts].map(([key, starts]) => [key, new Map(starts)]));
		fork.#spent = new Map([...this.#spent].map(([key, hosts]) => [key, new Set(hosts)]));
		return fork;
	}

	#firstStart({task: reference = ''}: Fault, {task, name}: Arrival): number {
		const {from} = splitOccurrence(reference);
		return from > 1 && !namesTask(reference, task, name) ? from : 1;
	}

	#isTime(fault: Fault, arrival: Arrival, host: Host): boolean {
		const from = fault.task?.includes('#') ? this.#firstStart(fault, arrival) : 1;
		return from === 1 || (this.#starts.get(faultKey(fault))?.get(host) ?? 0) + 1 >= from;
	}

	#countStart(fault: Fault, arrival: Arrival): void {
		if (this.#firstStart(fault, arrival) > 1) {
			const starts = this.#starts.get(faultKey(fault)) ?? new Map<Host, number>();
			for (const {host} of arrival.runners) {
				starts.set(host, (starts.get(host) ?? 0) + 1);
			}

			this.#starts.set(faultKey(fault), starts);
		}
	}

	#connect(fault: Fault, named: readonly Host[], {down}: World, ledger: Ledger): void {
		const spent = this.#spent.get(faultKey(fault)) ?? new Set();
		const hosts = named.filter(host => !spent.has(host));
		const isUp = fault.kind === 'reachable';
		for (const host of hosts) {
			spent.add(host);
			down[isUp ? 'delete' : 'add'](host);
		}

		this.#spent.set(faultKey(fault), spent);
		if (hosts.length > 0) {
			ledger.fire(fault);
			ledger.decide({
				rule: 'connection', hosts, isUp, fault,
			});
		}
	}
}
