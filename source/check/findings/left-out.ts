import {downDelegate, stepName} from '../../explain/task-results.js';
import {capitalise, joinSentences, listHosts} from '../../explain/words.js';
import {offering} from '../../mends/mend.js';
import {undoFailedDrain} from '../../mends/rescues.js';
import {isPoolDrain, parsePair} from '../../pairs/half.js';
import {isController} from '../../project/inventory/roster.js';
import type {HostFailure} from '../../timeline/event-index.js';
import type {Moment} from '../../timeline/moment.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import {openWith} from '../rule-parts/early-ends.js';
import type {DetectedFor, FindingRule} from '../finding-rule.js';
import {
	changesHost,
	describeDroppedOut,
	droppedOut,
	finalFailures,
} from '../rule-parts/host-failures.js';
import {findOpenDrain, pairEvidence} from '../rule-parts/open-pair.js';
import {pairIn} from '../rule-parts/mend-places.js';

type LeftOut = DetectedFor<'delegate' | 'failed-drain'>;

/**
 * A delegated check may fail because the host itself is broken. So a delegate is to blame only if
 * it is down, or if it fails to return the host.
 */
function isDelegatesFault({pairs}: Timeline, {host, step, outcome}: HostFailure): boolean {
	const hasDelegate = outcome.delegates?.some(other => other !== host && !isController(other));
	const isReturn = pairs.of(step.task)?.direction === 'back';
	return hasDelegate === true && (outcome.status === 'unreachable' || isReturn);
}

/** A drain of two steps, such as cordon and evict, failed at its second. The host is as it was. */
function isHalfDrained(end: Moment, {host, step, outcome}: HostFailure): boolean {
	const {timeline: run} = end;
	const families = new Set(end.openPairsOf(host).map(({pair}) => parsePair(pair).family));
	const goesOnDraining = run.pairs
		.halvesOf(step.task)
		.some(half => isPoolDrain(half) && families.has(half.family));
	if (outcome.status !== 'failed' || !goesOnDraining) {
		return false;
	}

	return !run.stepsOf(step.batch).some(each => changesHost(each, host));
}

function harmOf(end: Moment, failure: HostFailure): LeftOut[] {
	const {host, step} = failure;
	if (isDelegatesFault(end.timeline, failure)) {
		return [{reason: 'delegate', at: step.batch.play.play.at, step, hosts: [host]}];
	}

	return isHalfDrained(end, failure)
		? [{reason: 'failed-drain', at: step.task.at, step, hosts: [host]}]
		: [];
}

const forDelegate = {
	title: 'a delegate fails before it can return the host',
	fix:
		'Let the delegated steps after the drain fall back on a second delegate ' +
		'(ignore_errors, ignore_unreachable, register, when), or call the API from localhost.',
	catch:
		'ignore_unreachable with no fallback is worse: ' +
		'the host is stranded and Ansible exits with 0.',
	note: 'It takes a delegate that fails for good.',
};

export const leftOut: FindingRule<LeftOut> = {
	kind: 'left-out',
	meaning:
		'A host that is itself fine is left out of service, as its delegate or its drain failed.',
	scope: 'host',
	mark: {glyph: '⊗', tone: 'failed'},
	blamesDelegate: true,

	detect: end =>
		finalFailures(end)
			.filter(({host}) => !end.isServing(host) && !end.isDown(host))
			.flatMap(failure => harmOf(end, failure)),

	explain(incident) {
		const {hosts, step, reason} = incident.harm;
		const opening = `${openWith(incident, hosts, 'stays', 'stay')} out of service, though healthy.`;
		if (reason === 'failed-drain') {
			return `${opening} It is unchanged, but no step undoes the first part of the drain.`;
		}

		const outcome = outcomeOf(step!, hosts[0]!)!;
		const delegate = downDelegate(outcome, hosts[0]!.name);
		const trouble =
			delegate === undefined
				? `fails on ${listHosts(outcome.delegates!)}`
				: `cannot reach ${delegate}`;
		return joinSentences([
			opening,
			`${capitalise(stepName(step!))} ${trouble},`,
			`and Ansible marks the host ${outcome.status} and drops it.`,
		]);
	},

	advise({run, harm: {reason, step}}) {
		const undo = () => undoFailedDrain(pairIn(run, step!.batch.play), step!.task);
		return reason === 'delegate'
			? forDelegate
			: {title: 'a drain that fails half way is not undone', ...offering(undo())};
	},

	evidence: ({end, harm}) => pairEvidence(findOpenDrain(end, harm.hosts[0]!, harm.step)),

	recap(end) {
		const hosts = droppedOut(end).filter(host => !end.isServing(host));
		const text = describeDroppedOut(hosts, 'and', 'out of service');
		return hosts.length > 0 ? [{kind: this.kind, hosts, text}] : [];
	},
};
