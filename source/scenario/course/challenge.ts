import {printable} from '../../base/printable.js';
import {isDeepStrictEqual} from '../../base/platform.js';
import {count, joinWords} from '../../explain/words.js';
import type {Setup} from '../../setup/setup.js';
import type {Timeline} from '../../timeline/timeline.js';
import {hostsNamed} from '../../project/check-references.js';
import {missesAt} from '../expectations.js';
import {readingAsClause} from '../read-measures.js';
import type {Challenge} from '../scenario.js';

export type Judgement =
	{readonly kind: 'won'} | {readonly kind: 'foul' | 'missed'; readonly reason: string};

function settingsOf({
	options: {set, skipTags, ...others},
	answers,
	pairs,
	rules,
	services,
	minServing,
	drained,
}: Setup): Record<string, unknown> {
	return {
		...others,
		...set,
		skip_tags: skipTags,
		answers,
		pairs,
		rules,
		services,
		minServing,
		drained,
	};
}

/** How an attempt breaks the challenge's rules, if it does. */
function foulIn(attempt: Setup, start: Setup, {allow}: Challenge): string | undefined {
	const isIn = ({faults}: Setup, fault: unknown) =>
		faults.some(other => isDeepStrictEqual(other, fault));
	const added = attempt.faults.filter(fault => !isIn(start, fault));
	const [before, after] = [settingsOf(start), settingsOf(attempt)];
	const changed = Object.keys({...before, ...after}).find(
		name => !isDeepStrictEqual(before[name], after[name]) && !allow.settings.includes(name),
	);
	if (changed) {
		return allow.settings.length > 0
			? `You may change only ${joinWords(allow.settings)}.`
			: 'The settings stay as they are.';
	}

	if (start.faults.some(fault => !isIn(attempt, fault))) {
		return 'The faults that it starts with stay.';
	}

	if (added.some(({kind}) => !allow.faults.includes(kind))) {
		return allow.faults.length > 0
			? `You may inject only ${joinWords(allow.faults)}.`
			: 'Take your faults out first.';
	}

	return undefined;
}

/** A fault on several hosts is one for each. */
function overspending(
	{setup, source}: Timeline,
	start: Setup,
	{allow: {mostFaults = Infinity}}: Challenge,
): string | undefined {
	const sizeOf = ({faults}: Setup) =>
		faults.flatMap(({host}) => hostsNamed(host, source.inventory)).length;
	return sizeOf(setup) - sizeOf(start) > mostFaults
		? `You have ${count(mostFaults, 'fault')} to spend, on one host each. Press z to undo one.`
		: undefined;
}

/** Judges an attempt by its whole run. */
export function judgeAttempt(challenge: Challenge, start: Setup, attempt: Timeline): Judgement {
	const foul = foulIn(attempt.setup, start, challenge) ?? overspending(attempt, start, challenge);
	if (foul) {
		return {kind: 'foul', reason: foul};
	}

	return judgeOutcome(challenge, attempt);
}

export function judgeOutcome(challenge: Challenge, attempt: Timeline): Judgement {
	const end = attempt.at(Infinity);
	const [miss] = missesAt(end, challenge.winsWhen);
	return miss
		? {kind: 'missed', reason: printable(`${readingAsClause(end, miss.query, miss.reading)}.`)}
		: {kind: 'won'};
}
