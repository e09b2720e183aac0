// Hints that answer a guess.
import {formatPosition} from '../../base/position.js';
import type {Assumption, Step} from '../../engine/index.js';
import {ownName, setsVariable, sourceOf, withIncludes} from '../../project/tasks/as-written.js';
import {groupGuesses} from '../../timeline/assumptions.js';
import type {Timeline} from '../../timeline/timeline.js';
import {advise, type AnswerHint, type Hinter, type Remedy} from './remedy.js';

const assume = ({at}: Assumption, value: string): Remedy => ({
	flag: '--assume',
	value: `${formatPosition(at)}=${value}`,
});
const letsTaskRun = ({kind, assumed}: Assumption) => kind === 'when' && assumed === true;

/** The unknown `when` that let the task run: its own, or that of an include which led to it. */
export const wrongGuess: Hinter = ({step, outcome}, {events}) => {
	const includes = withIncludes(step.task.includedBy);
	const inherited = events.assumed
		.filter(event => includes.includes(event.step.task))
		.map(({assumption}) => assumption);
	const guess = [...inherited, ...(outcome.assumptions ?? [])].findLast(assumption =>
		letsTaskRun(assumption),
	);
	return (
		guess &&
		advise('ran only on an assumption. If it would be skipped, add', assume(guess, 'false'))
	);
};

export const guessedFlag: Hinter = ({step}, {events}) => {
	const words = sourceOf(step.task).match(/\w+/g) ?? [];
	const flagSetAt = ({task}: Step) =>
		task.module === 'set_fact' ? words.find(word => setsVariable(task, word)) : undefined;
	const event = events.assumed.findLast(
		each => each.step.index < step.index && letsTaskRun(each.assumption) && flagSetAt(each.step),
	);
	return (
		event &&
		advise(
			`reads ${flagSetAt(event.step)}, which was set only on an assumption. ` +
				'If it would not be, add',
			assume(event.assumption, 'false'),
		)
	);
};

export const missingGroup: Hinter = ({step}, {events}) => {
	const guess =
		/\bgroups\b/.test(sourceOf(step.task)) &&
		events.assumed.findLast(
			event => event.assumption.kind === 'group' && event.step.index < step.index,
		)?.assumption;
	return (
		guess &&
		advise('reads the groups, and the name of one is unknown. Give it with', {
			...assume(guess, 'GROUP'),
			lacks: 'The name of the group.',
		})
	);
};

/** Which hosts a guess put in a group may not be the ones that a real run would. */
export function groupHints(timeline: Timeline): AnswerHint[] {
	return timeline.source.plays
		.flatMap(play => groupGuesses(timeline, play))
		.flatMap(({unknown: {subject}}) => {
			const [registered, ...keys] = /^[\w.]*/.exec(subject)![0].split('.');
			const source =
				keys.length > 0 && timeline.steps.find(({task}) => task.register === registered)?.task;
			const fields = `${keys.map(key => `{"${key}": `).join('')}VALUE${'}'.repeat(keys.length)}`;
			return source
				? advise(
						`Which hosts a play runs on is a guess, for want of ${subject}. ` +
							'Give it for each host:',
						{
							flag: '--result',
							value: `HOST@${ownName(source)}=${fields}`,
							lacks: 'Put a host or a pattern in place of HOST, and JSON in place of VALUE.',
						},
					)
				: [];
		});
}
