import {cached} from '../../base/cached.js';
import {formatPosition} from '../../base/position.js';
import type {Answer, Assumption, Step} from '../../engine/index.js';
import {describeAssumption} from '../../explain/inputs.js';
import {bareName} from '../../explain/task-results.js';
import {quote, shorten, withPlace} from '../../explain/words.js';
import type {Task} from '../../project/playbook.js';
import {isCommandModule} from '../../project/playbook/module-names.js';
import type {Host} from '../../project/project.js';
import {writtenText} from '../../project/tasks/as-written.js';
import {placeOf} from '../../project/tasks/outline.js';
import {refersTo} from '../../project/tasks/references.js';
import {referenceTo} from '../../timeline/task-references.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {DecidingTasks} from './deciding-tasks.js';
import {isOfDueWork} from './reboot-required.js';

/** A guess of the healthy run, taken the other way. */
export type Turn = {
	/** The step of the healthy run at which it was made. */
	readonly step: Step;
	readonly answers: readonly Answer[];
	/** What is then so, as a clause. */
	readonly premise: string;
	/** What the healthy run took for granted, as a sentence. */
	readonly guess: string;
	/** A `fail` task that stops a host. That is an ordinary fault, so what follows is certain. */
	readonly isGate: boolean;
	/** It only makes an update or a reboot due. */
	readonly makesWorkDue?: boolean;
};

/** Where the guess is answered. A task that is to run needs all its conditions to hold. */
const placeToAnswer = ({at, kind, assumed}: Assumption, task: Task) =>
	formatPosition(kind === 'when' && !assumed && task.when.length > 1 ? task.at : at);

function turnOf(healthy: Timeline, step: Step, assumption: Assumption, host: Host): Turn {
	const {at, expression, assumed} = assumption;
	const isGate = step.task.module === 'fail' && assumed === false;
	const condition = quote(shorten(expression.replaceAll(/\s+/g, ' ').trim(), 70));
	return {
		step,
		answers: [
			{
				kind: 'assumption',
				at: placeToAnswer(assumption, step.task),
				value: !assumed,
				...(isGate ? {host: host.name} : {}),
			},
		],
		premise: isGate
			? `${quote(bareName(step))} says no on ${host.name}`
			: `${withPlace(condition, at)} is ${!assumed}`,
		guess: describeAssumption({assumption, at: formatPosition(at)}),
		isGate,
		makesWorkDue: assumed === false && isOfDueWork(healthy, assumption),
	};
}

function turnsOfConditions(healthy: Timeline, deciding: DecidingTasks): Turn[] {
	const {events, pairs} = healthy;
	const turns = new Map<string, Turn>();
	for (const {step, assumption, hosts} of events.assumed) {
		const {task, batch} = step;
		const {kind, at, expression, assumed, followsFailure} = assumption;
		const skipsRestart = assumed === false && pairs.restartsOf(task).length > 0;
		const decides =
			kind === 'when'
				? deciding.decidesByRunning(task) || skipsRestart
				: kind === 'changed_when' && deciding.decidesByChanging(task);
		if (decides && !followsFailure) {
			// What a gate does depends on how many batch-mates its host has.
			const setting = task.module === 'fail' ? [batch.play.index, batch.hosts.length] : [];
			const key = JSON.stringify([formatPosition(at), expression, assumed, ...setting]);
			cached(turns, key, () => turnOf(healthy, step, assumption, hosts[0]!));
		}
	}

	return [...turns.values()];
}

/** A command always reports a change, unless it is told how to see that none is needed. */
const alwaysChanges = ({module, args}: Task) =>
	isCommandModule(module) && !/\b(?:creates|removes)\b/.test(writtenText(args));

function isChangeGuessed({setup, pairs}: Timeline, {task, outcomes}: Step): boolean {
	const isAnswered = setup.answers.some(
		answer => answer.kind === 'result' && 'changed' in answer.fields && refersTo(answer.task, task),
	);
	// A drain that changes nothing found its host drained already, and took nothing out.
	const isSettled =
		isAnswered || task.changedWhen.length > 0 || alwaysChanges(task) || pairs.of(task);
	return !isSettled && outcomes.some(({status}) => status === 'changed');
}

function unchanged(healthy: Timeline, steps: readonly Step[]): Turn {
	const step = steps[0]!;
	const names = steps.map(each => quote(bareName(each))).join(' or ');
	return {
		step,
		answers: steps.map(({task}) => ({
			kind: 'result',
			task: referenceTo(healthy, task),
			fields: {changed: false},
		})),
		premise: steps.length > 1 ? `none of ${names} changes anything` : `${names} changes nothing`,
		guess: `${formatPosition(step.task.at)}: ${names} is taken to change something.`,
		isGate: false,
	};
}

/** Each task alone, and those of a play together, since a handler runs if any one notifies it. */
function turnsOfChanges(healthy: Timeline, deciding: DecidingTasks): Turn[] {
	const byPlay = new Map<number, Map<string, Step>>();
	for (const step of healthy.steps) {
		if (deciding.decidesByChanging(step.task) && isChangeGuessed(healthy, step)) {
			const firsts = cached(byPlay, step.batch.play.index, () => new Map<string, Step>());
			cached(firsts, placeOf(step.task), () => step);
		}
	}

	return [...byPlay.values()].flatMap(firsts => {
		const steps = [...firsts.values()];
		const tested = steps.filter(({task}) => task.register !== undefined && steps.length > 1);
		return [...tested.map(step => [step]), steps].map(some => unchanged(healthy, some));
	});
}

/** Every guess that decides whether a drain, a return, a guard, a `fail` or an `end_*` runs. */
export const listTurns = (healthy: Timeline, deciding: DecidingTasks): Turn[] =>
	[...turnsOfConditions(healthy, deciding), ...turnsOfChanges(healthy, deciding)].sort(
		(a, b) => Number(b.isGate) - Number(a.isGate),
	);
