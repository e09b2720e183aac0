import type {Host} from '../../project/project.js';
import {compilePattern, globSource} from '../../template/python/regex.js';
import type {Dict} from '../../template/values.js';
import {ownName, taskName} from '../../project/tasks/as-written.js';
import type {Batch} from '../steps.js';
import {gatheredMark} from '../variables/facts.js';
import {lineageOf} from '../variables/role-variables.js';
import type {World} from '../run/world.js';
import {hasBrokenConnection} from '../task/connection-check.js';
import type {StartedPlay} from '../play/start-play.js';
import {BatchState} from './batch-state.js';
import {Cursor} from './cursor.js';
import {newRunner} from './runner.js';

/**
 * The place just before the first task that --start-at-task names, with facts still to be gathered.
 * It cannot see into includes. Starting at a play's very first task gathers facts whatever
 * gather_facts says (found-start-at-first-task-gathers).
 */
export function findStart(
	wanted: string,
	{compiled: {start, gathering}, context}: StartedPlay,
): Cursor | undefined {
	const pattern = compilePattern(globSource(wanted));
	const isWanted = (name: string) => name === wanted || Boolean(pattern.search(name));
	const passesFlushes = !context.program.release.has('flushesAlways');
	let isFirst = true;
	for (let cursor = start; cursor.next.slot; cursor = cursor.next) {
		const {task, isMarker, verb} = cursor.next.slot;
		if (!isMarker && (isWanted(ownName(task)) || isWanted(taskName(task)))) {
			return gathering && (isFirst || start.next.slot === gathering)
				? Cursor.detour(gathering, cursor)
				: cursor;
		}

		isFirst &&= passesFlushes && isMarker && verb === 'flush_handlers';
	}

	return undefined;
}

const hasGathered = (host: Host, {facts}: World) =>
	(facts.get('ansible_facts', host) as Dict | undefined)?.has(gatheredMark);

/**
 * A host that failed earlier starts the batch already failed. One that was unreachable waits at the
 * start, in case its errors are cleared.
 */
export function startBatch(
	world: World,
	play: StartedPlay,
	record: Batch,
	start: Cursor,
): BatchState {
	const {compiled} = play;
	const first = start.next.slot;
	// Whatever stands in the place of fact gathering goes with it (found-smart-tags).
	const isGathering =
		play.gathersOnce && first?.task.at === play.run.play.gatherFacts.at && !first.isMarker;
	const runners = record.hosts.map((host, batchIndex) => {
		// Ansible dies here of a broken group_vars or host_vars file, whether or not a task reads from
		// it.
		world.inventory.groupVariables(host, play.run.play.folder);
		world.inventory.hostVariables(host, play.run.play.folder);
		const runner = newRunner(
			host,
			batchIndex,
			isGathering && hasGathered(host, world) ? start.next : start,
		);
		runner.isUnreachable = world.unreachable.has(host);
		runner.isRemoved = runner.isUnreachable || world.failed.has(host);
		if (world.failed.has(host)) {
			runner.cursor = compiled.start.failed;
		}

		return runner;
	});

	// Included tasks and those under `roles` are made afresh for each batch, and so are named afresh
	// (found-role-tasks-named-each-batch).
	for (const slot of world.taskNames.keys()) {
		const {includedBy, isHandler, role} = slot.task;
		const isUnderRoles = !isHandler && lineageOf(role).at(-1)?.isListed;
		if (includedBy ?? isUnderRoles) {
			world.taskNames.delete(slot);
		}
	}

	const batch = new BatchState(world, play, record, runners);
	batch.brokenConnections = new Set(record.hosts.filter(host => hasBrokenConnection(host, batch)));
	return batch;
}
