import {printable} from '../../base/printable.js';
import {faultStatuses} from '../../timeline/fault-status.js';
import {placeOf} from '../../project/tasks/outline.js';
import {tasksOf, triggerOf, type Batch, type MetaVerb} from '../../engine/index.js';
import {describeFault} from '../../explain/inputs.js';
import {listHosts} from '../../explain/words.js';
import type {Timeline} from '../../timeline/timeline.js';
import {InputError} from '../../base/input-error.js';
import type {Task} from '../../project/playbook.js';
import {reachOf, stepsFrom} from '../fault-placement.js';
import {
	inject,
	injectNow,
	isBatchWide,
	removeFaults,
	runIsOver,
	type FaultChoice,
	type Targets,
} from '../inject.js';
import {openPrompt, openMenu, type MenuItem} from '../overlay.js';
import {targetsOf} from '../selection.js';
import {momentOf, withError, type Session, type Update} from '../session.js';
import {eachOnce, taskItem} from '../task-label.js';
import {offerTargets} from './targets.js';

type Choice = {readonly label: string; readonly detail: string; readonly fault: FaultChoice};

const verb = (name: MetaVerb, detail: string): Choice => ({
	label: name,
	detail,
	fault: {kind: 'meta', verb: name},
});

const interventions: readonly Choice[] = [
	verb('end_host', 'the host leaves the play'),
	verb('end_batch', 'this batch ends; the next one starts'),
	verb('end_play', 'no more batches of this play run'),
	verb('end_role', 'the host skips the rest of the role'),
	verb('flush_handlers', 'notified handlers run now'),
	{label: 'Ctrl+C', detail: 'the operator interrupts: exit 99', fault: {kind: 'interrupt'}},
];

const failure: Choice = {label: 'Fail', detail: 'a task fails', fault: {kind: 'fail'}};

const unlessOver =
	(update: Update): Update =>
	session =>
		momentOf(session).isEnd ? runIsOver(session) : update(session);

/**
The tasks that the hosts have still to run, followed by the tasks of their plays that this run
never takes them to.
*/
function tasksAhead(
	timeline: Timeline,
	from: number,
	fault: FaultChoice,
	{hosts}: Targets,
): Task[] {
	const reach = reachOf(new Set(hosts), triggerOf(fault));
	const theirs = [...stepsFrom(timeline, 0)].filter(step => reach(step).length > 0);
	const steps = theirs.filter(({index}) => index >= from);
	const run = new Set(theirs.map(({task}) => placeOf(task)));
	const plays = [...new Set(steps.map(({batch}) => batch.play))];
	const unreached = plays
		.flatMap(({blocks}) => tasksOf(blocks))
		.filter(task => !run.has(placeOf(task)));
	return eachOnce([...steps.map(({task}) => task), ...unreached]);
}

/** Asks for a task from here on, or from the start of a later batch. */
function offerTasks(
	session: Session,
	{label, fault}: Choice,
	targets: Targets,
	batch?: Batch,
): Session {
	const from = batch?.firstStep ?? session.position;
	const at =
		(task?: Task): Update =>
		current =>
			inject(current, fault, targets, {task, from});
	const tasks = tasksAhead(session.timeline, from, fault, targets);
	if (tasks.length === 0) {
		return at()(session);
	}

	return openMenu(session, {
		title: `${label}: ${listHosts(targets.hosts, 2)}, at which task?`,
		verb: 'arm',
		isSearchable: true,
		items: [
			{label: batch ? `As batch ${batch.number + 1} starts` : 'The next task', choose: at()},
			...tasks.map(task => ({...taskItem(task), choose: at(task)})),
		],
	});
}

/**
Asks for the batch first where the target is a delegate, which runs the same task in every batch.
*/
function offerWhen(session: Session, choice: Choice, targets: Targets): Session {
	const {timeline, position} = session;
	const moment = momentOf(session);
	const isForAll =
		triggerOf(choice.fault) === 'batch' && !targets.hosts.some(host => moment.isInFleet(host));
	const later = isForAll
		? timeline.source.batches.filter(
				({firstStep, play}) => firstStep >= position && play.batches.length > 1,
			)
		: [];
	if (later.length === 0) {
		return offerTasks(session, choice, targets);
	}

	const item = (label: string, detail: string, batch?: Batch): MenuItem => ({
		label,
		detail,
		choose: current => offerTasks(current, choice, targets, batch),
	});
	return openMenu(session, {
		title: `${choice.label}: ${listHosts(targets.hosts, 2)}, in which batch?`,
		isSearchable: true,
		items: [
			item('From here', 'at the next task, or a later one'),
			...later.map(batch => item(`batch ${batch.number + 1}`, listHosts(batch.hosts, 4), batch)),
		],
	});
}

function offerWhere(session: Session, choice: Choice): Session {
	const isWide = isBatchWide(choice.fault);
	const title = `${choice.label}: ${isWide ? 'in the batch of' : 'on'} which hosts?`;
	const suitsDelegates = choice.fault.kind === 'unreachable' || choice.fault.kind === 'reachable';
	// A fault that acts on a whole batch is set on just one of its hosts.
	return offerTargets(session, title, suitsDelegates, (current, targets) =>
		offerWhen(current, choice, isWide ? {hosts: targets.hosts.slice(0, 1)} : targets),
	);
}

const askHowSlow: Update = session =>
	openPrompt(session, {
		title: 'How slow?',
		help: 'The seconds that the task takes. Others take one.',
		submit(current, text) {
			const seconds = Number(text);
			if (!(seconds > 0 && seconds <= 1e6)) {
				throw new InputError('Give a number of seconds, such as 30.');
			}

			return offerWhere(current, {label: 'Slow', detail: '', fault: {kind: 'slow', seconds}});
		},
	});

export const offerFailure = unlessOver(session =>
	offerTasks(session, failure, {hosts: targetsOf(session)}),
);

export const offerInterventions = unlessOver(session => {
	const targets = listHosts(targetsOf(session), 2);
	return openMenu(session, {
		title: `Step in before "${printable(momentOf(session).next!.name)}"`,
		verb: 'arm',
		items: interventions.map(({label, detail, fault}) => ({
			label,
			detail: detail.replace('the host', () => targets),
			choose: current => injectNow(current, fault),
		})),
	});
});

export const offerInjections = unlessOver(session => {
	const item = (choice: Choice): MenuItem => ({
		...choice,
		choose: current => offerWhere(current, choice),
	});
	return openMenu(session, {
		title: 'Inject what?',
		items: [
			item(failure),
			item({
				label: 'Unreachable',
				detail: 'a host or delegate goes down',
				fault: {kind: 'unreachable'},
			}),
			item({label: 'Reachable', detail: 'it comes back', fault: {kind: 'reachable'}}),
			{label: 'Slow', detail: 'a task takes longer', choose: askHowSlow},
			...interventions.map(choice => item(choice)),
			item(verb('clear_host_errors', 'readmits failed and unreachable hosts')),
			item({label: 'SIGTERM', detail: 'the job is killed: exit 143', fault: {kind: 'kill'}}),
		],
	});
});

export function offerFaultList(session: Session, cursor = 0): Session {
	const statuses = faultStatuses(momentOf(session));
	if (statuses.length === 0) {
		return withError(session, 'No fault is armed. Press f, u, m or i to inject one.');
	}

	return openMenu(session, {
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
