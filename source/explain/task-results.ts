import {formatPosition} from '../base/position.js';
import type {Effect, Outcome, Step} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {isTrouble} from '../timeline/event-index.js';
import {pairLabel, parsePair} from '../pairs/half.js';
import {listHosts, quote, shorten, withPlace} from './words.js';

/** A step's name as Ansible prints it, without the role. */
export const bareName = ({name, task}: Step): string =>
	task.role ? name.replace(`${task.role.label} : `, '') : name;

export const stepName = (step: Step): string =>
	step.kind === 'handler' ? `the handler ${quote(step.name)}` : quote(step.name);

/** Why a task failed, as a clause, where there is more to say than that it did. */
export function failureReason({failure, message}: Outcome): string | undefined {
	const printed = message ? shorten(message.trim().replace(/\.$/, '')) : undefined;
	switch (failure?.cause) {
		case 'injected': {
			return 'an injected fault';
		}

		case 'given': {
			return 'the result that was given for it';
		}

		case 'assert': {
			const isOwnMessage = printed && !printed.startsWith('Assertion failed');
			const detail = isOwnMessage ? ` (${quote(printed)})` : '';
			return `the assertion at ${formatPosition(failure.at)} is false${detail}`;
		}

		case 'failed_when': {
			return `${withPlace('failed_when', failure.at)} is true`;
		}

		case 'until': {
			return `${withPlace('until', failure.at)} was still false after the last retry`;
		}

		case 'template': {
			return withPlace(
				failure.undefinedName
					? `${shorten(failure.undefinedName)} is undefined`
					: (printed ?? 'a template could not be rendered'),
				failure.at,
			);
		}

		case 'fail': {
			return printed && quote(printed);
		}

		default: {
			return printed;
		}
	}
}

/** The delegate that could not be reached, if it was not the host itself. */
export function downDelegate(outcome: Outcome, hostName: string): string | undefined {
	const name = outcome.status === 'unreachable' ? outcome.delegates?.at(-1)?.name : undefined;
	return name === hostName ? undefined : name;
}

/** What a pair's half does to `whom`, after the task's name. */
function effectClause(effect: Effect, whom: string): string {
	const pair = parsePair(effect.pair);
	const label = pairLabel(pair);
	if (effect.direction === 'restart') {
		return pair.family === 'host' ? `rebooted ${whom}` : `restarted ${label} on ${whom}`;
	}

	const isOut = effect.direction === 'out';
	if (effect.affects === 'serving') {
		if (pair.family === 'service') {
			return `${isOut ? 'stopped' : 'started'} ${label} on ${whom}`;
		}

		return isOut ? `took ${whom} out of ${label}` : `put ${whom} back in ${label}`;
	}

	if (pair.family === 'ceph') {
		return `${isOut ? 'set' : 'unset'} ${label}`;
	}

	const scope = effect.affects === 'guard' ? ` for ${whom}` : '';
	return `turned ${label} ${isOut ? 'off' : 'back on'}${scope}`;
}

/** A failure or an unreachable, as a clause whose subject is `who`. */
export function failureClause(step: Step, outcome: Outcome, who: string, hostName: string): string {
	if (outcome.status === 'failed') {
		const reason = failureReason(outcome);
		const detail = outcome.failure?.cause === 'injected' ? ' (injected)' : `: ${reason}`;
		return `${who} failed ${stepName(step)}${reason ? detail : ''}`;
	}

	const delegate = downDelegate(outcome, hostName);
	return delegate === undefined
		? `${who} could not be reached for ${stepName(step)}`
		: `${stepName(step)} could not reach ${delegate}, so Ansible marks ${who} unreachable`;
}

export function skipClause(name: string, {skippedBy}: Outcome, whom: string): string {
	const reason = skippedBy ? `: ${withPlace('its condition', skippedBy)} is false` : '';
	return `${name} skipped ${whom}${reason}`;
}

/** What a step did on hosts that fared alike, as a clause. `name` stands for the step. */
export function resultClause(
	step: Step,
	outcome: Outcome,
	hosts: readonly Host[],
	name = stepName(step),
): string {
	const whom = listHosts(hosts);
	if (isTrouble(outcome)) {
		const keyword = outcome.status === 'failed' ? 'ignore_errors' : 'ignore_unreachable';
		const place = (step.task.keywords[keyword] ?? step.batch.play.keywords[keyword])?.at;
		return (
			failureClause(step, outcome, whom, hosts[0]!.name) +
			(outcome.handled === 'ignored' ? `, but ${withPlace(keyword, place)} lets that pass` : '')
		);
	}

	if (outcome.status === 'skipped') {
		return skipClause(name, outcome, whom);
	}

	if (outcome.absorbed) {
		const {by, at} = outcome.absorbed;
		const reason =
			by === 'poll'
				? `${withPlace('poll: 0', at)} does not wait for it`
				: `${withPlace(by, at)} lets it pass`;
		return `${name} absorbed the failure of ${whom}: ${reason}`;
	}

	const effect = outcome.effects?.[0];
	if (effect) {
		const targets = outcome.effects.flatMap(({target}) =>
			target === undefined ? [] : [{name: target}],
		);
		const actsOnOthers = targets.length > 0 && hosts.length === 1;
		return `${name} ${effectClause(effect, actsOnOthers ? listHosts(targets) : whom)}`;
	}

	if (outcome.message && step.task.module === 'debug') {
		return `${name} printed ${quote(shorten(outcome.message, 80))} for ${whom}`;
	}

	const delegates = outcome.delegates?.filter(delegate => !hosts.includes(delegate)) ?? [];
	if (delegates.length > 0) {
		return `${name} ran on ${listHosts(delegates)} for ${whom}`;
	}

	return outcome.status === 'changed' ? `${name} changed ${whom}` : `${name} was ok on ${whom}`;
}
