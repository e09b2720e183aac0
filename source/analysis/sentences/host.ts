import {printable} from '../../base/printable.js';
import type {Decision, Step} from '../../engine/steps.js';
import {taskName} from '../../engine/task-reference.js';
import type {Host} from '../../project/project.js';
import {isMishap, type Ruling} from '../chronicle.js';
import type {Loss} from '../ledger.js';
import type {Moment} from '../moment.js';
import {pairLabel, parsePair} from '../pairs/half.js';
import {outcomeOf, placeIn} from '../tallies.js';
import {mishapClause, stepName} from './results.js';
import {
	budgetSum, capitalise, downDelegate, fatalKeyword, stopClause, verbName,
} from './rules.js';
import {
	formatNumber, joinSentences, joinWords, listHosts, quote, say, withPlace,
} from './words.js';

const culpritsOf = new WeakMap<Step, readonly Host[]>();

/** "It passed X, but h03 failed it, and ", where a batch-mate's failure in this step is what set things off. */
function blame(step: Step, host: Host): string {
	if (!culpritsOf.has(step)) {
		culpritsOf.set(step, step.hosts.filter((_, index) => isMishap(step.outcomes[index]!) || step.outcomes[index]!.handled === 'rescued'));
	}

	const culprits = culpritsOf.get(step)!;
	if (culprits.length === 0 || placeIn(culprits, host) >= 0) {
		return '';
	}

	const status = outcomeOf(step, host)?.status;
	const deed = outcomeOf(step, culprits[0]!)!.status === 'unreachable' ? 'could not be reached for' : 'failed';
	return status === 'ok' || status === 'changed'
		? `It passed ${stepName(step)}, but ${listHosts(culprits)} ${deed} it, and `
		: `${listHosts(culprits)} ${deed} ${stepName(step)}, and `;
}

/** How a decision cut a host's run short, as a clause. */
function cutClause(decision: Decision, step: Step, host: Host): string | undefined {
	const stop = step.decisions.find(other => other.rule === 'stop');
	switch (decision.rule) {
		case 'fatal': {
			return blame(step, host) + (stop?.cause === decision ? stopClause(decision) : `${fatalKeyword(decision)} ends the play for the whole batch`);
		}

		case 'budget': {
			const cut = `${withPlace('max_fail_percentage', decision.at)} ends its batch (${budgetSum(decision)})`;
			return blame(step, host) + (stop?.cause === decision ? stopClause(decision) : cut);
		}

		case 'stop': {
			return blame(step, host) + stopClause(decision.cause);
		}

		case 'meta': {
			const reach = {end_host: 'the play for it', end_batch: 'its batch', end_play: 'the play'}[decision.verb as string] ?? 'the role for it';
			return decision.verb.startsWith('end_') ? `${verbName(decision)} ends ${reach}` : undefined;
		}

		case 'diverted': {
			const fatal = step.decisions.find(other => other.rule === 'fatal');
			const cause = blame(step, host);
			return `${cause && fatal ? `${cause}${fatalKeyword(fatal)}` : `its failure at ${stepName(step)}`} sends it to ${withPlace(`the block's ${decision.to}`, decision.block.at)}`;
		}

		case 'unreachable-again': {
			return 'it ended a batch unreachable, and clear_host_errors readmitted it for one play only';
		}

		case 'handler-lost': {
			return `its run ends before the handler ${quote(taskName(decision.handler))}`;
		}

		case 'host-failed':
		case 'host-unreachable': {
			return `it dropped out at ${stepName(step)}, and clear_host_errors readmits it only to later plays`;
		}

		default: {
			return undefined;
		}
	}
}

function explainLoss({timeline}: Moment, {host, out, step, setback}: Loss): string {
	const task = timeline.basis.wayBack.returnAfter(step, out);
	const back = task ? quote(taskName(task)) : 'the return step';
	switch (setback.kind) {
		case 'drained': {
			const reason = task ? `this run does not include ${back} after it` : 'no step after it puts it back';
			return `${capitalise(stepName(step))} took it out, and ${reason}.`;
		}

		case 'attempt': {
			const {outcome} = setback;
			if (outcome.status === 'skipped') {
				return `${capitalise(stepName(step))} skipped it${outcome.skippedBy ? `: ${withPlace('its condition', outcome.skippedBy)} is false` : ''}.`;
			}

			return outcome.status === 'ok' || outcome.status === 'changed'
				? `${capitalise(stepName(step))} ran, but did not undo what took it out of ${pairLabel(parsePair(out.pair))}.`
				: `${capitalise(mishapClause(step, outcome, 'it', host.name))}, and the run went on without trying again.`;
		}

		case 'decision': {
			return `${capitalise(cutClause(setback.decision, step, host) ?? 'its part in the play ends')}, so ${back} never runs.`;
		}

		case 'ended': {
			return `Its part in the run ended before ${back} ran on it.`;
		}
	}
}

