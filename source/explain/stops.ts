import {LimitError} from '../base/limits.js';
import {formatPosition} from '../base/position.js';
import type {Decision, Step, Stop} from '../engine/index.js';
import {capitalise, formatNumber, hostsDo, joinSentences, shorten, withPlace} from './words.js';

export type Rule<Name extends Decision['rule']> = Extract<Decision, {rule: Name}>;

/** The sum that max_fail_percentage does, with as many decimals as it takes to see the difference. */
export function budgetSum({failed, size, limit, exceeded}: Rule<'budget'>): string {
	const exact = (failed * 100) / size;
	const decimals =
		[1, 2, 3].find(digits => exact === limit || Number(exact.toFixed(digits)) !== limit) ?? 4;
	return `${formatNumber(failed)} of ${formatNumber(size)} failed = ${Number(exact.toFixed(decimals))}%, ${exceeded ? 'more' : 'not more'} than ${limit}`;
}

export const fatalKeyword = ({keyword, at}: Rule<'fatal'>): string => withPlace(keyword, at);

/** What stopped the playbook, as a clause. */
export function stopClause(stop: Stop): string {
	switch (stop.rule) {
		case 'fatal': {
			return stop.keyword === 'run_once'
				? `a failure under ${fatalKeyword(stop)} is everyone's and stops the whole playbook`
				: `${fatalKeyword(stop)} stops the whole playbook`;
		}

		case 'budget': {
			return `${withPlace('max_fail_percentage', stop.at)} stops the whole playbook (${budgetSum(stop)})`;
		}

		case 'batch-tally': {
			return `Ansible stops the whole playbook when it loses a whole batch (${tallyShare(stop)})`;
		}

		case 'playbook-failed': {
			return 'Ansible starts no further playbook after one that lost a host';
		}

		case 'signal': {
			return `${stop.fault.kind === 'kill' ? 'SIGTERM' : 'Ctrl+C'} stops Ansible at once, with no rescue, always or handler`;
		}

		case 'error': {
			return `${stop.error instanceof LimitError ? 'rollscope stops at one of its limits' : 'Ansible dies of an error'}${stop.error.at ? ` at ${formatPosition(stop.error.at)}` : ''}`;
		}
	}
}

/** The stop as sentences, with an error's own words. */
export function stopSentence(stop: Stop, step?: Step): string {
	// A blown budget stops the run at once only if its batch is lost to the last host (blocks-a017).
	if (
		stop.rule === 'budget' &&
		step &&
		!step.decisions.some(decision => decision.rule === 'batch-tally' && decision.stops)
	) {
		return `Now that the play is over, ${withPlace('max_fail_percentage', stop.at)} stops the playbook: a batch went over it (${budgetSum(stop)}).`;
	}

	return joinSentences([
		`${capitalise(stopClause(stop))}.`,
		stop.rule === 'error' && shorten(stop.error.message, 200),
	]);
}

function tallyShare(tally: Rule<'batch-tally'>): string {
	const {failed, unreachable, size} = tally;
	return failed > 0 && unreachable > 0
		? `${tallySum(tally)}, of ${formatNumber(size)}`
		: `${formatNumber(failed + unreachable)} of ${formatNumber(size)} ${failed > 0 ? 'failed' : 'unreachable'}`;
}

function tallySum({failed, unreachable}: Rule<'batch-tally'>): string {
	return [
		failed > 0 && `${formatNumber(failed)} failed`,
		unreachable > 0 && `${formatNumber(unreachable)} unreachable`,
	]
		.filter(Boolean)
		.join(' + ');
}

export function explainTally(
	tally: Rule<'batch-tally'>,
	{batch: {play}}: Step,
): string | undefined {
	const sum = tally.failed + tally.unreachable;
	if (sum > tally.size) {
		const arithmetic = `${tallySum(tally)} = ${formatNumber(sum)}, not ${formatNumber(tally.size)}`;
		return `The run goes on: Ansible stops only if a batch's losses add up to exactly its size, and it counts an unreachable host as failed too (${arithmetic}).`;
	}

	const losses = tallyShare(tally);
	if (play.anyErrorsFatal && play.strategy === 'linear') {
		return `The run goes on despite ${withPlace('any_errors_fatal', play.keywords.any_errors_fatal?.at)}: Ansible stops only if the batch ends with every host lost (${losses}).`;
	}

	if (play.strategy !== 'linear') {
		return `The run goes on: under the ${play.strategy} strategy, only the loss of a whole batch stops it (${losses}).`;
	}

	if (play.maxFailPercentage === undefined) {
		return `The run goes on: with no max_fail_percentage, only the loss of a whole batch stops it (${losses}).`;
	}

	const budget = withPlace('max_fail_percentage', play.keywords.max_fail_percentage?.at);
	if (tally.unreachable > 0) {
		return `The run goes on: ${budget} does not count unreachable hosts (${losses}).`;
	}

	// Within the budget there is nothing to add to its own sum.
	return tally.failed / tally.size > play.maxFailPercentage / 100
		? `The run goes on with ${losses}: ${budget} never counts a host that failed with an always or a forced handler left to run.`
		: undefined;
}

export function explainBudget(budget: Rule<'budget'>): string {
	const keyword = withPlace('max_fail_percentage', budget.at);
	const deferred =
		budget.deferred.length > 0 &&
		!budget.exceeded &&
		`${hostsDo(budget.deferred, 'does', 'do')} not count yet, with a rescue, an always or a forced handler left to run.`;
	return joinSentences([
		deferred,
		`${budgetSum(budget)}, so ${keyword} ${budget.exceeded ? 'ends this batch' : 'lets the run go on'}.`,
	]);
}
