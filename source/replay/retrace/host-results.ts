import {cached} from '../../base/cached.js';
import type {Outcome, Step} from '../../engine/index.js';
import type {Host, Inventory} from '../../project/project.js';
import type {LoggedBatch, LoggedResult, LoggedRun, LoggedTask} from '../log/logged-run.js';

/** One result in a simulation. */
export type Simulated = {readonly step: Step; readonly index: number; readonly outcome: Outcome};

/** One result in a log. */
export type Logged = {
	readonly batch: LoggedBatch;
	readonly task: LoggedTask;
	readonly index: number;
	readonly result: LoggedResult;
};

/**
 * Each host's results in order. They are kept as numbers, the place of a task in the run and of the
 * host in the task, and become objects for one host at a time.
 */
export class Trails<Entry> {
	private readonly places = new Map<Host, number[]>();

	constructor(
		lists: Iterable<readonly Host[]>,
		private readonly entryAt: (task: number, index: number) => Entry,
	) {
		const trailsOfList = new Map<readonly Host[], number[][]>();
		let task = 0;
		for (const hosts of lists) {
			const trails = cached(trailsOfList, hosts, () =>
				hosts.map(host => cached(this.places, host, () => [])),
			);
			for (const [index, trail] of trails.entries()) {
				trail.push(task, index);
			}

			task++;
		}
	}

	get hosts(): Iterable<Host> {
		return this.places.keys();
	}

	of(host: Host): Entry[] {
		const places = this.places.get(host) ?? [];
		const entries = [];
		for (let at = 0; at < places.length; at += 2) {
			entries.push(this.entryAt(places[at]!, places[at + 1]!));
		}

		return entries;
	}
}

export const simulatedTrails = (steps: readonly Step[]): Trails<Simulated> =>
	new Trails(
		steps.map(({kind, hosts}) => (kind === 'meta' ? [] : hosts)),
		(task, index) => ({step: steps[task]!, index, outcome: steps[task]!.outcomes[index]!}),
	);

/** The trails of a log, for the hosts of a project. */
export function loggedTrails({batches}: LoggedRun, inventory: Inventory): Trails<Logged> {
	const tasks = batches.flatMap(batch => batch.tasks.map(task => ({batch, task})));
	const lists = new Map<readonly Host[], readonly Host[]>();
	return new Trails(
		tasks.map(({task: {hosts}}) =>
			cached(lists, hosts, () => hosts.map(({name}) => inventory.host(name))),
		),
		(place, index) => {
			const {batch, task} = tasks[place]!;
			return {batch, task, index, result: task.results[index]!};
		},
	);
}
