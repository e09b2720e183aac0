import type {Decision, Effect, Step} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {isHostFailure} from './event-index.js';
import {flags, has, isBroken, withFlag} from './fleet-state.js';
import type {StateLog} from './state-log.js';

const impliedDrain: Effect = {pair: 'named', direction: 'out', affects: 'serving'};

/** Where a playbook has a return step and no drain step, a host is drained from its batch's first task. */
function drainUnasked(ledger: StateLog, step: Step): void {
	const {pairs, wayBack} = ledger.basis;
	const isReturnHere = pairs.hasReturnIn(step.batch.play.play);
	for (const host of step.hosts.filter(host => !has(ledger.wordOf(host), flags.entered))) {
		ledger.mark([host], flags.entered);
		if (isReturnHere || wayBack.remains(host, impliedDrain, step, {kind: 'drained'})) {
			ledger.addEffect(step, host, impliedDrain);
		}
	}
}

function postOutcomes(ledger: StateLog, step: Step): void {
	const {pairs, project} = ledger.basis;
	const isRollout = pairs.isRollout(step.batch.play.play);
	const isReturn = pairs.halvesOf(step.task).some(half => half.direction === 'back');
	if (isRollout && pairs.hasOnlyReturn) {
		drainUnasked(ledger, step);
	}

	for (let index = 0; index < step.hosts.length; index++) {
		const host = step.hosts[index]!;
		const outcome = step.outcomes[index]!;
		if (isRollout) {
			ledger.setWord(
				host,
				withFlag(withFlag(ledger.wordOf(host), flags.touched), flags.finished, false),
			);
		}

		if (isHostFailure(outcome)) {
			ledger.mark([host], outcome.status === 'failed' ? flags.failed : flags.unreachable);
			ledger.mark(isRollout ? [host] : [], flags.cutShort);
		}

		if (outcome.effects) {
			for (const effect of outcome.effects) {
				ledger.addEffect(
					step,
					effect.target === undefined ? host : project.inventory.host(effect.target),
					effect,
				);
			}
		}

		if (isReturn && has(ledger.wordOf(host), flags.out)) {
			ledger.setBack([host], step, {kind: 'attempt', outcome});
		}
	}
}

function cutShort(ledger: StateLog, hosts: readonly Host[], step: Step): void {
	const {pairs, wayBack} = ledger.basis;
	if (pairs.isRollout(step.batch.play.play) && !wayBack.isLast(step)) {
		ledger.mark(hosts, flags.cutShort);
	}
}

function postVerb(ledger: StateLog, step: Step, decision: Extract<Decision, {rule: 'meta'}>): void {
	const {verb, hosts} = decision;
	if (verb === 'clear_host_errors') {
		// A host that was only unreachable resumes this play.
		for (const host of hosts.filter(host => has(ledger.wordOf(host), flags.unreachable))) {
			ledger.reprieve(host, step);
		}

		ledger.mark(hosts, flags.failed, false);
		ledger.mark(hosts, flags.unreachable, false);
	} else if (verb.startsWith('end_')) {
		cutShort(ledger, verb === 'end_role' ? [] : hosts, step);
		ledger.setBack(hosts, step, {kind: 'decision', decision});
	}
}

/** any_errors_fatal or the budget counts healthy hosts as failed. Even one that a rescue then catches misses the later plays. */
function postStopRule(ledger: StateLog, step: Step, decision: Decision): void {
	const notSentTo = (...sections: string[]) => {
		const diverted = new Set(
			step.decisions.flatMap(other =>
				other.rule === 'diverted' && sections.includes(other.to) ? other.hosts : [],
			),
		);
		return decision.hosts.filter(host => !diverted.has(host));
	};

	ledger.mark(
		decision.hosts.filter(host => ledger.basis.plan.hasRolloutAfter(step.batch.play.index, host)),
		flags.cutShort,
	);
	cutShort(ledger, notSentTo('rescue'), step);
	ledger.setBack(notSentTo('rescue', 'always'), step, {kind: 'decision', decision});
}

function postDecision(ledger: StateLog, step: Step, decision: Decision): void {
	const {pairs, project} = ledger.basis;
	const setback = {kind: 'decision', decision} as const;
	const inRollout = pairs.isRollout(step.batch.play.play) ? decision.hosts : [];
	switch (decision.rule) {
		case 'connection': {
			ledger.mark(decision.hosts, flags.down, !decision.isUp);
			break;
		}

		case 'meta': {
			postVerb(ledger, step, decision);
			break;
		}

		case 'handler-lost': {
			ledger.mark(inRollout, flags.cutShort);
			ledger.setBack(
				pairs.halvesOf(decision.handler).length > 0 ? decision.hosts : [],
				step,
				setback,
			);
			break;
		}

		case 'fatal':
		case 'budget': {
			postStopRule(ledger, step, decision);
			break;
		}

		case 'diverted':
		case 'unreachable-again':
		case 'host-failed':
		case 'host-unreachable': {
			ledger.setBack(decision.hosts, step, setback);
			break;
		}

		case 'stop': {
			ledger.mark(
				decision.cause.rule === 'signal' || decision.cause.rule === 'error' ? inRollout : [],
				flags.cutShort,
			);
			ledger.setBack(project.inventory.known, step, setback, true);
			break;
		}

		default:
	}
}

function postBatchEnd(ledger: StateLog, step: Step): void {
	const {pairs, plan} = ledger.basis;
	const {hosts, play} = step.batch;
	if (pairs.isRollout(play.play)) {
		ledger.mark(
			hosts.filter(
				host => !isBroken(ledger.wordOf(host)) && !plan.hasRolloutAfter(play.index, host),
			),
			flags.finished,
		);
		ledger.mark(hosts, flags.entered, false);
	}

	ledger.setBack(hosts, step, {kind: 'ended'});
}

/** Enters what a step does to its hosts. Without `next`, the run ends with it. */
export function applyStep(ledger: StateLog, step: Step, next?: Step): void {
	if (step.kind !== 'meta') {
		postOutcomes(ledger, step);
	}

	for (const decision of step.decisions) {
		postDecision(ledger, step, decision);
	}

	if (next?.batch.index !== step.batch.index) {
		postBatchEnd(ledger, step);
	}

	if (!next) {
		ledger.setBack(ledger.basis.project.inventory.known, step, {kind: 'ended'}, true);
	}

	ledger.close();
}
