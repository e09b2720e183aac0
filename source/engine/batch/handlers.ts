import {cached} from '../../base/cached.js';
import {InputError} from '../../base/input-error.js';
import {didYouMean} from '../../base/suggest.js';
import type {Task} from '../../project/playbook.js';
import {renderName} from '../render-name.js';
import {VariableScope} from '../variables/scope.js';
import type {Slot} from '../play/slot.js';
import type {StepDecisions} from './step-decisions.js';
import type {BatchState} from './batch-state.js';
import {none, type Runner} from './runner.js';

const matches = new WeakMap<readonly Slot[], Map<string, readonly Slot[]>>();

/** A handler's name is rendered with no host in view. */
const nameOf = (handler: Slot, batch: BatchState) =>
	renderName(handler.task.name ?? '', new VariableScope(handler, {world: batch.world, batch}));

/** A handler answers to its name or its topic alone, or after its role's full or short name. */
const spellingsOf = (name: string, {role}: Task) =>
	role ? [name, `${role.label} : ${name}`, `${role.name.split('.').at(-1)} : ${name}`] : [name];

/** Handlers by the block that lists them. Each item of a looped include_role brings its own. */
function inBlocks(handlers: readonly Slot[]): Slot[][] {
	const blocks: Slot[][] = [];
	for (const slot of handlers) {
		const first = blocks.at(-1)?.[0]!.task;
		if (first && first !== slot.task && first.listedIn === slot.task.listedIn) {
			blocks.at(-1)!.push(slot);
		} else {
			blocks.push([slot]);
		}
	}

	return blocks;
}

function search(notification: string, batch: BatchState): Slot[] {
	const latestFirst = inBlocks(batch.handlers)
		.reverse()
		.flat()
		.map(slot => ({slot, name: nameOf(slot, batch)}));
	const named = latestFirst.find(
		({slot, name}) => name !== '' && spellingsOf(name, slot.task).includes(notification),
	);
	const listening = latestFirst.filter(({slot: {task}}) =>
		batch.release.has('topicsWithRole')
			? task.listen.some(topic => spellingsOf(topic, task).includes(notification))
			: task.listen.includes(notification),
	);
	const distinct = listening.filter(
		({name}, index) =>
			name === '' ||
			batch.release.has('listenersOfOneName') ||
			listening.findIndex(other => other.name === name) === index,
	);
	const found = [...(named ? [named] : []), ...distinct];
	// A role that is not installed may well have the handler that is missing.
	const standIn = latestFirst.filter(({slot}) => slot.task.standsInFor).slice(0, 1);
	return [...new Set((found.length > 0 ? found : standIn).map(({slot}) => slot))];
}

/**
 * The handler of that name, and all that listen to it. Of two with one name, the later block's
 * wins, and within a block the first (found-handlers-of-one-name).
 */
function handlersFor(notification: string, batch: BatchState): readonly Slot[] {
	const known = cached(matches, batch.handlers, () => new Map<string, readonly Slot[]>());
	return cached(known, notification, () => search(notification, batch));
}

/** The handlers that a task's notifications reach. Ansible dies of one that reaches none. */
export function notifiedBy(
	task: Task,
	notifications: readonly string[],
	batch: BatchState,
): Task[] {
	const {program} = batch.world;
	const missing = notifications.find(notification => handlersFor(notification, batch).length === 0);
	if (missing !== undefined) {
		const error = new InputError(`There is no handler "${missing}".`, {
			at: task.keywords.notify?.at ?? task.at,
			hint:
				didYouMean(
					missing,
					batch.handlers.flatMap(handler => [nameOf(handler, batch), ...handler.task.listen]),
				) ?? 'Add it under handlers, or have one listen to that name.',
		});
		if (program.project.config.errorOnMissingHandler) {
			throw error;
		}

		program.warn(error);
	}

	return [
		...new Set(
			notifications
				.flatMap(notification => handlersFor(notification, batch))
				.map(handler => handler.task),
		),
	];
}

function withHandlers(
	notified: readonly Slot[],
	notifications: readonly string[],
	batch: BatchState,
): readonly Slot[] {
	if (notifications.length === 0) {
		return notified;
	}

	// Hosts with one notification then share its list of handlers.
	if (notified.length === 0 && notifications.length === 1) {
		return handlersFor(notifications[0]!, batch);
	}

	return [...new Set([...notified, ...notifications.flatMap(name => handlersFor(name, batch))])];
}

/** During a flush a handler is marked at once, and runs in this flush if it stands further on. */
export function notify(runner: Runner, notifications: readonly string[], batch: BatchState): void {
	if (runner.flush) {
		const most = batch.release.has('handlerNotifiesFirstOnly') ? 1 : undefined;
		const found = notifications.flatMap(name => handlersFor(name, batch).slice(0, most));
		batch.setNotified(runner, [...new Set([...runner.notified, ...found])]);
	} else if (runner.notifications.length === 0) {
		runner.notifications = notifications;
	} else if (notifications.some(notification => !runner.notifications.includes(notification))) {
		runner.notifications = [...new Set([...runner.notifications, ...notifications])];
	}
}

export function startFlush(runner: Runner, batch: BatchState): void {
	batch.setNotified(runner, withHandlers(runner.notified, runner.notifications, batch));
	runner.notifications = none;
	runner.flush = {handlers: batch.handlers, index: runner.nextFlushStart};
	runner.nextFlushStart = 0;
}

/**
 * A handler that one host has run for all is no longer due on any. `passed` were about to run it.
 */
export function settleRunOnceHandler(
	handler: Slot,
	passed: readonly Runner[],
	batch: BatchState,
): void {
	const staysDue = batch.release.has('runOnceHandlerStaysDue');
	for (const runner of staysDue ? passed : batch.runners) {
		const others = runner.notified.filter(other => other !== handler);
		batch.setNotified(runner, staysDue ? [...others, handler] : others);
	}
}

export function reportLostHandlers(batch: BatchState, decisions: StepDecisions): void {
	for (const {host, notified, notifications} of batch.runners) {
		for (const {task: handler} of withHandlers(notified, notifications, batch)) {
			decisions.decideFor(host, handler, hosts => ({rule: 'handler-lost', hosts, handler}));
		}
	}
}
