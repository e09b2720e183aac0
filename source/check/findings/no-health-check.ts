import type {Batch, Step} from '../../engine/index.js';
import {stepName} from '../../explain/task-results.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {Detected, FindingRule} from '../finding-rule.js';
import {isHealthCheck} from '../rule-parts/health-checks.js';
import {changesHost} from '../rule-parts/host-failures.js';
import {reboots, startsService} from '../rule-parts/take-outs.js';

/** The start of a changed service, if it is the batch's last and nothing then looks at the host. */
function uncheckedStart(run: Timeline, batch: Batch): Detected[] {
	const steps = run.stepsOf(batch);
	const place = steps.findLastIndex(step => startsService(step) && !reboots(step));
	const start = steps[place];
	if (!start) {
		return [];
	}

	const isChanged = steps.slice(0, place).some(step => changesHost(step, start.hosts[0]!));
	// A role that is not installed may hold the check.
	const mayCheck = ({task}: Step) => isHealthCheck(task) || task.standsInFor !== undefined;
	return isChanged && !steps.slice(place).some(step => mayCheck(step))
		? [{at: start.task.at, step: start, hosts: start.hosts}]
		: [];
}

/** No fault shows this, since a release can be bad without failing any task. */
export const noHealthCheck: FindingRule = {
	kind: 'no-health-check',
	meaning: 'A rollout goes on to its next batch without a check that the last one serves.',
	scope: 'host',
	mark: {glyph: '◌', tone: 'caution'},

	detect({timeline: run}) {
		const {batches} = run.source;
		const isFirstOfSeveral = ({index, play}: Batch) =>
			batches[index - 1]?.play !== play && batches[index + 1]?.play === play;
		return run.setup.faults.length > 0
			? []
			: batches
					.filter(batch => isFirstOfSeveral(batch))
					.flatMap(batch => uncheckedStart(run, batch));
	},

	explain: ({harm}) =>
		`no check follows ${stepName(harm.step!)}. A release that starts and then does not serve ` +
		'would reach every batch, and Ansible would exit with 0.',

	advise: () => ({
		title: 'nothing checks that a host serves before the next batch starts',
		fix:
			'After the restart and before any return step, ask the service itself: uri with retries, ' +
			'or wait_for on its port. If a handler restarts it, put meta: flush_handlers first.',
		catch: 'A check that fails stops the rollout only with serial: 1 or a stop policy.',
		note: 'The start itself may wait until the service is ready.',
	}),
};
