import {cached} from '../base/cached.js';
import {formatPosition} from '../base/position.js';
import {makesGroups, writtenArgument, writtenText} from '../project/tasks/as-written.js';
import type {Assumption, PlayRun} from '../engine/index.js';
import type {Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import {assumptionKey} from './event-index.js';
import type {Moment} from './moment.js';
import type {Timeline} from './timeline.js';

/** The guesses made at one place in the playbook. `position` is just after the first of them. */
export type AssumptionGroup = {
	readonly assumption: Assumption;
	readonly at: string;
	readonly position: number;
	readonly hosts: readonly Host[];
};

/** Whether an assumption chose the run's path. The other kinds only let a healthy run pass. */
export const steers = ({kind}: Assumption): boolean =>
	!['assert', 'until', 'failed_when', 'fact', 'loop'].includes(kind);

const wordsIn = (text: string): string[] => text.match(/[\w-]+/g) ?? [];

/**
 * Whether a task adds hosts to a group that a play's pattern names, in full or as in `web_{{ colour
 * }}`.
 */
export const fillsGroupOf = (pattern: string, task: Task): boolean =>
	makesGroups(task) &&
	['groups', 'groupname', 'group', 'key'].some(name => {
		const text = writtenText(writtenArgument(task, name) ?? '');
		const stem = /^[\w-]+(?={{)/.exec(text)?.[0];
		return wordsIn(pattern).some(
			group => wordsIn(text).includes(group) || (stem !== undefined && group.startsWith(stem)),
		);
	});

/** The unknown conditions under which hosts were put in a group that the play runs on. */
export const groupGuesses = ({events}: Timeline, {pattern, index}: PlayRun): Assumption[] =>
	events.assumed
		.filter(
			({step: {task, batch}, assumption}) =>
				assumption.kind === 'when' && batch.play.index < index && fillsGroupOf(pattern, task),
		)
		.map(({assumption}) => assumption);

export function assumptionsAt({timeline, position, next}: Moment): AssumptionGroup[] {
	const groups = new Map<
		string,
		{assumption: Assumption; position: number; parts: Array<readonly Host[]>}
	>();
	const add = (key: string, assumption: Assumption, first: number, hosts: readonly Host[]) => {
		cached(groups, key, () => ({assumption, position: first, parts: []})).parts.push(hosts);
	};

	// A play's keywords and prompts are settled before its first step.
	for (const run of timeline.source.plays.filter(
		({index}) => index <= (next?.batch.play.index ?? Infinity),
	)) {
		for (const assumption of run.assumptions) {
			add(
				assumptionKey(assumption),
				assumption,
				timeline.source.batches.find(({play}) => play.index >= run.index)?.firstStep ?? position,
				run.hosts,
			);
		}
	}

	for (const {step, assumption, key, hosts} of timeline.events.assumed) {
		if (step.index >= position) {
			break;
		}

		add(key, assumption, step.index + 1, hosts);
	}

	return [...groups.values()]
		.sort((a, b) => a.position - b.position)
		.map(({assumption, position, parts}) => ({
			assumption,
			position,
			at: formatPosition(assumption.at),
			// Most callers only count the groups.
			get hosts() {
				return [...new Set(parts.flat())];
			},
		}));
}
