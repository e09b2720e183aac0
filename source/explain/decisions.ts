import {formatPosition} from '../base/position.js';
import {taskName} from '../project/tasks/as-written.js';
import {outcomeOf} from '../timeline/step-counts.js';
import type {Decision, Step} from '../engine/index.js';
import {explainBudget, tallyClause, fatalKeyword, stopSentence, type DecisionOf} from './stops.js';
import {
	capitalise,
	count,
	hostsDo,
	joinSentences,
	listHosts,
	quote,
	shorten,
	withPlace,
} from './words.js';

export const verbName = ({verb, fault, at}: DecisionOf<'meta'>): string =>
	fault ? `the injected ${verb}` : withPlace(verb, at);

function explainVerb(decision: DecisionOf<'meta'>, step: Step): string | undefined {
	const verb = capitalise(verbName(decision));
	const hosts = listHosts(decision.hosts);
	const wasConditional = step.task.when.length > 0 && !decision.fault;
	const asked =
		wasConditional &&
		step.batch.hosts.length > 1 &&
		decision.asked &&
		`Its condition was asked of ${decision.asked.name} alone.`;
	const {number, play} = step.batch;
	const later = play.batches.length - number - 1;
	const nextBatch = later > 0 ? '; the next batch still runs' : '';
	const laterBatches =
		later > 0
			? `, and ${count(later, 'later batch never starts', 'later batches never start')}`
			: '';
	const onlyThisBatch =
		number > 0 ? ' in this batch, and it does not reach back to earlier ones' : '';
	const sentences = {
		end_host: `${verb} ends the play for ${hosts}, with no failure and no always.`,
		end_role: `${verb} ends the role for ${hosts}.`,
		end_batch: `${verb} ends this batch for ${hosts}${nextBatch}.`,
		end_play: `${verb} ends the play for ${hosts}${laterBatches}.`,
		clear_host_errors:
			decision.hosts.length > 0
				? `${verb} forgets the errors of ${hosts}.`
				: `${verb} has no errors to clear${onlyThisBatch}.`,
		flush_handlers: `${verb} runs any notified handlers now.`,
		noop: `${verb} does nothing.`,
	};
	return joinSentences([sentences[decision.verb], asked]);
}

/** Why a decision let the run go on where one might expect a stop, as a clause. */
export function goingOnClause(decision: Decision, step: Step): string | undefined {
	if (decision.rule === 'keyword-ignored') {
		return `the ${decision.strategy} strategy ignores ${withPlace(decision.keyword, decision.at)}`;
	}

	return decision.rule === 'batch-tally' && !decision.stops
		? tallyClause(decision, step)
		: undefined;
}

/** A decision as sentences that stand alone. */
export function explainDecision(decision: Decision, step: Step): string | undefined {
	const {hosts} = decision;
	switch (decision.rule) {
		case 'diverted': {
			const block = formatPosition(decision.block.at);
			return `${hostsDo(hosts, 'goes', 'go')} to the ${decision.to} of the block at ${block}.`;
		}

		case 'host-failed':
		case 'host-unreachable': {
			return `${hostsDo(hosts, 'drops', 'drop')} out of the run.`;
		}

		case 'fatal': {
			return hosts.length > 0
				? `${fatalKeyword(decision)} treats ${listHosts(hosts)} as failed too.`
				: undefined;
		}

		case 'fatal-spared': {
			return (
				`In ${decision.version}, ${withPlace(decision.keyword, decision.at)} does not act: ` +
				`${hostsDo(hosts, 'has', 'have')} a rescue or an always left to run.`
			);
		}

		case 'budget': {
			return explainBudget(decision);
		}

		case 'meta': {
			return explainVerb(decision, step);
		}

		case 'meta-declined': {
			const others = hosts.length > 1 ? ', and Ansible asks no other host' : '';
			const verb = withPlace(decision.verb, decision.at);
			return `${verb} does nothing: its condition is false on ${decision.asked.name}${others}.`;
		}

		case 'handler-lost': {
			const handler = quote(taskName(decision.handler));
			return `${hostsDo(hosts, 'was', 'were')} due to run the handler ${handler}, and never will.`;
		}

		case 'batch-tally':
		case 'keyword-ignored': {
			const clause = goingOnClause(decision, step);
			return clause && `${capitalise(clause)}.`;
		}

		case 'unreachable-again': {
			return (
				`${hostsDo(hosts, 'is', 'are')} left out again: ` +
				'clear_host_errors readmits a host that ended a batch unreachable for one play only.'
			);
		}

		case 'stop': {
			return stopSentence(decision.cause, step);
		}

		default: {
			return isFoundAtOnce(decision, step) ? undefined : explainWithoutStep(decision);
		}
	}
}

/** Whether hosts went down that this very step then missed, so that its results tell of it. */
const isFoundAtOnce = (decision: Decision, step: Step) =>
	decision.rule === 'connection' &&
	!decision.isUp &&
	decision.hosts.every(host => outcomeOf(step, host)?.status === 'unreachable');

/** Explains the decisions that belong to no step, such as those made before the first. */
export function explainWithoutStep(decision: Decision): string | undefined {
	if (decision.rule === 'no-hosts') {
		return (
			`The play at ${formatPosition(decision.play.at)} is skipped: ` +
			`no host ${decision.isLimited ? 'within --limit ' : ''}matches ${quote(shorten(decision.pattern))}.`
		);
	}

	if (decision.rule === 'connection') {
		return `${hostsDo(decision.hosts, 'is', 'are')} ${decision.isUp ? 'up again' : 'down'}.`;
	}

	return decision.rule === 'stop' ? stopSentence(decision.cause) : undefined;
}
