import {cached} from '../../base/cached.js';
import {isTruthyAsWritten, settingOf, type Batch} from '../../engine/index.js';
import {goingOnClause} from '../../explain/decisions.js';
import {count, joinSentences} from '../../explain/words.js';
import type {DecisionEvent, HostFailure} from '../../timeline/event-index.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {Advice, Detected, FindingRule, Harm} from '../finding-rule.js';

type Reason = `${'fatal' | 'budget'}-${'unreachable' | 'always'}` | 'strategy';
type Runaway = Detected<Reason>;

/**
 * Gives nothing unless a stop policy covers the failure. `together` are the failures of its batch
 * that the budget counts with it.
 */
function missedStop({host, step}: HostFailure, together: readonly HostFailure[]): Runaway[] {
	const {play} = step.batch;
	const fatal = settingOf('any_errors_fatal', step.task, play);
	const isFatal = fatal ? isTruthyAsWritten(fatal.value) : play.anyErrorsFatal;
	const budget = (play.maxFailPercentage ?? Infinity) / 100;
	if (!isFatal && together.length / step.batch.hosts.length <= budget) {
		return [];
	}

	// One unreachable host among them is enough to upset Ansible's count.
	const hasUnreachable = together.some(({outcome}) => outcome.status === 'unreachable');
	const policy = isFatal ? 'fatal' : 'budget';
	const loophole = `${policy}-${hasUnreachable ? 'unreachable' : 'always'}` as const;
	const at = (isFatal ? fatal : play.keywords.max_fail_percentage)?.at;
	return [{reason: play.strategy === 'linear' ? loophole : 'strategy', at, step, hosts: [host]}];
}

function goesOnAfter({source, steps, ending}: Timeline, {index, play, hosts}: Batch): boolean {
	const next = source.batches[index + 1];
	if (next?.play.index !== play.index) {
		return play.strategy !== 'linear' && hosts.length > 1;
	}

	// A batch that starts only to stop the run, and changes nothing, does not count.
	const stopsInNext = ending!.stop !== undefined && next === source.batches.at(-1);
	return (
		!stopsInNext ||
		steps
			.slice(next.firstStep)
			.some(({outcomes}) => outcomes.some(({status}) => status === 'changed'))
	);
}

/** The decision that let the run go on. */
function decisionBehind(run: Timeline, {reason, step}: Harm<Runaway>): DecisionEvent | undefined {
	const {batch} = step!;
	return run.events.decisions.find(({step, decision}) => {
		if (reason !== 'strategy') {
			return decision.rule === 'batch-tally' && step.batch.index === batch.index;
		}

		const ignoresPolicy = decision.rule === 'keyword-ignored' && decision.keyword !== 'run_once';
		return ignoresPolicy && step.batch.play.index === batch.play.index;
	});
}

const countLosses = {
	fix:
		'Start the play with assert: {that: ansible_play_hosts == ansible_play_hosts_all}, ' +
		'so that the next batch stops the run.',
	catch:
		'That stops at the first lost host whatever the budget, and marks the next batch failed. ' +
		'Nothing checks the last batch.',
};

const advice: Readonly<Record<Reason, Advice>> = {
	'fatal-unreachable': {
		title: 'any_errors_fatal does not stop the rollout for an unreachable host',
		...countLosses,
	},
	'fatal-always': {title: 'a failure slips past any_errors_fatal', ...countLosses},
	'budget-unreachable': {
		title: 'max_fail_percentage does not count unreachable hosts',
		...countLosses,
	},
	'budget-always': {
		title: 'an always or a forced handler hides a failure from max_fail_percentage',
		fix:
			'Swap the always for a rescue that sets a fact, return the hosts without it, ' +
			"and fail on it in the play's last task.",
		catch:
			'Under force_handlers a notified handler hides even that failure: ' +
			'use meta: flush_handlers in its place.',
	},
	strategy: {
		title: 'the strategy ignores the stop policy',
		fix: 'Use strategy: linear, with serial.',
		catch: 'The policy then stops a batch in the middle, which can strand it.',
	},
};

export const runaway: FindingRule<Runaway> = {
	kind: 'runaway',
	meaning: 'A stop policy is set, the fault should trip it, and the rollout goes on.',
	scope: 'host',
	mark: {glyph: '►', tone: 'failed'},

	detect({timeline}, {isIsolated}) {
		const byBatch = new Map<number, HostFailure[]>();
		for (const [first] of timeline.events.hostFailures.values()) {
			if (first) {
				cached(byBatch, first.step.batch.index, (): HostFailure[] => []).push(first);
			}
		}

		return [...byBatch.values()]
			.filter(failures => goesOnAfter(timeline, failures[0]!.step.batch))
			.flatMap(failures =>
				failures.flatMap(failure => missedStop(failure, isIsolated ? [failure] : failures)),
			);
	},

	explain({run, harm}) {
		const {batch} = harm.step!;
		const event = decisionBehind(run, harm);
		const clause = event && goingOnClause(event.decision, event.step);
		const reached = run.source.batches
			.filter(({index, play}) => index > batch.index && play.index === batch.play.index)
			.flatMap(({hosts}) => hosts);
		return joinSentences([
			`${clause ?? 'the stop policy does not stop the run'}.`,
			reached.length > 0
				? `The rollout reaches ${count(reached.length, 'more host')}.`
				: 'The other hosts carry on.',
		]);
	},

	advise: ({harm}) => advice[harm.reason],
};
