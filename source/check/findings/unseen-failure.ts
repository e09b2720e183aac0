import {cached} from '../../base/cached.js';
import type {Step} from '../../engine/index.js';
import {stepName} from '../../explain/results.js';
import {capitalise, hostsDo, joinSentences} from '../../explain/words.js';
import type {Host} from '../../project/project.js';
import type {Moment} from '../../timeline/moment.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Advice, Detected, FindingRule, Incident} from '../finding-rule.js';
import {isHealthCheck} from '../rule-parts/health-checks.js';
import {hasDroppedOut} from '../rule-parts/host-failures.js';
import {letFailureShow} from '../rule-parts/mend-places.js';
import {passedChecks} from '../rule-parts/passed-checks.js';

/** The background jobs that failed and that no async_status asked about, on hosts that carry on. */
function unseenJobs(end: Moment): Detected[] {
	const jobs = new Map<Host, Step>();
	const {steps, events} = end.timeline;
	for (const step of steps.slice(events.firstPassedFailure?.index ?? steps.length)) {
		for (const [index, {absorbed, fault}] of step.outcomes.entries()) {
			if (absorbed?.by === 'poll') {
				jobs.set(step.hosts[index]!, step);
			} else if (fault && step.task.module === 'async_status') {
				jobs.delete(step.hosts[index]!);
			}
		}
	}

	return [...jobs]
		.filter(([host]) => !hasDroppedOut(end, host) && end.isServing(host))
		.map(([host, step]) => ({at: step.task.at, step, hosts: [host]}));
}

/** Only a check that was let pass has a reason. */
const unseenFailures = (end: Moment): Detected[] => [
	...unseenJobs(end),
	...passedChecks(end).map(({reason, step, host}) => ({
		reason,
		at: step.task.at,
		step,
		hosts: [host],
	})),
];

function explainPassedCheck({harm: {reason, hosts}}: Incident): string {
	const cause =
		reason === 'rescued'
			? 'a rescue catches the failure and repairs nothing'
			: 'the failure is let pass and nothing acts on it';
	return joinSentences([
		`${cause}, so ${hostsDo(hosts, 'is', 'are')} put back in service.`,
		'Ansible counts no failure, and a bad release would reach every host.',
	]);
}

function adviseOnPassedCheck({run, harm: {reason}}: Incident): Advice {
	const words = {
		fix:
			reason === 'rescued'
				? 'End the rescue with a fail task, or roll the host back in it.'
				: 'Take ignore_errors or failed_when: false off the check. If it is flaky, give it retries.',
		catch: 'A host that fails the check then stays out, and a stop policy strands its batch-mates.',
	};
	const title = `a host is put back after its health check failed and was ${reason!}`;
	return {title, ...words, mends: letFailureShow(run, words)};
}

export const unseenFailure: FindingRule = {
	kind: 'unseen-failure',
	meaning: 'A health check or a background job fails, nothing acts on it, and its host serves.',
	scope: 'host',
	mark: {glyph: '◌', tone: 'caution'},

	detect: end => unseenFailures(end),

	explain(incident) {
		const {harm} = incident;
		if (harm.reason) {
			return explainPassedCheck(incident);
		}

		return joinSentences([
			'Ansible reports a change all the same: with poll: 0 it does not wait for the result,',
			`and no async_status asks for it. ${hostsDo(harm.hosts, 'ends', 'end')} in service.`,
		]);
	},

	advise(incident) {
		const {run, harm} = incident;
		if (harm.reason) {
			return adviseOnPassedCheck(incident);
		}

		const {step, hosts} = harm;
		const {pairs} = run;
		const later = run
			.stepsOf(step!.batch)
			.filter(each => each.index > step!.index && outcomeOf(each, hosts[0]!));
		const isReturnedAfter = later.some(({task}) => pairs.of(task)?.direction === 'back');
		const reasons: Array<[boolean, string]> = [
			[later.some(({task}) => isHealthCheck(task)), 'A later check may show the failure.'],
			[!isReturnedAfter, 'No return step follows, so the job may not bear on the service.'],
		];
		return {
			title: 'poll: 0 hides the failure of a task',
			fix:
				'Register the task, and wait for it with async_status (until: job is finished) before ' +
				'the host is returned. After a reboot, use the reboot module instead.',
			catch: 'The batch then takes as long as the job does.',
			note: reasons.find(([applies]) => applies)?.[1],
		};
	},

	recap(end) {
		const byFailure = new Map<string, Host[]>();
		for (const {step, hosts, reason} of unseenFailures(end)) {
			const how = reason ? `and was ${reason}` : 'in the background';
			const failure = `${capitalise(stepName(step!))} failed ${how}`;
			cached(byFailure, failure, (): Host[] => []).push(...hosts);
		}

		return [...byFailure].map(([failure, hosts]) => {
			const text = `${failure}, and ${hostsDo(hosts, 'serves', 'serve')} on.`;
			return {kind: this.kind, hosts, text};
		});
	},
};
