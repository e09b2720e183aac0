import {cached} from '../base/cached.js';
import {formatPosition} from '../base/position.js';
import {printable} from '../base/printable.js';
import {
	answersWantedBy,
	couldBeFact,
	isCommonFact,
	isSetByTask,
	missingVariableOf,
	otherProfiles,
	type Assumption,
	type RunOptions,
	type Step,
} from '../engine/index.js';
import {
	ownName,
	setsVariable,
	sourceOf,
	withIncludes,
	writtenText,
} from '../project/tasks/as-written.js';
import {placeOf} from '../project/tasks/outline.js';
import {isVariableName, unlessBroken} from '../project/playbook/nodes.js';
import {groupGuesses} from '../timeline/assumptions.js';
import type {HostFailure} from '../timeline/event-index.js';
import {openTimeline, type Timeline} from '../timeline/timeline.js';
import {shellWord} from './command-line.js';
import {listSome, quote} from './words.js';

// The flags in these hints are meant to be pasted, so they hold no value that could be secret.

const mostHints = 3;
const mostNames = 8;
/** 2.18 comes first, since its templating accepts all that 2.19's does. */
const olderReleases = [18, 19, 17, 16, 15, 14, 13, 12, 11, 10, 9].map(minor => `2.${minor}`);

/** The newest release for each older kind of templating. */
const olderTemplating = ['2.18', '2.8'];

/** A flag that may mend a run. Where it `lacks` something, its value holds a word in capitals. */
export type Remedy = {
	readonly flag:
		'-e' | '--assume' | '--result' | '--facts' | '--limit' | '--hosts' | '--ansible-version';
	readonly value: string;
	/** What the user has to type. */
	readonly lacks?: string;
};

/** Advice for a run that fails with no fault. The text ends with its remedy, if it has one. */
export type AnswerHint = {readonly text: string; readonly remedy?: Remedy};

/** Suggests what may mend one kind of failure, in words that follow the name of the task. */
type Hinter = (hostFailure: HostFailure, timeline: Timeline) => AnswerHint | undefined | false | '';

const advise = (words: string, remedy: Remedy): AnswerHint => ({
	text: `${words} ${remedy.flag} ${shellWord(remedy.value)}`,
	remedy,
});
const assume = ({at}: Assumption, value: string): Remedy => ({
	flag: '--assume',
	value: `${formatPosition(at)}=${value}`,
});
const variable = (name: string, value?: string): Remedy => ({
	flag: '-e',
	value: `${name}=${value ?? 'VALUE'}`,
	lacks: value === undefined ? 'The value that a real run is given.' : undefined,
});
const letsTaskRun = ({kind, assumed}: Assumption) => kind === 'when' && assumed === true;

/**
 * Whether a run with other options gets the host through the task, as many times as it came to it
 * here.
 */
function passesWith(
	options: Partial<RunOptions>,
	{step: failed, host}: HostFailure,
	{setup, project, steps}: Timeline,
): boolean {
	const outcomeAt = (step?: Step) =>
		step && placeOf(step.task) === placeOf(failed.task)
			? step.outcomes[step.hosts.findIndex(({name}) => name === host.name)]
			: undefined;
	let turnsLeft = steps.slice(0, failed.index + 1).filter(step => outcomeAt(step)).length;
	const {source} = openTimeline({...setup, options: {...setup.options, ...options}}, project);
	for (let index = 0; index < source.steps.length || source.advance();) {
		const step = source.steps[index];
		const outcome = outcomeAt(step);
		if (outcome && --turnsLeft === 0) {
			return outcome.status !== 'failed';
		}

		index += step ? 1 : 0;
	}

	return source.ending!.exitCode === 0;
}

const otherRelease: Hinter = (hostFailure, timeline) => {
	const {
		step: {task},
		outcome: {failure},
	} = hostFailure;
	const isTemplatingError =
		failure?.cause === 'template' && !isVariableName(failure.undefinedName ?? '');
	const releases = sourceOf(task).includes('ansible_version')
		? olderReleases
		: isTemplatingError
			? olderTemplating
			: [];
	const release = releases.find(ansibleVersion =>
		// Another release may not be able to read the project at all.
		unlessBroken(() => passesWith({ansibleVersion}, hostFailure, timeline)),
	);
	return (
		release &&
		advise(
			`fails under Ansible ${timeline.project.release.version} ` +
				`and passes under ${release}. If the project runs on that, add`,
			{flag: '--ansible-version', value: release},
		)
	);
};

