import {InputError} from '../../base/input-error.js';
import {didYouMean} from '../../base/suggest.js';
import type {Task} from '../../project/playbook.js';
import type {Slot} from '../play/slot.js';
import type {StepDecisions} from './step-decisions.js';
import type {BatchState} from './batch-state.js';
import type {DueHandlers} from './due-handlers.js';
import {handlersFor, nameOf} from './find-handlers.js';
import type {Notifications, Runner} from './runner.js';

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

/** Each name once, in the order first notified. */
function namesIn(latest: Notifications): readonly string[] {
	if (!latest.earlier) {
		return latest.names;
	}

	const lists = [];
	for (let link: Notifications | undefined = latest; link; link = link.earlier) {
		lists.push(link.names);
	}

	return [...new Set(lists.reverse().flat())];
}

/** The handlers that a host would have to run if it flushed now. */
function dueAtFlush({notified, notifications}: Runner, batch: BatchState): DueHandlers {
	if (!notifications) {
		return notified;
	}

	// Hosts with one notification share its list of handlers.
	const names = namesIn(notifications);
	return notified.with(
		names.length === 1
			? handlersFor(names[0]!, batch)
			: names.flatMap(name => handlersFor(name, batch)),
	);
}

/** During a flush a handler is marked at once, and runs in this flush if it stands further on. */
export function notify(runner: Runner, names: readonly string[], batch: BatchState): void {
	if (runner.flush) {
		const most = batch.release.has('handlerNotifiesFirstOnly') ? 1 : undefined;
		const found = names.flatMap(name => handlersFor(name, batch).slice(0, most));
		batch.setNotified(runner, runner.notified.with(found));
		return;
	}

	const earlier = runner.notifications;
	if (names.some(name => !earlier?.names.includes(name))) {
		runner.notifications = {names, earlier};
	}
}

export function startFlush(runner: Runner, batch: BatchState): void {
	batch.setNotified(runner, dueAtFlush(runner, batch));
	runner.notifications = undefined;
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
		const others = runner.notified.without(handler);
		batch.setNotified(runner, staysDue ? others.with([handler]) : others);
	}
}

export function reportLostHandlers(batch: BatchState, decisions: StepDecisions): void {
	for (const runner of batch.runners) {
		for (const {task: handler} of dueAtFlush(runner, batch).list()) {
			decisions.decideFor(runner.host, handler, hosts => ({rule: 'handler-lost', hosts, handler}));
		}
	}
}
