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
import {shown, taskItem} from '../task-label.js';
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
	const unreached = [...new Set(steps.map(({batch}) => batch.play))].flatMap(({blocks}) => tasksOf(blocks)).filter(task => !run.has(placeOf(task)));
	return [...new Map([...steps.map(({task}) => task), ...unreached].map(task => [placeOf(task), task])).values()];
}

function offerTasks(session: Session, {label, mishap}: Choice, targets: Targets): Session {
	const items = tasksAhead(session, mishap, targets).map((task): Item => ({...taskItem(session.timeline, task), choose: current => inject(current, mishap, targets, task)}));
	const next: Item = {label: 'The next task', choose: current => inject(current, mishap, targets)};
	return items.length === 0 ? next.choose(session) : offer(session, {title: `${label}: ${listHosts(targets.hosts, 2)}, at which task?`, isSearchable: true, items: [next, ...items]});
}

function offerWhere(session: Session, choice: Choice): Session {
	// One host carries what acts on its whole batch.
	const narrow = (targets: Targets): Targets => isBatchWide(choice.mishap) ? {hosts: targets.hosts.slice(0, 1)} : targets;
	return offerTargets(session, `${choice.label}: ${isBatchWide(choice.mishap) ? 'in the batch of' : 'on'} which hosts?`, (current, targets) => offerTasks(current, choice, narrow(targets)));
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

export const offerInterventions = unlessOver(session => offer(session, {
	title: 'Step in',
	help: `Just before "${shown(session.timeline, momentOf(session).next!.name)}". end_host and end_role act on ${listHosts(targetsOf(session), 2)}.`,
	items: interventions.map(choice => ({...choice, choose: current => injectNow(current, choice.mishap)})),
}));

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
			item(verb('clear_host_errors', 'failed and unreachable hosts are readmitted')),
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
			choose: current => statuses.length === 1 ? removeFaults(current, [fault]) : offerFaultList(removeFaults(current, [fault]), index),
		})),
	});
}
