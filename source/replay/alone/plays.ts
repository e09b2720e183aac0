import type {Host} from '../../project/project.js';
import type {LoggedBatch, LoggedRun, LoggedTask} from '../log/logged-run.js';
import {inNameOrder} from '../log/run-builder.js';

/** A batch with the hosts that show in it, and the tasks that are worth a step. */
export type ShownBatch = LoggedBatch & {readonly hosts: readonly Host[]};

export type ShownPlay = {readonly name: string; readonly batches: ShownBatch[]};

const unnamedPlay = '(a play that the log does not name)';

function hostsIn(tasks: readonly LoggedTask[]): readonly Host[] {
	const lists = [...new Set(tasks.map(({hosts}) => hosts))];
	return lists.length === 1 ? lists[0]! : inNameOrder(new Set(lists.flat()));
}

/**
 * Gathers a run's batches into plays. Ansible prints the same banner for each batch, so banners of
 * one name are one play until a host comes round again.
 */
export function playsOf({batches, ending}: LoggedRun): ShownPlay[] {
	const plays: ShownPlay[] = [];
	// A banner with no results is a meta task or a hidden one, unless the log stops at it.
	const underWay = ending.kind === 'recap' ? undefined : batches.at(-1)?.tasks.at(-1);
	const seen = new Set<Host>();
	for (const [index, batch] of batches.entries()) {
		const tasks = batch.tasks.filter(task => task.hosts.length > 0 || task === underWay);
		const hosts = hostsIn(tasks);
		const name = batch.play ?? batches[index + 1]?.play ?? unnamedPlay;
		if (hosts.length === 0) {
			continue;
		}

		if (plays.at(-1)?.name !== name || hosts.some(host => seen.has(host))) {
			plays.push({name, batches: []});
			seen.clear();
		}

		plays.at(-1)!.batches.push({...batch, tasks, hosts});
		for (const host of hosts) {
			seen.add(host);
		}
	}

	return plays;
}

/** A play's tasks, each name once, in an order that agrees with all its batches. */
export function tasksInOrder({batches}: ShownPlay): LoggedTask[] {
	type Link = {task?: LoggedTask; next?: Link};
	const head: Link = {};
	const links = new Map<string, Link>();
	for (const {tasks} of batches) {
		let previous = head;
		for (const task of tasks) {
			if (!links.has(task.name)) {
				previous.next = {task, next: previous.next};
				links.set(task.name, previous.next);
			}

			previous = links.get(task.name)!;
		}
	}

	const ordered = [];
	for (let link = head.next; link; link = link.next) {
		ordered.push(link.task!);
	}

	return ordered;
}
