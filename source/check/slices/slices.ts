import {printable} from '../../base/printable.js';
import {cached} from '../../base/cached.js';
import {isInclude, ownName, taskName} from '../../project/tasks/as-written.js';
import {placeOf} from '../../project/tasks/outline.js';
import type {RunOptions} from '../../engine/index.js';
import {flagWords} from '../../explain/command-line.js';
import {joinSentences} from '../../explain/words.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import {SliceJudge, type SliceVerdict} from './slice-verdicts.js';
import {plainTags} from './tag-and-task-names.js';

/** The flag that makes a run partial. */
export type SliceFlag = {
	readonly flag: '--tags' | '--skip-tags' | '--start-at-task';
	readonly value: string;
};

export type Slice = SliceFlag &
	Pick<SliceVerdict, 'verdict' | 'why' | 'at' | 'missed'> & {
		readonly args: readonly string[];
		/** With this tag as well, it completes. */
		readonly addTag?: string;
	};

/** Past this many tags, only those of the task that is missed are tried as a cure. */
const mostTagsTried = 16;

function tagsIn({project, plays}: Timeline): string[] {
	const rendered = plays.flatMap(({tasks}) =>
		tasks.flatMap(({task, tags}) => (task.implicit ? [] : tags)),
	);
	return [
		...new Set([
			...rendered,
			...project.allTasks().flatMap(task => (task.implicit ? [] : plainTags(task))),
		]),
	].sort();
}

/** Ansible starts at the first task of that name, and cannot see into a dynamic include. */
function startsIn({plays, steps}: Timeline): string[] {
	const reached = new Set(steps.map(({task}) => placeOf(task)));
	const names = new Map<string, string>();
	const taken = new Set<string>();
	for (const {task} of plays
		.flatMap(({tasks}) => tasks)
		.filter(({task}) => !task.implicit && reached.has(placeOf(task)))) {
		if (task.name !== undefined || !isInclude(task.module)) {
			cached(names, taskName(task), () =>
				taken.has(ownName(task)) ? taskName(task) : ownName(task),
			);
			taken.add(ownName(task));
		}
	}

	return [...new Set(names.values())];
}

export const listSlices = (full: Timeline): SliceFlag[] => [
	...(['--tags', '--skip-tags'] as const).flatMap(flag =>
		tagsIn(full).map(value => ({flag, value})),
	),
	...startsIn(full).map(value => ({flag: '--start-at-task' as const, value})),
];

/** As if the flag were added to the command line. */
function withSliceFlag(options: RunOptions, {flag, value}: SliceFlag): RunOptions {
	if (flag === '--start-at-task') {
		return {...options, startAtTask: value};
	}

	const key = flag === '--tags' ? 'tags' : 'skipTags';
	return {...options, [key]: [...(options[key] ?? []), value]};
}

export function* judgeSlices(full: Timeline, sliceFlags: readonly SliceFlag[]): Generator<Slice> {
	const {setup, project} = full;
	const sliceJudge = new SliceJudge(full);
	const tags = sliceFlags.filter(({flag}) => flag === '--tags').map(({value}) => value);
	const verdictOf = (sliceFlag: SliceFlag, options = setup.options) =>
		sliceJudge.judge(
			openTimeline({...setup, options: withSliceFlag(options, sliceFlag)}, project),
			sliceFlag,
		);
	const verdicts = new Map<string, SliceVerdict>();
	const completesWith = (sliceFlag: SliceFlag, tag: string) =>
		cached(verdicts, [sliceFlag.value, tag].sort().join(','), () =>
			verdictOf(sliceFlag, withSliceFlag(setup.options, {flag: '--tags', value: tag})),
		).verdict === 'completes';
	for (const sliceFlag of sliceFlags) {
		const {verdict, why, at, missed} = verdictOf(sliceFlag);
		const isCurable = sliceFlag.flag === '--tags' && (verdict === 'fails' || verdict === 'strands');
		// A task's own tags come after those that it inherits, and bring in less.
		const candidates = isCurable
			? new Set([
					...(missed ? plainTags(missed).reverse() : []),
					...(tags.length > mostTagsTried ? [] : tags),
				])
			: [];
		const addTag = [...candidates].find(
			tag => tag !== sliceFlag.value && completesWith(sliceFlag, tag),
		);
		yield {
			...sliceFlag,
			args: flagWords([sliceFlag.flag, sliceFlag.value]),
			verdict,
			at,
			missed,
			addTag,
			why: printable(
				joinSentences([why, addTag && `It completes with --tags ${sliceFlag.value},${addTag}.`]),
			),
		};
	}
}
