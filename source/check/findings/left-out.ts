import {downDelegate, stepName} from '../../explain/results.js';
import {capitalise, joinSentences, listHosts} from '../../explain/words.js';
import {isController} from '../../project/inventory/roster.js';
import type {HostFailure} from '../../timeline/event-index.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Timeline} from '../../timeline/timeline.js';
import {openWith} from '../early-ends.js';
import type {FindingRule} from '../finding-rule.js';
import {describeDroppedOut, droppedOut, finalFailures} from '../host-failures.js';
import {findOpenDrain, pairEvidence} from '../open-pair.js';

/**
 * A delegated check may fail because the host itself is broken. So a delegate is to blame only if
 * it is down, or if it fails to return the host.
 */
function isDelegatesFault({pairs}: Timeline, {host, step, outcome}: HostFailure): boolean {
	const hasDelegate = outcome.delegates?.some(other => other !== host && !isController(other));
	const isReturn = pairs.of(step.task)?.direction === 'back';
	return hasDelegate === true && (outcome.status === 'unreachable' || isReturn);
}

export const leftOut: FindingRule = {
	kind: 'left-out',
	meaning: 'A host that is itself fine is left out of service because its delegate failed.',
	scope: 'host',
	mark: {glyph: '?', tone: 'unreachable'},
	blamesDelegate: true,

	detect: end =>
		finalFailures(end)
			.filter(({host}) => !end.isServing(host) && !end.isDown(host))
			.filter(failure => isDelegatesFault(end.timeline, failure))
			.map(({host, step}) => ({
				reason: 'delegate',
				at: step.batch.play.play.at,
				step,
				hosts: [host],
			})),

	explain(incident) {
		const {hosts, step} = incident.harm;
		const outcome = outcomeOf(step!, hosts[0]!)!;
		const delegate = downDelegate(outcome, hosts[0]!.name);
		const trouble =
			delegate === undefined
				? `fails on ${listHosts(outcome.delegates!)}`
				: `cannot reach ${delegate}`;
		return joinSentences([
			`${openWith(incident, hosts, 'stays', 'stay')} out of service, though healthy.`,
			`${capitalise(stepName(step!))} ${trouble},`,
			`and Ansible marks the host ${outcome.status} and drops it.`,
		]);
	},

	advise: () => ({
		title: 'a delegate fails before it can return the host',
		fix:
			'Let the delegated steps after the drain fall back on a second delegate ' +
			'(ignore_errors, ignore_unreachable, register, when), or call the API from localhost.',
		catch:
			'ignore_unreachable with no fallback is worse: ' +
			'the host is stranded and Ansible exits with 0.',
	}),

	evidence: ({end, harm}) => pairEvidence(findOpenDrain(end, harm.hosts[0]!, harm.step)),

	recap(end) {
		const hosts = droppedOut(end).filter(host => !end.isServing(host));
		const text = describeDroppedOut(hosts, 'and', 'out of service');
		return hosts.length > 0 ? [{kind: this.kind, hosts, text}] : [];
	},
};
