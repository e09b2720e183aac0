import {cached} from '../base/cached.js';
import {printable} from '../base/printable.js';
import type {Host} from '../project/project.js';
import type {DecisionEvent} from '../timeline/event-index.js';
import type {Moment} from '../timeline/moment.js';
import {pairLabel, parsePair} from '../pairs/half.js';
import {placeIn} from '../timeline/step-counts.js';
import type {OpenPair} from '../timeline/open-pairs.js';
import {cutClause, explainStranding} from './strandings.js';
import {downDelegate, failureClause, stepName} from './task-results.js';
import {verbName} from './decisions.js';
import {stopClause} from './stops.js';
import {capitalise, formatNumber, joinSentences, joinWords} from './words.js';

function explainFailure(moment: Moment, host: Host): string {
	const {step, outcome} = moment.timeline.events.hostFailures
		.get(host)!
		.findLast(
			({step, outcome}) => step.index < moment.position && outcome.status === moment.stateOf(host),
		)!;
	const delegate = downDelegate(outcome, host.name);
	const cause =
		delegate === undefined
			? failureClause(step, outcome, '', host.name)
			: ` is marked unreachable, ` +
				`though it was its delegate ${delegate} that ${stepName(step)} could not reach`;
	if (!moment.isInFleet(host) || moment.isDown(host)) {
		return `${cause}.${moment.isServing(host) ? '' : ' It is out of service.'}`;
	}

	return `${cause}. It is ${moment.isServing(host) ? 'still in' : 'out of'} service.`;
}

/** The last decision before the moment that cut this host's rollout short. */
function cutOf({timeline, position}: Moment, host: Host): DecisionEvent | undefined {
	return timeline.events
		.cutsOf(host)
		.findLast(({step}) => step.index < position && timeline.pairs.isRollout(step.batch.play.play));
}

function explainPending(moment: Moment, host: Host): string {
	const {rollout, timeline} = moment;
	const cut = cutOf(moment, host);
	if (cut) {
		const cause = capitalise(cutClause(cut.decision, cut.step, host)!);
		return ` is untouched. ${cause} before any task runs on it.`;
	}

	if (!moment.isEnd) {
		const number = rollout?.batches.findIndex(batch => placeIn(batch, host) >= 0) ?? -1;
		const total = rollout?.batches.length ?? 0;
		return number >= 0 && total > 1
			? ` is pending: it is in batch ${formatNumber(number + 1)} of ${formatNumber(total)}.`
			: ' is pending.';
	}

	const ended = timeline.events.endedPlay;
	const stop = timeline.ending?.stop;
	const cause =
		ended?.decision.rule === 'meta' && placeIn(ended.step.batch.play.hosts, host) >= 0
			? `${verbName(ended.decision)} ends the play`
			: stop && stopClause(stop);
	return cause
		? ` was never reached. Before its turn, ${cause}.`
		: ' was never reached: no task of the rollout applies to it.';
}

function explainInService(moment: Moment, host: Host): string {
	if (moment.progressOf(host) === 'complete') {
		return ' is in service, and got the whole rollout.';
	}

	const cut = cutOf(moment, host);
	const failure = moment.timeline.events.hostFailures
		.get(host)
		?.findLast(({step}) => step.index < moment.position);
	if (failure) {
		const cause = capitalise(failureClause(failure.step, failure.outcome, 'it', host.name));
		return (
			' is in service, but got only part of the rollout. ' +
			`${cause}, and clear_host_errors readmitted it.`
		);
	}

	const stop = moment.isEnd ? moment.timeline.ending?.stop : undefined;
	const cause = cut ? cutClause(cut.decision, cut.step, host) : stop && stopClause(stop);
	if (cause === undefined && !moment.isEnd) {
		return ' is in service, partway through the rollout.';
	}

	return joinSentences([
		' is in service, but got only part of the rollout.',
		cause && `${capitalise(cause)}.`,
	]);
}

function wayOut(out: OpenPair): string {
	const pair = parsePair(out.pair);
	if (out.cause === 'failed-restart') {
		return 'its restart failed';
	}

	return pair.family === 'service'
		? `${pairLabel(pair)} is stopped`
		: `it is out of ${pairLabel(pair)}`;
}

function explainState(moment: Moment, host: Host): string {
	switch (moment.stateOf(host)) {
		case 'unreachable':
		case 'failed': {
			return explainFailure(moment, host);
		}

		case 'stranded': {
			return ` is stranded. ${explainStranding(moment, moment.strandingOf(host)!)}`;
		}

		case 'drained': {
			if (moment.cordonedForGood().includes(host)) {
				return ` is drained. ${explainStranding(moment, moment.strandingOf(host)!)}`;
			}

			const open = moment.openPairsOf(host).filter(({affects}) => affects === 'serving');
			if (open.every(({cause}) => cause === 'inherited')) {
				return ' is drained: it has been out of service since before the run.';
			}

			const ways = open.filter(({cause}) => cause !== 'inherited').map(out => wayOut(out));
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

const reasonsByMoment = new WeakMap<Moment, Map<string, string>>();

/** Why a host is in its state, in words that follow its name. Hosts that fared alike share them. */
export function reasonFor(moment: Moment, host: Host): string {
	const isUnnoticed = moment.isDown(host) && moment.stateOf(host) !== 'unreachable';
	const text = explainState(moment, host) + (isUnnoticed ? ' It is down.' : '');
	const known = cached(reasonsByMoment, moment, () => new Map<string, string>());
	return cached(known, text, () => printable(text));
}

export const explainHost = (moment: Moment, host: Host): string =>
	printable(host.name) + reasonFor(moment, host);
