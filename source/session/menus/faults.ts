import {faultStatuses} from '../../analysis/faults.js';
import {placeOf} from '../../analysis/outline.js';
import {describeFault} from '../../analysis/sentences/inputs.js';
import {listHosts} from '../../analysis/sentences/words.js';
import {InputError} from '../../base/input-error.js';
import type {MetaVerb} from '../../engine/inputs.js';
import {tasksOf} from '../../engine/layout.js';
import type {Task} from '../../project/playbook.js';
import {reachOf, stepsFrom} from '../aim.js';
import {
	inject, injectNow, isBatchWide, removeFaults, runIsOver, triggerOf, type Mishap, type Targets,
} from '../inject.js';
import {ask, offer, type Item} from '../overlay.js';
import {targetsOf} from '../selection.js';
import {
	momentOf, refuse, type Session, type Update,
} from '../session.js';
import {eachOnce, shown, taskItem} from '../task-label.js';
import {offerTargets} from './targets.js';

type Choice = {readonly label: string; readonly detail: string; readonly mishap: Mishap};

const verb = (name: MetaVerb, detail: string): Choice => ({label: name, detail, mishap: {kind: 'meta', verb: name}});

const interventions: readonly Choice[] = [
	verb('end_host', 'the host leaves the play'),
	verb('end_batch', 'this batch ends; the next one starts'),
	verb('end_play', 'no more batches of this play run'),
	verb('end_role', 'the host skips the rest of the role'),
	verb('flush_handlers', 'notified handlers run now'),
	{label: 'Ctrl+C', detail: 'the operator interrupts: exit 99', mishap: {kind: 'interrupt'}},
];

const failure: Choice = {label: 'Fail', detail: 'a task fails', mishap: {kind: 'fail'}};

const unlessOver = (update: Update): Update => session => momentOf(session).isEnd ? runIsOver(session) : update(session);

/** The tasks that lie ahead of some hosts, then those of their plays that only a failure would lead to. */
function tasksAhead({timeline, position}: Session, mishap: Mishap, {hosts}: Targets): Task[] {
	const reach = reachOf(new Set(hosts), triggerOf(mishap));
	const steps = [...stepsFrom(timeline, position)].filter(step => reach(step).length > 0);
	const run = new Set(timeline.steps.map(({task}) => placeOf(task)));
	const plays = [...new Set(steps.map(({batch}) => batch.play))];
	const unreached = plays.flatMap(({blocks}) => tasksOf(blocks)).filter(task => !run.has(placeOf(task)));
	return eachOnce([...steps.map(({task}) => task), ...unreached]);
}

function offerTasks(session: Session, {label, mishap}: Choice, targets: Targets): Session {
	const at = (task?: Task): Update => current => inject(current, mishap, targets, task);
	const tasks = tasksAhead(session, mishap, targets);
	if (tasks.length === 0) {
		return at()(session);
	}

	return offer(session, {
		title: `${label}: ${listHosts(targets.hosts, 2)}, at which task?`,
		verb: 'arm',
		isSearchable: true,
		items: [{label: 'The next task', choose: at()}, ...tasks.map(task => ({...taskItem(session.timeline, task), choose: at(task)}))],
	});
}

function offerWhere(session: Session, choice: Choice): Session {
	const isWide = isBatchWide(choice.mishap);
	const title = `${choice.label}: ${isWide ? 'in the batch of' : 'on'} which hosts?`;
	// One host carries what acts on its whole batch.
	return offerTargets(session, title, (current, targets) => offerTasks(current, choice, isWide ? {hosts: targets.hosts.slice(0, 1)} : targets));
}

const askHowSlow: Update = session => ask(session, {
	title: 'How slow?',
	help: 'The seconds that the task takes. Others take one.',
	submit(current, text) {
		const seconds = Number(text);
		if (!(seconds > 0 && seconds <= 1e6)) {
			throw new InputError('Give a number of seconds, such as 30.');
		}

		return offerWhere(current, {label: 'Slow', detail: '', mishap: {kind: 'slow', seconds}});
	},
});

export const offerFailure = unlessOver(session => offerTasks(session, failure, {hosts: targetsOf(session)}));

export const offerInterventions = unlessOver(session => {
	const targets = listHosts(targetsOf(session), 2);
	return offer(session, {
		title: `Step in before "${shown(session.timeline, momentOf(session).next!.name)}"`,
		verb: 'arm',
		items: interventions.map(({label, detail, mishap}) => ({
			label, detail: detail.replace('the host', () => targets), choose: current => injectNow(current, mishap),
		})),
	});
});

export const offerInjections = unlessOver(session => {
	const item = (choice: Choice): Item => ({...choice, choose: current => offerWhere(current, choice)});
	return offer(session, {
		title: 'Inject what?',
		items: [
			item(failure),
			item({label: 'Unreachable', detail: 'a host or delegate goes down', mishap: {kind: 'unreachable'}}),
			item({label: 'Reachable', detail: 'it comes back', mishap: {kind: 'reachable'}}),
			{label: 'Slow', detail: 'a task takes longer', choose: askHowSlow},
			...interventions.map(choice => item(choice)),
			item(verb('clear_host_errors', 'readmits failed and unreachable hosts')),
			item({label: 'SIGTERM', detail: 'the job is killed: exit 143', mishap: {kind: 'kill'}}),
		],
	});
});

export function offerFaultList(session: Session, cursor = 0): Session {
	const statuses = faultStatuses(momentOf(session));
	if (statuses.length === 0) {
		return refuse(session, 'No fault is set. f, u, m and i inject one.');
	}

	return offer(session, {
		title: 'Faults',
		verb: 'remove',
		cursor: Math.min(cursor, statuses.length - 1),
		items: statuses.map(({fault, status}, index) => ({
			label: describeFault(fault),
			detail: status.replace('-', ' '),
			choose(current) {
				const removed = removeFaults(current, [fault]);
				return statuses.length === 1 ? removed : offerFaultList(removed, index);
			},
		})),
	});
}
