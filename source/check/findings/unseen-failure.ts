import {cached} from '../../base/cached.js';
import type {Step} from '../../engine/index.js';
import {stepName} from '../../explain/results.js';
import {capitalise, hostsDo, joinSentences} from '../../explain/words.js';
import type {Host} from '../../project/project.js';
import type {Moment} from '../../timeline/moment.js';
import {outcomeOf} from '../../timeline/step-counts.js';
import type {Detected, FindingRule} from '../finding-rule.js';
import {isHealthCheck} from '../rule-parts/health-checks.js';
import {hasDroppedOut} from '../rule-parts/host-failures.js';

/** The background jobs that failed and that no async_status asked about, on hosts that carry on. */
function unseenFailures(end: Moment): Detected[] {
	const jobs = new Map<Host, Step>();
	const {steps, events} = end.timeline;
	for (const step of steps.slice(events.firstUnseenFailure?.index ?? steps.length)) {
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

export const unseenFailure: FindingRule = {
	kind: 'unseen-failure',
	meaning: 'A task with poll: 0 fails, nothing asks how it went, and its host serves on.',
	scope: 'host',
	mark: {glyph: '◌', tone: 'caution'},

	detect: end => unseenFailures(end),

	explain: ({harm}) =>
		joinSentences([
			'Ansible reports a change all the same: with poll: 0 it does not wait for the result,',
			`and no async_status asks for it. ${hostsDo(harm.hosts, 'ends', 'end')} in service.`,
		]),

	advise({run, harm: {step, hosts}}) {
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
		const byName = new Map<string, Host[]>();
		for (const {step, hosts} of unseenFailures(end)) {
			cached(byName, capitalise(stepName(step!)), (): Host[] => []).push(...hosts);
		}

		return [...byName].map(([name, hosts]) => {
			const text = `${name} failed in the background, and ${hostsDo(hosts, 'serves', 'serve')} on.`;
			return {kind: this.kind, hosts, text};
		});
	},
};
