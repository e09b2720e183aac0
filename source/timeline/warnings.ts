import type {Notice} from '../base/input-error.js';
import {didYouMean} from '../base/suggest.js';
import {hasTask} from '../project/check-references.js';
import {ownName} from '../project/tasks/as-written.js';
import {refersTo} from '../project/tasks/references.js';
import {maskNotice} from '../secrets/source-lines.js';
import type {Moment} from './moment.js';
import type {Timeline} from './timeline.js';

const specialTags = new Set(['all', 'always', 'never', 'tagged', 'untagged']);

/** Ansible takes a mistyped tag in silence, and then runs nothing, or everything. */
function unknownTags({setup: {options}, project}: Timeline): Notice[] {
	// A tag that is a template could be any.
	const isUnknown = (tag: string) =>
		!specialTags.has(tag) &&
		!hasTask(project, ({tags}) => tags.some(each => each === tag || typeof each !== 'string'));
	return [...(options.tags ?? []), ...(options.skipTags ?? [])]
		.filter(tag => isUnknown(tag))
		.map(tag => ({
			message: `No task has the tag "${tag}".`,
			hint: didYouMean(
				tag,
				project.allTasks().flatMap(({tags}) => tags as string[]),
			),
		}));
}

function unknownStartTask(timeline: Timeline): Notice[] {
	const {
		setup: {
			options: {startAtTask: name, tags, skipTags},
		},
		project,
		fleet,
	} = timeline;
	const runsNothing = () => fleet.length > 0 && timeline.at(0).isEnd && !timeline.ending!.stop;
	if (name === undefined || !runsNothing()) {
		return [];
	}

	const byTags = (tags ?? skipTags) ? ', or at a task that the tags leave out' : '';
	const hint = hasTask(project, task => refersTo(name, task))
		? `Ansible cannot start at a handler, or inside an include_tasks or include_role${byTags}.`
		: didYouMean(
				name,
				project.allTasks().map(task => ownName(task)),
			);
	return [{message: `--start-at-task finds no task "${name}", so nothing runs.`, hint}];
}

const skippedAlways = ({setup: {options}, project}: Timeline): Notice[] =>
	options.skipTags?.includes('always') && hasTask(project, task => task.isHandler)
		? [
				{
					message:
						"--skip-tags always also skips Ansible's own flush of handlers, " +
						'so only a meta: flush_handlers runs them.',
				},
			]
		: [];

const unusedAnswers = ({source}: Timeline): Notice[] =>
	source.unusedAnswers.map(at => ({
		message: `The answer for ${at} is not used: this run assumes nothing there.`,
		hint: 'Give FILE:LINE as the list of assumptions prints it.',
	}));

/**
 * What the user should know of their files and flags. Those that the run itself raises come only at
 * its end.
 */
export function warningsAt({timeline, isEnd}: Moment): Notice[] {
	const {project, source} = timeline;
	const ofFlags = [
		...unknownTags(timeline),
		...unknownStartTask(timeline),
		...skippedAlways(timeline),
	];
	const notices = [
		...project.warnings,
		...ofFlags,
		...(isEnd ? [...source.warnings, ...unusedAnswers(timeline)] : []),
	];
	return notices.map(notice => maskNotice(project, notice));
}
