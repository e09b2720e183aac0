import {cached} from '../../base/cached.js';
import type {Batch} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import type {Moment} from '../../timeline/moment.js';
import {placeIn} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import {pipGlyphs, type Pip} from '../glyphs.js';
import {memoizeRecent} from '../memoize-recent.js';
import {
	isCounted,
	taskListIn,
	taskListOf,
	writtenOf,
	type TaskListEntry,
} from '../panes/tasks/task-list.js';
import {statusIn} from '../panes/tasks/task-runs.js';

/** A host's result for each task of the rollout play, and the last task that it ran. */
export type HostTasks = {readonly pips: readonly Pip[]; readonly latest?: string};

/** The batches that have started, of the play that the grid is grouped by. */
const startedBatches = memoizeRecent(
	({timeline, rollout, position}: Moment) =>
		timeline.source.batches.filter(
			({play, firstStep}) => play.index === rollout?.index && firstStep < position,
		),
	2,
);

const finishedLists = new WeakMap<Timeline, Map<Batch, readonly TaskListEntry[]>>();

function entriesFor(moment: Moment, host: Host): readonly TaskListEntry[] {
	const {timeline, rollout} = moment;
	const batch = startedBatches(moment).findLast(({hosts}) => placeIn(hosts, host) >= 0);
	if (!batch) {
		return rollout && placeIn(rollout.hosts, host) >= 0 ? writtenOf(rollout.blocks).entries : [];
	}

	if (batch.index === moment.batch?.index) {
		return taskListOf(moment).entries;
	}

	const lists = cached(finishedLists, timeline, () => new Map<Batch, readonly TaskListEntry[]>());
	return cached(lists, batch, () => {
		const position = batch.firstStep + timeline.stepsOf(batch).length;
		return taskListIn({timeline, batch, position}).entries;
	});
}

const known = new WeakMap<readonly TaskListEntry[], Map<Host, HostTasks>>();

export function tasksOfHost(moment: Moment, host: Host): HostTasks {
	const entries = entriesFor(moment, host);
	return cached(
		cached(known, entries, () => new Map<Host, HostTasks>()),
		host,
		() => {
			const results = entries
				.filter(entry => isCounted(entry))
				.map(({task, section, run}) => ({
					run,
					status: statusIn(run, host),
					isOptional: task.isHandler || section === 'rescue',
				}))
				// Another host's handler or rescue is not a task that this one missed.
				.filter(({status, isOptional}) => status !== undefined || !isOptional);
			return {
				pips: results.map(({status}) => status ?? 'ahead'),
				latest: results.findLast(({status}) => status && status !== 'skipped')?.run?.first.name,
			};
		},
	);
}

const worstFirst: readonly Pip[] = ['unreachable', 'failed', 'changed', 'ok', 'skipped', 'ahead'];

/** Pips in at most `width` cells. Where there are too many, each shows the worst of several. */
export function pipText(pips: readonly Pip[], width: number): string {
	const size = Math.max(0, Math.min(pips.length, width));
	const shown = Array.from({length: size}, (_, index) => {
		const [from, to] = [index, index + 1].map(edge => Math.floor((edge * pips.length) / size));
		const some = new Set(pips.slice(from, to));
		return pipGlyphs[worstFirst.find(pip => some.has(pip))!];
	});
	return shown.join(size * 2 - 1 <= width ? ' ' : '');
}