const otherSystem: Hinter = (hostFailure, timeline) => {
	const assumed = hostFailure.outcome.assumptions?.find(({kind}) => kind === 'fact')?.assumed;
	const profile =
		typeof assumed === 'string' &&
		otherProfiles(timeline.project).find(facts => passesWith({facts}, hostFailure, timeline));
	return (
		profile &&
		advise(`fails on the ${assumed} profile of facts and passes with`, {
			flag: '--facts',
			value: profile,
		})
	);
};

/** The unknown `when` that let the task run: its own, or that of an include which led to it. */
const wrongGuess: Hinter = ({step, outcome}, {events}) => {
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

const guessedFlag: Hinter = ({step}, {events}) => {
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

const unansweredPrompt: Hinter = ({step: {task, batch}}) => {
	const source = sourceOf(task);
	const name = batch.play.assumptions.find(
		({kind, expression}) => kind === 'prompt' && source.includes(expression),
	)?.expression;
	const isPrivate = batch.play.play.prompts.some(
		prompt => prompt.name === name && prompt.isPrivate,
	);
	const [wanted] = name && !isPrivate ? answersWantedBy(task, name) : [];
	return (
		name &&
		advise(`reads ${name}, which is typed at a prompt. Answer it with`, variable(name, wanted))
	);
};

const missingLimit: Hinter = ({step: {task}}, {setup}) =>
	setup.options.limit === undefined &&
	sourceOf(task).includes('ansible_limit') &&
	advise('reads ansible_limit. For the whole inventory, add', {flag: '--limit', value: 'all'});

const missingGroup: Hinter = ({step}, {events}) => {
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

/**
 * The variable that a template lacked, or whose absence is all that an assert or a fail tests for.
 */
function missingNameOf({step: {task}, outcome: {failure}}: HostFailure): string | undefined {
	switch (failure?.cause) {
		case 'template': {
			// An extra variable is seen through `hostvars` too.
			return missingVariableOf(failure)?.name;
		}

		case 'assert': {
			return /^(\w+) is defined$/.exec(failure.expression ?? '')?.[1];
		}

		case 'fail': {
			return /^(\w+) is (?:not |un)defined$/.exec(writtenText(task.when.at(-1)?.value ?? ''))?.[1];
		}

		default: {
			return undefined;
		}
	}
}

const missingFact: Hinter = (hostFailure, {steps}) => {
	const name = missingNameOf(hostFailure);
	const hasFacts = () =>
		steps.some(
			({index, task}) =>
				index < hostFailure.step.index && /^(?:setup|gather_facts)$/.test(task.module),
		);
	return (
		isCommonFact(name ?? '') &&
		!hasFacts() && {text: `reads ${name}, and no facts have been gathered.`}
	);
};

/** Under `serial`, a play has not yet gathered the facts of its later batches. */
const factOfOtherHost: Hinter = ({outcome}, {project}) => {
	const missing = missingVariableOf(outcome.failure);
	const setting = project.config.factCaching.endsWith('memory') ? 'set fact_caching and ' : '';
	return (
		missing?.isOfOtherHost &&
		couldBeFact(missing.name) && {
			text:
				`reads ${missing.name} of a host whose facts have not been gathered. Gather them in an ` +
				`earlier play, or if real runs cache facts, ${setting}add --facts FOLDER.`,
		}
	);
};

/** What else a run would lack once it had `name`, so that the user need not find out one by one. */
function missingAfter(name: string, {setup, project}: Timeline): string[] {
	const expectedSource = (each: string) => project.expectedSource(each) ?? 'site';
	const timeline = openTimeline(setup, {...project, expectedSource});
	timeline.finish();
	const assumed = timeline.events.assumed.flatMap(({assumption}) => assumption.variable ?? []);
	return [...new Set(assumed)].filter(each => each !== name && !project.expectedSource(each));
}

const missingVariable: Hinter = (hostFailure, timeline) => {
	const name = missingNameOf(hostFailure);
	if (!name || isSetByTask(name, timeline.project)) {
		return undefined;
	}

	const later = unlessBroken(() => missingAfter(name, timeline)) ?? [];
	const others = listSome(later, mostNames);
	const words =
		later.length > 0
			? `needs ${name}, and the run goes on to need ${others}. If a real run is given them, start with`
			: `needs ${name}. If a real run is given that, give it here too:`;
	return advise(words, variable(name));
};

/** A playbook often ships a value, such as `version: latest`, that its own check refuses. */
const refusedValue: Hinter = ({step: {task}, outcome: {failure}}, {project}) => {
	const lastCondition = failure?.cause === 'fail' ? writtenText(task.when.at(-1)?.value ?? '') : '';
	const condition = failure?.cause === 'assert' ? failure.expression : lastCondition;
	const name = /^(?:not )?(\w+)(?: ?\| ?\w+(?:\([^()]*\))?)*(?:$| ?[!=<>]| (?:not )?in )/.exec(
		condition ?? '',
	)?.[1];
	const isGivenByUser = (each: string) =>
		isVariableName(each) &&
		!/^(?:ansible_|inventory_|item$|groups$|group_names$)/.test(each) &&
		!isSetByTask(each, project);
	return (
		name &&
		isGivenByUser(name) &&
		advise(`refuses the value of ${name}. If a real run is given another, add`, variable(name))
	);
};

function hintFor(hostFailure: HostFailure, timeline: Timeline): AnswerHint[] {
	for (const hinter of [
		otherRelease,
		otherSystem,
		unansweredPrompt,
		missingLimit,
		missingGroup,
		wrongGuess,
		guessedFlag,
		factOfOtherHost,
		missingFact,
		missingVariable,
		refusedValue,
	]) {
		const advice = hinter(hostFailure, timeline);
		if (advice) {
			return [{...advice, text: `${quote(printable(hostFailure.step.name))} ${advice.text}`}];
		}
	}

	return [];
}

/** Which hosts a guess put in a group may not be the ones that a real run would. */
function groupHints(timeline: Timeline): AnswerHint[] {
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

/** A sample inventory often lacks the groups that a rollout names. */
function hostHints({setup, source, pairs, ending}: Timeline): AnswerHint[] {
	const rollouts = source.plays.filter(({play}) => pairs.isRollout(play));
	const isSkipped = rollouts.length > 0 && rollouts.every(({hosts}) => hosts.length === 0);
	const isChosen = setup.options.limit !== undefined || setup.sources.hostCount !== undefined;
	if (!isSkipped || isChosen || source.log || ending!.exitCode !== 0) {
		return [];
	}

	const problem = `No host is in ${quote(rollouts[0]!.pattern)}.`;
	const words = `${problem} Add some to the inventory, or leave that out and use`;
	return [advise(words, {flag: '--hosts', value: '3'})];
}

/**
 * A rescue often ends in a `fail` of its own, and the failure that it caught is the one to mend.
 */
function rescuedBefore(
	{step: last, host}: HostFailure,
	{steps}: Timeline,
): HostFailure | undefined {
	const earlier = last.task.module === 'fail' ? steps.slice(last.batch.firstStep, last.index) : [];
	for (const step of earlier.reverse()) {
		const outcome = step.outcomes[step.hosts.indexOf(host)];
		if (outcome?.handled === 'rescued') {
			return outcome.fault ? undefined : {step, host, outcome};
		}
	}

	return undefined;
}

function hintsFor(timeline: Timeline): AnswerHint[] {
	timeline.finish();
	const own = [...timeline.events.hostFailures.values()]
		.flat()
		.filter(({outcome}) => outcome.status === 'failed' && !outcome.fault);
	const byTask = new Map(own.map(hostFailure => [hostFailure.step.task, hostFailure]));
	const hints = [...byTask.values()]
		.slice(0, mostHints)
		.flatMap(hostFailure => hintFor(rescuedBefore(hostFailure, timeline) ?? hostFailure, timeline));
	const byText = new Map(
		[...hints, ...groupHints(timeline), ...hostHints(timeline)].map(each => [each.text, each]),
	);
	return [...byText.values()]
		.slice(0, mostHints)
		.map(each => ({...each, text: printable(each.text)}));
}

const hintsByRun = new WeakMap<Timeline, AnswerHint[]>();

/**
 * The answers that may mend a run which fails with no fault injected, or which had to guess at its
 * plays' hosts.
 */
export const hintsOf = (timeline: Timeline): AnswerHint[] =>
	cached(hintsByRun, timeline, () => hintsFor(timeline));

export const suggestAnswers = (timeline: Timeline): string[] =>
	hintsOf(timeline).map(({text}) => text);
