import {formatPosition} from '../../base/position.js';
import {isInclude, makesGroups} from '../../project/tasks/as-written.js';
import {placeOf} from '../../project/tasks/outline.js';
import type {Step} from '../../engine/index.js';
import type {Task} from '../../project/playbook.js';
import {fillsGroupOf} from '../../timeline/assumptions.js';
import {quote} from '../../explain/words.js';
import {hostsThatRan} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {SliceVerdict} from './slice-verdicts.js';
import {named, plainTags} from './tag-and-task-names.js';

type Cause = Omit<SliceVerdict, 'verdict'>;

function onIncludes(includes: readonly Step[], tag: string): Cause | undefined {
	const entered = includes.find(step => hostsThatRan(step).length > 0)?.task;
	if (entered) {
		return {
			at: entered.at,
			why:
				`The tag is on the include ${named(entered)} only, ` +
				`and the tasks inside do not inherit it. ` +
				`Give it to them with apply: {tags: ${tag}}, or import them.`,
		};
	}

	const skipped = includes.at(0)?.task;
	return (
		skipped && {
			at: skipped.at,
			why: `The include ${named(skipped)} has the tag, but is skipped on every host.`,
		}
	);
}

function inEmptiedPlay(
	full: Timeline,
	slice: Timeline,
	kept: ReadonlySet<string>,
	tagged: readonly Step[],
): Cause | undefined {
	const emptied = new Set(
		slice.source.plays.filter(({hosts}) => hosts.length === 0).map(({index}) => index),
	);
	const play = tagged.find(({batch}) => emptied.has(batch.play.index))?.batch.play;
	if (!play) {
		return undefined;
	}

	const skipped = full.steps
		.filter(
			({task, batch}) =>
				batch.play.index < play.index && makesGroups(task) && !kept.has(placeOf(task)),
		)
		.map(({task}) => task);
	const missed = skipped.find(task => fillsGroupOf(play.pattern, task)) ?? skipped.at(-1);
	return (
		missed && {
			at: missed.at,
			missed,
			why:
				`The play on ${quote(play.pattern)} has no hosts, ` +
				`because this run skips ${named(missed)}. ` +
				`Tag that task always, and those that it depends on.`,
		}
	);
}

function insideInclude(tagged: readonly Step[]): Cause | undefined {
	const include = tagged.find(({task}) => task.includedBy)?.task.includedBy;
	return (
		include && {
			at: include.at,
			why:
				`The tag is inside the include ${named(include)}, which lacks it, ` +
				`so the file is never read. Tag the include too.`,
		}
	);
}

function unreached(written?: Task): Cause {
	const place = written ? ` (one is at ${formatPosition(written.at)})` : '';
	return {at: written?.at, why: `No task with this tag is reached on these hosts${place}.`};
}

/** Why a `--tags` run does no work, if so. `kept` has the places of the tasks that it runs. */
export function emptyVerdict(
	full: Timeline,
	slice: Timeline,
	kept: ReadonlySet<string>,
	tag: string,
): SliceVerdict | undefined {
	const hasTag = (task: Task) => plainTags(task).includes(tag);
	// What is tagged `always` runs whatever is asked for, so it shows nothing about this tag.
	const asked = slice.steps.filter(
		({task}) => !task.implicit && (hasTag(task) || !plainTags(task).includes('always')),
	);
	if (asked.some(({task}) => !isInclude(task.module))) {
		return undefined;
	}

	const tagged = full.steps.filter(({task}) => hasTag(task));
	const cause =
		onIncludes(asked, tag) ??
		inEmptiedPlay(full, slice, kept, tagged) ??
		insideInclude(tagged) ??
		unreached(slice.project.allTasks().find(task => hasTag(task)));
	return {verdict: 'empty', ...cause};
}
