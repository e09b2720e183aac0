import {cached} from '../base/cached.js';
import type {Outcome, Step} from '../engine/index.js';
import type {Node, Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import {isInclude, ownName, withIncludes} from '../project/tasks/as-written.js';
import type {Moment} from './moment.js';
import {outcomeOf, placeIn} from './step-counts.js';
import type {Timeline} from './timeline.js';

/**
 * How much of the rollout's work is on a host. Work is what a rollout play changes, apart from
 * drains, returns, guards, handlers and the tidying up in `rescue` and `always`.
 */
export type Release = 'old' | 'partial' | 'new' | 'unchanged' | 'rolled-back';

export type HostRelease = {
	readonly release: Release;
	/** The handlers that were notified, and have yet to run. */
	readonly waitingHandlers: readonly Task[];
	readonly hasLostHandler: boolean;
	readonly wasRescued: boolean;
};

const untouched: HostRelease = {
	release: 'old',
	waitingHandlers: [],
	hasLostHandler: false,
	wasRescued: false,
};

const looksOnly =
	/^(?:wait_for.*|uri|stat|ping|setup|slurp|find|pause|debug|assert|fail|meta|set_fact|.*_(?:info|facts))$/;
const namesCheck = /\b(?:health|check|verify|smoke|wait)\b/i;
const namesRollback =
	/\b(?:roll(?:ing)? ?back|revert|downgrade|undo|previous (?:release|version|build))\b/i;

type WrittenTask = {readonly task: Task; readonly section?: 'rescue' | 'always'};

/** The tasks of some blocks in their order, each with the section that it stands in. */
export function writtenTasks(
	nodes: readonly Node[],
	section?: WrittenTask['section'],
): WrittenTask[] {
	return nodes.flatMap(node =>
		node.kind === 'task'
			? [{task: node, section}]
			: [
					...writtenTasks(node.tasks, section),
					...writtenTasks(node.rescue, 'rescue'),
					...writtenTasks(node.always, section ?? 'always'),
				],
	);
}

const mayBeWork = ({pairs}: Timeline, task: Task) =>
	!task.implicit &&
	!task.isHandler &&
	!looksOnly.test(task.module) &&
	!namesCheck.test(ownName(task)) &&
	!pairs.of(task);

type PlayOutline = {
	readonly sections: ReadonlyMap<Task, WrittenTask['section']>;
	/** The last task that does work, and all after it. */
	readonly tail: ReadonlySet<Task>;
};

const outlines = new WeakMap<readonly Node[], PlayOutline>();

const outlineOf = (timeline: Timeline, {batch: {play}}: Step): PlayOutline =>
	cached(outlines, play.blocks, () => {
		const written = writtenTasks(play.blocks);
		const main = written.filter(({section}) => !section).map(({task}) => task);
		const last = main.findLastIndex(
			task => mayBeWork(timeline, task) && !namesRollback.test(ownName(task)),
		);
		return {
			sections: new Map(written.map(({task, section}) => [task, section])),
			tail: new Set(main.slice(Math.max(0, last))),
		};
	});

function releaseAfter(timeline: Timeline, before: Release, step: Step, {status}: Outcome): Release {
	const {task} = step;
	const {sections, tail} = outlineOf(timeline, step);
	const isChanged = status === 'changed';
	if (isChanged && before !== 'old' && namesRollback.test(step.name)) {
		return 'rolled-back';
	}

	const isTidying = withIncludes(task).some(each => sections.get(each) !== undefined);
	const didWork = isChanged && !isTidying && mayBeWork(timeline, task);
	if (!didWork && before !== 'partial') {
		return before;
	}

	// An include comes before the tasks that it loads, so it finishes nothing.
	const isDone = status !== 'failed' && status !== 'unreachable' && !isInclude(task.module);
	return tail.has(task) && isDone ? 'new' : 'partial';
}

function afterStep(timeline: Timeline, before: HostRelease, step: Step, host: Host): HostRelease {
	const outcome = step.kind === 'meta' ? undefined : outcomeOf(step, host);
	const isLost = step.decisions.some(
		({rule, hosts}) => rule === 'handler-lost' && placeIn(hosts, host) >= 0,
	);
	const isLastOfBatch = timeline.steps[step.index + 1]?.batch.index !== step.batch.index;
	const notified = new Set([...before.waitingHandlers, ...(outcome?.notified ?? [])]);
	if (outcome) {
		notified.delete(step.task);
	}

	const isRollout = timeline.pairs.isRollout(step.batch.play.play);
	return {
		release:
			outcome && isRollout ? releaseAfter(timeline, before.release, step, outcome) : before.release,
		waitingHandlers: isLost || isLastOfBatch ? [] : [...notified],
		hasLostHandler: before.hasLostHandler || isLost,
		wasRescued: before.wasRescued || outcome?.handled === 'rescued',
	};
}

/** A host's release after each step of its batches, for the first `read` steps of the run. */
type History = {read: number; readonly entries: Array<{position: number; value: HostRelease}>};

const histories = new WeakMap<Timeline, Map<Host, History>>();

/** Whether end_host, end_batch or end_play has ended a play for the host. */
export function hasEndedEarly({timeline, position}: Moment, host: Host): boolean {
	return timeline.events
		.cutsOf(host)
		.some(({step, decision}) => decision.rule === 'meta' && step.index < position);
}

/** What the rollout has done to a host so far. Each step is read once for each host asked about. */
export function releaseOf(moment: Moment, host: Host): HostRelease {
	const {timeline, position} = moment;
	const byHost = cached(histories, timeline, () => new Map<Host, History>());
	const history = cached(byHost, host, (): History => ({read: 0, entries: []}));
	for (; history.read < position; history.read++) {
		const step = timeline.steps[history.read]!;
		if (placeIn(step.batch.hosts, host) >= 0) {
			const value = afterStep(timeline, history.entries.at(-1)?.value ?? untouched, step, host);
			history.entries.push({position: history.read + 1, value});
		}
	}

	const now = history.entries.findLast(entry => entry.position <= position)?.value ?? untouched;
	// A host is often sent away because it has the release already, so it is not called old.
	if (now.release === 'old' && hasEndedEarly(moment, host)) {
		return {...now, release: 'unchanged'};
	}

	const ifComplete: Partial<Record<Release, Release>> = {old: 'unchanged', partial: 'new'};
	const isComplete = moment.progressOf(host) === 'complete' && !now.wasRescued;
	return isComplete ? {...now, release: ifComplete[now.release] ?? now.release} : now;
}
