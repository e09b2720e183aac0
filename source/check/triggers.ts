import {printable} from '../base/printable.js';
import {cached} from '../base/cached.js';
import type {Position} from '../base/position.js';
import type {Step} from '../engine/index.js';
import {bareName} from '../explain/task-results.js';
import {capitalise, count, formatNumber, joinWords, quote, shorten} from '../explain/words.js';
import type {Trial, TrialKind, Trials} from './sweep/trials.js';
import type {Finding} from './finding.js';
import {ruleOf} from './findings/index.js';

/** A kind of fault at a task that brings a finding about, in one batch or more. */
export type Trigger = {
	readonly fault: TrialKind | 'guess';
	readonly task: string;
	readonly bareName: string;
	readonly at: Position;
};

/** A task that only a later batch runs still takes its place among those of the first. */
export const inPlayOrder = (a: Step, b: Step): number =>
	a.batch.play.index - b.batch.play.index ||
	a.index - a.batch.firstStep - (b.index - b.batch.firstStep);

export const triggerAt = (step: Step, fault: Trigger['fault']): Trigger => ({
	fault,
	task: step.name,
	bareName: bareName(step),
	at: step.task.at,
});

export function triggersOf(all: readonly Trial[]): Trigger[] {
	const firsts = new Map<string, Trials>();
	for (const {trials} of all) {
		cached(firsts, `${trials.kind} ${trials.reference}`, () => trials);
	}

	return [...firsts.values()]
		.sort((a, b) => inPlayOrder(a.step, b.step))
		.map(({kind, step}) => triggerAt(step, kind));
}

const faultWords: Readonly<Record<Trigger['fault'], string>> = {
	fail: 'a failure',
	unreachable: 'a host going down',
	end_host: 'end_host',
	end_batch: 'end_batch',
	end_play: 'end_play',
	interrupt: 'Ctrl+C',
	release: 'a failure on every host',
	guess: 'a guess that goes the other way',
};

const either = (words: readonly string[]) => joinWords(words, 'or');

function listTasks(names: readonly string[], isVerbose: boolean): string {
	const quoted = names.map(name => quote(isVerbose ? name : shorten(name, 60)));
	return isVerbose || names.length <= 3
		? either(quoted)
		: `any of ${formatNumber(names.length)} tasks, from ${quoted[0]} to ${quoted.at(-1)}`;
}

/** A sentence for each kind of fault that brings a finding about. */
export function describeTriggers({kind, triggers}: Finding, isVerbose = false): string[] {
	const failing = new Set(triggers.filter(({fault}) => fault === 'fail').map(({at}) => at));
	const goesWithoutSaying = ({fault, at}: Trigger) => fault === 'release' && failing.has(at);
	const faultsByTasks = new Map<string, string[]>();
	const wording = ruleOf(kind).blamesDelegate
		? {...faultWords, unreachable: 'a delegate going down'}
		: faultWords;
	for (const [fault, words] of Object.entries(wording)) {
		const tasks = triggers
			.filter(trigger => trigger.fault === fault && !goesWithoutSaying(trigger))
			.map(trigger => (isVerbose ? trigger.task : trigger.bareName));
		if (tasks.length > 0) {
			cached(faultsByTasks, listTasks(tasks, isVerbose), (): string[] => []).push(words);
		}
	}

	return [...faultsByTasks].map(([tasks, faults]) =>
		printable(`${capitalise(either(faults))} at ${tasks}.`),
	);
}

export function describeReach({faults, mostHosts, example}: Finding): string[] {
	const harm = mostHosts > 1 ? `; the worst affects ${count(mostHosts, 'host')}` : '';
	return example ? [`${count(faults, 'fault')} in all${harm}.`] : [];
}
