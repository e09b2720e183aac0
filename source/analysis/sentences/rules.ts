import {formatPosition} from '../../base/position.js';
import {taskName} from '../../engine/task-reference.js';
import type {
	Decision, Outcome, Step, Stop,
} from '../../engine/steps.js';
import {
	count, formatNumber, hostsDo, joinSentences, listHosts, quote, shorten, withPlace,
} from './words.js';

export type Rule<Name extends Decision['rule']> = Extract<Decision, {rule: Name}>;

/** The sum that max_fail_percentage does, with as many decimals as it takes to see the difference. */
export function budgetSum({failed, size, limit, exceeded}: Rule<'budget'>): string {
	const exact = failed * 100 / size;
	const decimals = [1, 2, 3].find(digits => exact === limit || Number(exact.toFixed(digits)) !== limit) ?? 4;
	return `${formatNumber(failed)} of ${formatNumber(size)} failed = ${Number(exact.toFixed(decimals))}%, ${exceeded ? 'more' : 'not more'} than ${limit}`;
}

export const fatalKeyword = ({keyword, at}: Rule<'fatal'>): string => withPlace(keyword, at);
export const verbName = ({verb, fault, at}: Rule<'meta'>): string => fault ? `the injected ${verb}` : withPlace(verb, at);
export const capitalise = (text: string): string => text.replace(/^(the|a|its?) /, word => word[0]!.toUpperCase() + word.slice(1));

/** Why a task failed, as a clause, where there is more to say than that it did. */
export function failureReason({failure, message}: Outcome): string | undefined {
	const said = message ? shorten(message.trim().replace(/\.$/, '')) : undefined;
	switch (failure?.cause) {
		case 'injected': {
			return 'an injected fault';
		}

		case 'given': {
			return 'the result that was given for it';
		}

		case 'assert': {
			return `the assertion at ${formatPosition(failure.at)} is false`;
		}

		case 'failed_when': {
			return `${withPlace('failed_when', failure.at)} is true`;
		}

		case 'until': {
			return `${withPlace('until', failure.at)} was still false after the last retry`;
		}

		case 'template': {
			return withPlace(failure.undefinedName ? `${failure.undefinedName} is undefined` : said ?? 'a template could not be rendered', failure.at);
		}

		case 'fail': {
			return said && quote(said);
		}

		default: {
			return said;
		}
	}
}

/** The delegate that could not be reached, if it was not the host itself. */
export function downDelegate(outcome: Outcome, hostName: string): string | undefined {
	const name = outcome.status === 'unreachable' ? outcome.delegates?.at(-1)?.name : undefined;
	return name === hostName ? undefined : name;
}

/** What stopped the playbook, as a clause. */
export function stopClause(stop: Stop): string {
	switch (stop.rule) {
		case 'fatal': {
			return stop.keyword === 'run_once' ? `a failure under ${fatalKeyword(stop)} is everyone's and stops the whole playbook` : `${fatalKeyword(stop)} stops the whole playbook`;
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
			return `Ansible dies of an error${stop.error.at ? ` at ${formatPosition(stop.error.at)}` : ''}`;
		}
	}
}

/** The stop as sentences, with an error's own words. */
export function stopSentence(stop: Stop, step?: Step): string {
	// A blown budget stops the run at once only if its batch is lost to the last host (blocks-a017).
	if (stop.rule === 'budget' && step && !step.decisions.some(decision => decision.rule === 'batch-tally' && decision.stops)) {
		return `Now that the play is over, ${withPlace('max_fail_percentage', stop.at)} stops the playbook: a batch went over it (${budgetSum(stop)}).`;
	}

	return joinSentences([`${capitalise(stopClause(stop))}.`, stop.rule === 'error' && shorten(stop.error.message, 200)]);
}

function tallyShare(tally: Rule<'batch-tally'>): string {
	const {failed, unreachable, size} = tally;
	return failed > 0 && unreachable > 0
		? `${tallySum(tally)}, of ${formatNumber(size)}`
		: `${formatNumber(failed + unreachable)} of ${formatNumber(size)} ${failed > 0 ? 'failed' : 'unreachable'}`;
}

function tallySum({failed, unreachable}: Rule<'batch-tally'>): string {
	return [failed > 0 && `${formatNumber(failed)} failed`, unreachable > 0 && `${formatNumber(unreachable)} unreachable`].filter(Boolean).join(' + ');
}

