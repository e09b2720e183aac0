import type {Play, Prompt, Task} from '../../project/playbook.js';
import {everyTask, sectionsOf} from '../../project/playbook/load-blocks.js';
import {assertionsOf, writtenText} from '../../project/tasks/as-written.js';
import {fromJson, toJson, toText} from '../../template/convert.js';
import {Unknown, type Value} from '../../template/values.js';
import {Assumptions} from '../assumptions.js';
import {isAbort} from '../guesses/condition-words.js';
import type {Json} from '../inputs.js';
import type {VariableScope} from '../variables/scope.js';
import type {PlayContext} from './play-context.js';
import {renderSetting} from './play-keywords.js';

/** An answer is text, whatever the type of the default (found-prompt-defaults). */
function defaultAnswer(
	{default: written, at}: Prompt,
	play: Play,
	scope: VariableScope,
): Value | undefined {
	const setting = written === undefined ? undefined : {value: written, at};
	const value = setting && renderSetting('default', setting, scope, new Assumptions(play))?.value;
	return value === undefined ? undefined : toText(value);
}

const comparison = /^(\w+)(?: ?\| ?\w+)* ?(==|!=|in|not in) ?[[(]?["'](\w+)["']/;
const truthTest = /^(not )?\(?(\w+) ?\| ?bool\)?$/;

/** The answers without which a task stops the play, as far as its conditions plainly say. */
export function answersWantedBy(task: Task, name: string): string[] {
	const stops = isAbort(task);
	const conditions = stops ? task.when.map(({value}) => value) : assertionsOf(task);
	return conditions.flatMap(condition => {
		const text = writtenText(condition).trim();
		const [, compared, test, word] = comparison.exec(text) ?? [];
		const [, negation, tested] = truthTest.exec(text) ?? [];
		const isNegative = negation !== undefined || test === '!=' || test === 'not in';
		return (compared ?? tested) === name && isNegative === stops ? (word ?? 'yes') : [];
	});
}

/** Whoever runs a playbook that asks "Are you sure?" does not take its default of no. */
function confirmation({name, default: written}: Prompt, play: Play): string | undefined {
	const declines = /^(?:n|no|false)$/i.test(writtenText(written ?? ''));
	const tasks = declines ? [...everyTask(sectionsOf(play))] : [];
	// With more conditions, the answer is an override that a usual run has no need of.
	const isGate = (task: Task) => task.when.length === (isAbort(task) ? 1 : 0);
	return tasks
		.filter(task => isGate(task))
		.flatMap(task => answersWantedBy(task, name))
		.find(word => /^(?:y|yes)$/i.test(word));
}

/** Nobody is at the keyboard: a prompt is confirmed or gives its default, or else is unknown. */
export function answerPrompts(
	{play, program, prompted}: PlayContext,
	scope: VariableScope,
	assumptions: Assumptions,
): void {
	for (const prompt of play.prompts.filter(({name}) => !program.project.extraVars.has(name))) {
		const {name, at, isPrivate} = prompt;
		const unknown = new Unknown('prompt', name);
		const usual =
			prompt.default === undefined || isPrivate ? null : (toJson(prompt.default) as Json);
		const assumed = confirmation(prompt, play) ?? usual;
		const query = {kind: 'prompt', at, expression: name, unknown} as const;
		const answer = assumptions.settle({...query, assumed}, scope);
		const value =
			answer === usual ? (defaultAnswer(prompt, play, scope) ?? unknown) : toText(fromJson(answer));
		prompted.set(name, value);
		if (isPrivate) {
			program.secrets.noteVariable(name, value);
		}
	}
}
