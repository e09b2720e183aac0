import {printable} from '../base/printable.js';
import {cached} from '../base/cached.js';
import {taskName} from '../project/tasks/as-written.js';
import type {Decision, Outcome, PlayRun, Step} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {isTrouble} from '../timeline/event-index.js';
import type {Moment} from '../timeline/moment.js';
import {isRunning} from '../timeline/step-source.js';
import {countStatuses, statuses} from '../timeline/step-counts.js';
import {resultClause, stepName} from './task-results.js';
import {explainWithoutStep, explainDecision} from './decisions.js';
import {
	capitalise,
	count,
	formatNumber,
	hostsDo,
	joinSentences,
	joinWords,
	quote,
} from './words.js';
import {describeNewShortfalls} from './services.js';

export function describeCounts(step: Pick<Step, 'outcomes'>): string {
	const counts = countStatuses(step);
	return statuses
		.filter(status => counts[status] > 0)
		.map(status => `${formatNumber(counts[status])} ${status}`)
		.join(', ');
}

type AlikeHosts = {readonly outcome: Outcome; readonly hosts: Host[]};

/** A step's hosts by how they fared. */
function groupsOf({hosts, outcomes}: Step): AlikeHosts[] {
	const groups = new Map<string, AlikeHosts>();
	let group: AlikeHosts | undefined;
	for (const [index, outcome] of outcomes.entries()) {
		if (outcome !== outcomes[index - 1]) {
			const delegate = outcome.delegates?.at(-1);
			const key = [
				outcome.status,
				outcome.handled,
				outcome.failure?.cause,
				outcome.status === 'unreachable' && delegate !== hosts[index] && delegate?.id,
			].join(' ');
			group = cached(groups, key, () => ({outcome, hosts: []}));
		}

		group!.hosts.push(hosts[index]!);
	}

	return [...groups.values()].sort(
		(a, b) => statuses.indexOf(b.outcome.status) - statuses.indexOf(a.outcome.status),
	);
}

/** One outcome for all the hosts of a group, without the details in which they differ. */
function sharedOutcome(step: Step, {outcome}: AlikeHosts): Outcome {
	const peers = step.outcomes.filter(({status}) => status === outcome.status);
	const delegates =
		outcome.status === 'unreachable' || !outcome.delegates
			? outcome.delegates
			: [...new Set([...new Set(peers)].flatMap(peer => peer.delegates ?? []))];
	return {
		...outcome,
		delegates,
		message: peers.every(({message}) => message === outcome.message) ? outcome.message : undefined,
	};
}

function describeResults(step: Step): string[] {
	const groups = groupsOf(step);
	const trouble = groups.filter(({outcome}) => isTrouble(outcome));
	const told = trouble.length > 0 ? trouble.slice(0, 3) : groups.reverse();
	const clauses = told.map((group, index) => {
		const name = index > 0 && trouble.length === 0 ? 'It' : undefined;
		return resultClause(step, sharedOutcome(step, group), group.hosts, name);
	});
	const notified =
		trouble.length > 0 ? undefined : step.outcomes.find(({notified}) => notified?.length)?.notified;
	return [
		...clauses.map(clause => `${capitalise(clause)}.`),
		...(notified
			? [`It notified ${joinWords(notified.slice(0, 3).map(handler => quote(taskName(handler))))}.`]
			: []),
	];
}

/** Causes before their effects. */
const causesFirst: ReadonlyArray<Decision['rule']> = [
	'connection',
	'fatal',
	'diverted',
	'host-failed',
	'host-unreachable',
];

/** A step's decisions in the order to tell them, without those that another of them says better. */
export function decisionsToTell({decisions}: Step): Decision[] {
	const stop = decisions.find(decision => decision.rule === 'stop');
	const isFatal = decisions.some(({rule}) => rule === 'fatal');
	const isNews = (decision: Decision) =>
		decision.rule === 'budget'
			? stop?.cause !== decision && !isFatal && decision.failed + decision.deferred.length > 0
			: !stop ||
				!['host-failed', 'host-unreachable', 'fatal', 'batch-tally'].includes(decision.rule);
	const rank = ({rule}: Decision) =>
		causesFirst.includes(rule) ? causesFirst.indexOf(rule) : causesFirst.length;
	return decisions.filter(decision => isNews(decision)).sort((a, b) => rank(a) - rank(b));
}

/**
 * The sentences of a step's decisions, around those of its results. A host that goes down is told
 * first, since that happens before the task finds it so.
 */
export function explainStep(
	step: Step,
	results: readonly string[],
	decisions = decisionsToTell(step),
): string[] {
	const explain = (isBefore: boolean) =>
		decisions
			.filter(({rule}) => (rule === 'connection') === isBefore)
			.flatMap(decision => explainDecision(decision, step) ?? []);
	return [...explain(true), ...results, ...explain(false)].map(text => printable(text));
}

/** What went wrong in a step, if anything did. */
export const describeTrouble = (step: Step): string[] =>
	step.kind !== 'meta' && step.outcomes.some(outcome => isTrouble(outcome))
		? describeResults(step).map(text => printable(text))
		: [];

export function describeBatches({batches, hosts}: PlayRun): string {
	const sizes = batches.map(batch => batch.length);
	if (sizes.length <= 1) {
		return `${count(hosts.length, 'host')}${hosts.length > 1 ? ' all at once' : ''}`;
	}

	const isEven = sizes.slice(0, -1).every(size => size === sizes[0]) && sizes.at(-1)! <= sizes[0]!;
	const ramp =
		sizes.length <= 6
			? joinWords(sizes.map(size => formatNumber(size)))
			: `${sizes
					.slice(0, 4)
					.map(size => formatNumber(size))
					.join(', ')} and so on`;
	const size = `${sizes.at(-1) === sizes[0] ? '' : 'up to '}${formatNumber(sizes[0]!)}`;
	const total = formatNumber(sizes.length);
	return `${count(hosts.length, 'host')} in ${total} batches of ${isEven ? size : ramp}`;
}

function describeOpening({timeline, rollout, isEnd}: Moment): string {
	const plan = rollout && `${quote(rollout.name)} takes ${describeBatches(rollout)}.`;
	return printable(
		joinSentences([
			isEnd ? 'No task runs.' : 'Nothing has run yet.',
			plan,
			...timeline.source.opening.map(decision => explainWithoutStep(decision)),
		]),
	);
}

/** What just happened. */
export function describeMoment(moment: Moment): string {
	const {step} = moment;
	if (!step) {
		return describeOpening(moment);
	}

	const isCutOff = step.hosts.length === 0 && step.kind !== 'meta';
	const results = step.kind === 'meta' ? [] : describeResults(step);
	const sentences = explainStep(
		step,
		isCutOff
			? [
					`${capitalise(stepName(step))} is ${isRunning(moment.timeline) ? 'under way' : 'cut off'}.`,
				]
			: results,
	);
	const stranded = moment.counts.stranded > 0 ? moment.newlyStranded() : [];
	return joinSentences([
		...(sentences.length > 0 ? sentences : [printable(`${quote(step.name)} did nothing.`)]),
		...describeNewShortfalls(moment.timeline, step),
		stranded.length > 0 && `${hostsDo(stranded, 'is', 'are')} stranded.`,
	]);
}
