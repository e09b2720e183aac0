import {LimitError} from '../base/limits.js';
import {formatPosition} from '../base/position.js';
import type {Decision, Step, Stop} from '../engine/index.js';
import {capitalise, formatNumber, hostsDo, joinSentences, shorten, withPlace} from './words.js';

export type DecisionOf<Name extends Decision['rule']> = Extract<Decision, {rule: Name}>;

/**
 * The sum that max_fail_percentage does, with as many decimals as it takes to see the difference.
 */
export function budgetSum({failed, size, limit, exceeded}: DecisionOf<'budget'>): string {
	const exact = (failed * 100) / size;
	const decimals =
		[1, 2, 3].find(digits => exact === limit || Number(exact.toFixed(digits)) !== limit) ?? 4;
	const share = `${formatNumber(failed)} of ${formatNumber(size)} failed`;
	return `${share} = ${Number(exact.toFixed(decimals))}%, ${exceeded ? 'more' : 'not more'} than ${limit}`;
}

export const fatalKeyword = ({keyword, at}: DecisionOf<'fatal'>): string => withPlace(keyword, at);

const loggedStops = {
	'out-of-hosts': 'Ansible stops with NO MORE HOSTS LEFT',
	interrupted: 'Ctrl+C stops Ansible at once, with no rescue, always or handler',
	error: 'Ansible dies of an error',
	cut: 'the log ends with no recap, as when it is cut short or Ansible is killed',
	running: 'the log has no more yet',
};

/** What stopped the playbook, as a clause. */
export function stopClause(stop: Stop): string {
	switch (stop.rule) {
		case 'fatal': {
			return stop.keyword === 'run_once'
				? `a failure under ${fatalKeyword(stop)} is everyone's and stops the whole playbook`
				: `${fatalKeyword(stop)} stops the whole playbook`;
		}

		case 'budget': {
			const keyword = withPlace('max_fail_percentage', stop.at);
			return `${keyword} stops the whole playbook (${budgetSum(stop)})`;
		}

		case 'batch-tally': {
			return `Ansible stops the whole playbook when it loses a whole batch (${tallyShare(stop)})`;
		}

		case 'playbook-failed': {
			return 'Ansible starts no further playbook after one that lost a host';
		}

		case 'logged': {
			return loggedStops[stop.how];
		}

		case 'signal': {
			const signal = stop.fault.kind === 'kill' ? 'SIGTERM' : 'Ctrl+C';
			return `${signal} stops Ansible at once, with no rescue, always or handler`;
		}

		case 'error': {
			const {error} = stop;
			const end =
				error instanceof LimitError
					? 'rollscope stops at one of its limits'
					: 'Ansible dies of an error';
			return error.at ? `${end} at ${formatPosition(error.at)}` : end;
		}
	}
}

/** The stop as sentences, with an error's own words. */
export function stopSentence(stop: Stop, step?: Step): string {
	// Going over max_fail_percentage stops the run at once only if the batch loses every host
	// (recording blocks-a017).
	const isBatchLost = step?.decisions.some(
		decision => decision.rule === 'batch-tally' && decision.stops,
	);
	if (stop.rule === 'fatal' && step && !isBatchLost) {
		return `Now that the play is over, ${stopClause(stop)}.`;
	}

	if (stop.rule === 'budget' && step && !isBatchLost) {
		const keyword = withPlace('max_fail_percentage', stop.at);
		return (
			`Now that the play is over, ${keyword} stops the playbook: ` +
			`a batch went over it (${budgetSum(stop)}).`
		);
	}

	return joinSentences([
		`${capitalise(stopClause(stop))}.`,
		stop.rule === 'error' && shorten(stop.error.message, 200),
		stop.rule === 'logged' && stop.message && shorten(stop.message, 200),
	]);
}

function tallyShare(tally: DecisionOf<'batch-tally'>): string {
	const {failed, unreachable, size} = tally;
	const fate = failed > 0 ? 'failed' : 'unreachable';
	return failed > 0 && unreachable > 0
		? `${tallySum(tally)}, of ${formatNumber(size)}`
		: `${formatNumber(failed + unreachable)} of ${formatNumber(size)} ${fate}`;
}

function tallySum({failed, unreachable}: DecisionOf<'batch-tally'>): string {
	return [
		failed > 0 && `${formatNumber(failed)} failed`,
		unreachable > 0 && `${formatNumber(unreachable)} unreachable`,
	]
		.filter(Boolean)
		.join(' + ');
}

export function tallyClause(
	tally: DecisionOf<'batch-tally'>,
	{batch: {play}}: Step,
): string | undefined {
	const sum = tally.failed + tally.unreachable;
	if (sum > tally.size) {
		const parts = `${formatNumber(tally.failed)} counted as failed + ${formatNumber(tally.unreachable)} unreachable`;
		const arithmetic = `${parts} = ${formatNumber(sum)}, not ${formatNumber(tally.size)}`;
		return (
			"the run goes on: Ansible stops only if a batch's losses add up to exactly its size, " +
			`and it counts an unreachable host as failed too (${arithmetic})`
		);
	}

	const losses = tallyShare(tally);
	if (tally.sparedIn) {
		return (
			`the run goes on: in ${tally.sparedIn}, any_errors_fatal passes over a host that fails ` +
			`with a rescue or an always left to run (${losses})`
		);
	}

	if (play.anyErrorsFatal && play.strategy === 'linear') {
		const keyword = withPlace('any_errors_fatal', play.keywords.any_errors_fatal?.at);
		return (
			`the run goes on despite ${keyword}: ` +
			`Ansible stops only if the batch ends with every host lost (${losses})`
		);
	}

	if (play.strategy !== 'linear') {
		return (
			`the run goes on: under the ${play.strategy} strategy, ` +
			`only the loss of a whole batch stops it (${losses})`
		);
	}

	if (play.maxFailPercentage === undefined) {
		return (
			'the run goes on: with no max_fail_percentage, ' +
			`only the loss of a whole batch stops it (${losses})`
		);
	}

	const budget = withPlace('max_fail_percentage', play.keywords.max_fail_percentage?.at);
	if (tally.unreachable > 0) {
		return `the run goes on: ${budget} does not count unreachable hosts (${losses})`;
	}

	// Within the budget there is nothing to add to its own sum.
	return tally.failed / tally.size > play.maxFailPercentage / 100
		? `the run goes on with ${losses}: ${budget} never counts a host that failed ` +
				'with an always or a forced handler left to run'
		: undefined;
}

export function explainBudget(budget: DecisionOf<'budget'>): string {
	const keyword = withPlace('max_fail_percentage', budget.at);
	const deferred =
		budget.deferred.length > 0 &&
		!budget.exceeded &&
		`${hostsDo(budget.deferred, 'does', 'do')} not count yet, ` +
			'with a rescue, an always or a forced handler left to run.';
	const result = budget.exceeded ? 'ends this batch' : 'lets the run go on';
	return joinSentences([deferred, `${budgetSum(budget)}, so ${keyword} ${result}.`]);
}