function explainTally(tally: Rule<'batch-tally'>, {batch: {play}}: Step): string | undefined {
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
		? `The run goes on with ${losses}: ${budget} is tested only after a task, and none was left once the failure counted.`
		: undefined;
}

function explainBudget(budget: Rule<'budget'>): string {
	const keyword = withPlace('max_fail_percentage', budget.at);
	const deferred = budget.deferred.length > 0 && !budget.exceeded && `${hostsDo(budget.deferred, 'does', 'do')} not count yet, with a rescue, an always or a forced handler left to run.`;
	return joinSentences([deferred, `${budgetSum(budget)}, so ${keyword} ${budget.exceeded ? 'ends this batch' : 'lets the run go on'}.`]);
}

function explainVerb(decision: Rule<'meta'>, step: Step): string | undefined {
	const verb = capitalise(verbName(decision));
	const hosts = listHosts(decision.hosts);
	const asked = decision.asked && step.task.when.length > 0 && !decision.fault && step.batch.hosts.length > 1 && `Its condition was asked of ${decision.asked.name} alone.`;
	const {number, play} = step.batch;
	const later = play.batches.length - number - 1;
	const sentences = {
		end_host: `${verb} ends the play for ${hosts}, with no failure and no always.`,
		end_role: `${verb} ends the role for ${hosts}.`,
		end_batch: `${verb} ends this batch for ${hosts}${later > 0 ? '; the next batch still runs' : ''}.`,
		end_play: `${verb} ends the play for ${hosts}${later > 0 ? `, and ${count(later, 'later batch never starts', 'later batches never start')}` : ''}.`,
		clear_host_errors: decision.hosts.length > 0 ? `${verb} forgets the errors of ${hosts}.` : `${verb} has no errors to clear.`,
		flush_handlers: `${verb} runs any notified handlers now.`,
		noop: `${verb} does nothing.`,
	};
	return joinSentences([sentences[decision.verb], asked]);
}

/** A decision as sentences that stand alone. */
export function explainDecision(decision: Decision, step: Step): string | undefined {
	const {hosts} = decision;
	switch (decision.rule) {
		case 'diverted': {
			return `${hostsDo(hosts, 'goes', 'go')} to the ${decision.to} of the block at ${formatPosition(decision.block.at)}.`;
		}

		case 'host-failed':
		case 'host-unreachable': {
			return `${hostsDo(hosts, 'drops', 'drop')} out of the run.`;
		}

		case 'fatal': {
			return hosts.length > 0 ? `${fatalKeyword(decision)} treats ${listHosts(hosts)} as failed too.` : undefined;
		}

		case 'budget': {
			return explainBudget(decision);
		}

		case 'meta': {
			return explainVerb(decision, step);
		}

		case 'meta-declined': {
			const others = hosts.length > 1 ? ', and Ansible asks no other host' : '';
			return `${withPlace(decision.verb, decision.at)} does nothing: its condition is false on ${decision.asked.name}${others}.`;
		}

		case 'handler-lost': {
			return `${hostsDo(hosts, 'was', 'were')} due to run the handler ${quote(taskName(decision.handler))}, and never will.`;
		}

		case 'batch-tally': {
			return decision.stops ? undefined : explainTally(decision, step);
		}

		case 'unreachable-again': {
			return `${hostsDo(hosts, 'is', 'are')} left out again: clear_host_errors readmits a host that ended a batch unreachable for one play only.`;
		}

		case 'stop': {
			return stopSentence(decision.cause, step);
		}

		case 'keyword-ignored': {
			return `The ${decision.strategy} strategy ignores ${withPlace(decision.keyword, decision.at)}.`;
		}

		default: {
			return explainAside(decision);
		}
	}
}

/** The decisions that need no step, and so can open a run. */
export function explainAside(decision: Decision): string | undefined {
	if (decision.rule === 'no-hosts') {
		return `The play at ${formatPosition(decision.play.at)} is skipped: no host matches ${quote(shorten(decision.pattern))}.`;
	}

	if (decision.rule === 'connection') {
		return `${hostsDo(decision.hosts, 'is', 'are')} ${decision.isUp ? 'up again' : 'down'}.`;
	}

	return decision.rule === 'stop' ? stopSentence(decision.cause) : undefined;
}