function explainMishap(moment: Moment, host: Host): string {
	const {step, outcome} = moment.timeline.chronicle.mishaps.get(host)!.findLast(({step, outcome}) => step.index < moment.position && outcome.status === moment.stateOf(host))!;
	const delegate = downDelegate(outcome, host.name);
	const cause = delegate === undefined
		? mishapClause(step, outcome, '', host.name)
		: ` is marked unreachable, though it was its delegate ${delegate} that ${stepName(step)} could not reach`;
	if (!moment.isInFleet(host) || moment.isDown(host)) {
		return `${cause}.${moment.isServing(host) ? '' : ' It is out of service.'}`;
	}

	return `${cause}. ${moment.isServing(host) ? 'It is still in service.' : 'It is out of service.'}`;
}

/** The last decision before the moment that cut this host's rollout short. */
function cutOf({timeline, position}: Moment, host: Host): Ruling | undefined {
	return timeline.chronicle.cutsOf(host).findLast(({step}) => step.index < position && timeline.pairs.isRollout(step.batch.play.play));
}

function explainPending(moment: Moment, host: Host): string {
	const {rollout, timeline} = moment;
	const cut = cutOf(moment, host);
	if (cut) {
		return ` is untouched. ${capitalise(cutClause(cut.decision, cut.step, host)!)} before any task runs on it.`;
	}

	if (!moment.isEnd) {
		const number = rollout?.batches.findIndex(batch => placeIn(batch, host) >= 0) ?? -1;
		return ` is pending${number >= 0 && rollout!.batches.length > 1 ? `: it is in batch ${formatNumber(number + 1)} of ${formatNumber(rollout!.batches.length)}` : ''}.`;
	}

	const ended = timeline.chronicle.endedPlay;
	const stop = timeline.ending?.stop;
	const cause = ended?.decision.rule === 'meta' && placeIn(ended.step.batch.play.hosts, host) >= 0 ? `${verbName(ended.decision)} ends the play` : stop && stopClause(stop);
	return cause ? ` was never reached. Before its turn, ${cause}.` : ' was never reached: no task of the rollout applies to it.';
}

function explainInService(moment: Moment, host: Host): string {
	if (moment.progressOf(host) === 'complete') {
		return ' is in service, and got the whole rollout.';
	}

	const cut = cutOf(moment, host);
	const mishap = moment.timeline.chronicle.mishaps.get(host)?.findLast(({step}) => step.index < moment.position);
	if (mishap) {
		return ` is in service, but got only part of the rollout. ${capitalise(mishapClause(mishap.step, mishap.outcome, 'it', host.name))}, and clear_host_errors readmitted it.`;
	}

	const stop = moment.isEnd ? moment.timeline.ending?.stop : undefined;
	const cause = cut ? cutClause(cut.decision, cut.step, host) : stop && stopClause(stop);
	if (cause === undefined && !moment.isEnd) {
		return ' is in service, partway through the rollout.';
	}

	return joinSentences([' is in service, but got only part of the rollout.', cause && `${capitalise(cause)}.`]);
}

function explainState(moment: Moment, host: Host): string {
	switch (moment.stateOf(host)) {
		case 'unreachable':
		case 'failed': {
			return explainMishap(moment, host);
		}

		case 'stranded': {
			return ` is stranded. ${explainLoss(moment, moment.lossOf(host)!)}`;
		}

		case 'drained': {
			const open = moment.openPairsOf(host).filter(({affects}) => affects === 'serving').map(({pair}) => parsePair(pair));
			const ways = open.map(pair => pair.family === 'service' ? `${pairLabel(pair)} is stopped` : `it is out of ${pairLabel(pair)}`);
			return ` is drained: ${joinWords(ways)}, and its return is still ahead.`;
		}

		case 'in-service': {
			return explainInService(moment, host);
		}

		case 'pending': {
			return moment.isInFleet(host) ? explainPending(moment, host) : ' is not part of the rollout.';
		}
	}
}

const said = new WeakMap<Moment, Map<string, string>>();

/** Why a host is in its state. */
export function explainHost(moment: Moment, host: Host): string {
	const isUnnoticed = moment.isDown(host) && moment.stateOf(host) !== 'unreachable';
	const text = explainState(moment, host) + (isUnnoticed ? ' It is down.' : '');
	// Most hosts of a large fleet share their reason.
	const known = said.get(moment) ?? new Map<string, string>();
	said.set(moment, known);
	if (!known.has(text)) {
		known.set(text, say(moment.timeline, text));
	}

	return printable(host.name) + known.get(text)!;
}
